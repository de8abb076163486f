"""Where a poem's scoring stands, in an editor's words."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.template.defaultfilters import pluralize

from poems.models import Job, ModelProposal, PoemPage, SiteSettings, Worker
from poems.models.consent import Bar
from poems.models.proposals import best_result
from poems.rendering.wording import duration
from poems.serving.approval import Approvals
from scoring.document import Menu, all_menus

_NO_WORKER = (
    "No worker is running, so nothing is being scored. Ask whoever runs the site to start one."
)


@dataclass(frozen=True)
class ScoringState:
    name: str
    label: str
    detail: str = ""
    fraction: float | None = None
    warning: str = ""
    menus: list[Menu] = field(default_factory=list)
    proposal: ModelProposal | None = None
    """The finished result for exactly this version, if there is one."""
    awaits_approval: bool = False

    @property
    def can_cancel(self) -> bool:
        return self.name in Job.ACTIVE

    @property
    def can_retry(self) -> bool:
        return self.name != "off" and not self.can_cancel


class Standings:
    """What is stored about some versions of poems, fetched in a fixed number of queries."""

    def __init__(self, versions: Sequence[PoemPage]) -> None:
        requests = [each for version in versions if (each := version.scoring_request)]
        keys = [each.key for each in requests]
        self.jobs = Job.objects.defer("request").in_bulk(keys, field_name="request_key")
        stored = ModelProposal.objects.filter(checksum__in=[each.checksum for each in requests])
        outlines = stored.outlines()
        best = {each.key: best_result(each, outlines) for each in requests}
        proposals = ModelProposal.objects.in_bulk([pk for pk in best.values() if pk])
        self.best = {key: proposals.get(pk) for key, pk in best.items()}
        self.has_worker = Worker.objects.running().exists()
        self.approvals = Approvals(versions, SiteSettings.load())


def scoring_state(
    version: PoemPage, page: PoemPage, standings: Standings | None = None
) -> ScoringState:
    """`version` is a draft of `page`, whose row holds what is published."""
    request = version.scoring_request
    if request is None:
        return ScoringState("off", "Not scored", _why_off(version, page))
    standings = standings or Standings([version])
    job, best = standings.jobs.get(request.key), standings.best[request.key]
    # Until new menus are chosen, the last ones for this text are the best there is to show.
    menus = (job and job.is_active and job.menus) or (all_menus(best.document) if best else [])
    if job and job.is_active:
        warning = "" if standings.has_worker else _NO_WORKER
        if job.state == Job.State.QUEUED and not job.total:
            return ScoringState(
                Job.State.QUEUED, "Queued", "Waiting for its turn.", warning=warning, menus=menus
            )
        left = f", {duration(job.seconds_left)} left" if job.seconds_left is not None else ""
        return ScoringState(
            Job.State.RUNNING, "Scoring", f"{job.activity}{left}.", job.fraction, warning, menus
        )
    if job and job.state == Job.State.FAILED:
        return ScoringState(job.state, "Failed", job.error, menus=menus)
    if best is None or best.request_key != request.key:
        return ScoringState(
            Job.State.CANCELLED, "Cancelled", "Retry goes on from where it stopped.", menus=menus
        )
    is_shown = standings.approvals.releases(version, best.pk)
    model = best.document["recipe"]["model"]
    opened = f"{len(menus)} open word{pluralize(menus)}, scored by {model}."
    return ScoringState(
        Job.State.DONE,
        "Done" if is_shown else "Done, awaiting approval",
        opened if menus else f"No word is open. {best.document['passages'][0].get('reason', '')}",
        menus=menus,
        proposal=best,
        awaits_approval=not is_shown,
    )


def _why_off(version: PoemPage, page: PoemPage) -> str:
    if version.bar is Bar.REFUSED:
        return "The poet has declined, so no model sees this poem."
    if version.bar is Bar.SWITCHED_OFF and page.live and not page.bar:
        return "Remix Mode is off in this draft. It stays on for readers until you publish it."
    if version.bar is Bar.SWITCHED_OFF:
        return "Remix Mode is off, so no model sees this poem."
    if version.bar is Bar.LANGUAGE:
        return f"{version.why_unscored} To score it all the same, tick “Score it in any language”."
    return "There is no text yet."
