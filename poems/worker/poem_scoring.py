"""A poem's scoring as a job that a worker runs in slices."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from django.db.models import F

from poems.models import Job, SiteSettings
from poems.models.jobs import LONG_MAP_PRIORITY, STAGE_PRIORITY, table_priority
from poems.models.versions import versions_in_use
from poems.worker.kinds import JobUnderWay
from poems.worker.mapping import map_text
from poems.worker.results import DatabaseStore, store_proposal
from poems.worker.sharing import share_table
from poems.worker.slices import work_for
from scoring.composed import Resolution
from scoring.document import Document, word_menus
from scoring.progress import STALL_MAP, TABLE, Progress
from scoring.recipe import Request

if TYPE_CHECKING:
    from scoring.engine.core.model import Models


class ScoringJob(JobUnderWay):
    kind = Job.SCORING

    @staticmethod
    def why_barred(job: Job) -> str:
        versions = versions_in_use(job.pages.select_related("latest_revision"))
        bars = [each.bar for each in versions if each.text == job.request["text"]]
        if None in bars:
            return ""
        return next((bar.value for bar in bars if bar), "No poem has this text now.")

    def __init__(self, job: Job, models: "Models") -> None:
        from scoring.engine.menus.pipeline import Scoring

        self._scoring = Scoring(
            job.scoring_request,
            models,
            DatabaseStore(),
            SiteSettings.load().blocked,
            partial(share_table, job, models),
        )
        self._steps = self._map_and_score(job.scoring_request, models)
        self._evaluated, self._has_long_map = 0, False
        self._document: Document | None = None
        self._pace = job.pace or Job.objects.last_pace(models.key)

    def _map_and_score(self, request: Request, models: "Models") -> Iterator[Progress]:
        for reached in map_text(Resolution(request.text, request.composed).text, models):
            self._has_long_map = reached > 0
            yield Progress(STALL_MAP, reached, len(request.text), 0)
        self._document = yield from self._scoring.run()

    def advance(self, job: Job, seconds: float) -> dict[str, Any]:
        """Run until time is up, a less urgent stage begins, or there is a first menu to show."""
        reached = STAGE_PRIORITY[job.stage]
        outcome: dict[str, Any] = {"recipe": self._scoring.recipe, "pace": self._pace}
        shown = len(word_menus(job.document)) if job.document else 0

        def is_due(step: Progress) -> bool:
            return STAGE_PRIORITY[step.stage] > reached or bool(step.menus and not shown)

        pause = work_for(seconds, self._steps, is_due)
        if pause is None:
            return {**outcome, "state": Job.State.DONE, "done": F("total"), "document": None}
        progress = pause.after
        outcome["evaluated"] = F("evaluated") + progress.evaluated - self._evaluated
        self._evaluated = progress.evaluated
        # Resumed work passes through its earlier stages again; the job does not go back with it.
        if STAGE_PRIORITY[progress.stage] >= reached:
            outcome |= {
                "stage": progress.stage,
                "priority": max(
                    job.priority,
                    STAGE_PRIORITY[progress.stage],
                    LONG_MAP_PRIORITY if self._has_long_map else 0,
                    table_priority(job) if progress.stage == TABLE else 0,
                ),
                "done": progress.done,
                "total": progress.total,
            }
        if progress.menus > shown or progress.stage == TABLE != job.stage:
            outcome["document"] = self._scoring.document_so_far
        return outcome

    def store(self, job: Job) -> None:
        if self._document:
            store_proposal(job.request_key, self._document)
