"""Bring the queue into line with the site's choice of which poems a model may see."""

from collections import defaultdict
from collections.abc import Iterator

from django.db import transaction
from wagtail.models import Revision

from poems.actions.request_scoring import drop_unwanted_jobs
from poems.models import Job, ModelProposal, PoemPage, SiteSettings
from poems.models.jobs import BULK_PRIORITY
from poems.models.versions import latest_draft, version_from
from poems.worker.waking import wake_worker
from scoring.recipe import Request


@transaction.atomic
def change_model_use(site: SiteSettings) -> None:
    """Stored results stay, hidden, so that switching back on scores only what is new."""
    requests: dict[str, Request] = {}
    pages: dict[str, set[int]] = defaultdict(set)
    for version in _versions():
        version.site_settings = site
        if request := version.scoring_request:
            requests[request.key] = request
            pages[request.key].add(version.pk)
    scored = set(ModelProposal.objects.values_list("request_key", flat=True))
    new = (
        Job(request_key=key, request=request.to_json(), priority=BULK_PRIORITY)
        for key, request in requests.items()
        if key not in scored
    )
    Job.objects.bulk_create(new, 200, ignore_conflicts=True)

    link = Job.pages.through
    link.objects.all().delete()
    jobs = Job.objects.filter(kind=Job.SCORING).values_list("pk", "request_key")
    links = (link(job_id=job, poempage_id=page) for job, key in jobs for page in pages[key])
    link.objects.bulk_create(links, 200, ignore_conflicts=True)
    drop_unwanted_jobs()
    if site.model_use == SiteSettings.ModelUse.OFF:
        Job.objects.active().update(state=Job.State.CANCELLED, preparation="")
    wake_worker()


def _versions() -> Iterator[PoemPage]:
    """Each poem's live text, latest draft and scheduled revision."""
    due = Revision.page_revisions.exclude(approved_go_live_at=None)
    scheduled = {int(pk): content for pk, content in due.values_list("object_id", "content")}
    rows = PoemPage.objects.select_related("latest_revision").prefetch_related("witnesses")
    for page in rows.iterator(200):
        yield latest_draft(page)
        if page.live:
            yield page
        if page.pk in scheduled:
            yield version_from(scheduled[page.pk], page)
