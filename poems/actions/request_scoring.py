"""Queue the scoring that a saved poem needs, and withdraw what it no longer needs."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from poems.models import Job, ModelProposal, PoemPage, SiteSettings
from poems.models.jobs import BULK_PRIORITY
from poems.models.versions import versions_in_use
from poems.worker.waking import wake_worker
from scoring.document import all_menus
from scoring.masks import Mask
from scoring.recipe import Request

DRAFT_DELAY = timedelta(seconds=8)
"""A draft is scored once it has rested this long. Autosave fires at every pause in typing."""


@transaction.atomic
def request_scoring(page: PoemPage, draft: bool = False) -> None:
    """`page` is the version being saved: for a live page's draft, not what its row holds."""
    request = page.scoring_request
    stored = versions_in_use(PoemPage.objects.select_related("latest_revision").filter(pk=page.pk))
    wanted = {asked.key for each in (page, *stored) if (asked := each.scoring_request)}
    if superseded := list(page.jobs.exclude(request_key__in=wanted)):
        page.jobs.remove(*superseded)
        drop_unwanted_jobs()
    if request is None:
        return
    job = Job.objects.filter(request_key=request.key).first()
    newest = ModelProposal.objects.filter(request_key=request.key)[:1]
    must_replace = not draft and any(map(_has_blocked_word, newest))
    if job is None and newest.exists() and not must_replace:
        return
    start = timezone.now() + DRAFT_DELAY if draft else timezone.now()
    job = job or job_for(request, not_before=start)
    job.pages.add(page.pk)
    if must_replace:
        Job.objects.filter(pk=job.pk).restart()
    if must_replace or (job.state == Job.State.QUEUED and not draft):
        Job.objects.filter(pk=job.pk, not_before__gt=start).update(not_before=start)
        wake_worker()


def job_for(request: Request, **defaults: object) -> Job:
    fields = {"request": request.to_json(), **defaults}
    return Job.objects.get_or_create(request_key=request.key, defaults=fields)[0]


def treat_as_bulk(pages: list[PoemPage]) -> None:
    """Let these pages' jobs wait for any other, and then run one after another."""
    Job.objects.filter(pages__in=pages, state=Job.State.QUEUED).update(priority=BULK_PRIORITY)


@transaction.atomic
def drop_unwanted_jobs() -> None:
    """A worker that is running one of them finds it gone at the end of its slice."""
    unwanted = Job.objects.filter(kind=Job.SCORING, pages=None)
    # Locked first, so that no worker adds parts to one between the finding and the deleting.
    if list(unwanted.select_for_update(of=["self"]).values_list("pk")):
        unwanted.delete()


def _has_blocked_word(proposal: ModelProposal) -> bool:
    mask, menus = Mask(blocked=SiteSettings.load().blocked), all_menus(proposal.document)
    return any(mask.hides(menu, option) for menu in menus for option in menu["options"])
