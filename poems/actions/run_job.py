"""Work on jobs a slice at a time, turning between slices to whichever is most urgent."""

import logging
import threading
import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django.db import DatabaseError, connection, transaction
from django.db.models import F

from poems.actions.claim_job import claim_job, update_claimed
from poems.actions.load_models import load_models
from poems.actions.store_results import DatabaseStore, store_proposal
from poems.models import Job, SiteSettings
from poems.models.jobs import STAGE_PRIORITY
from scoring.document import Document
from scoring.errors import ScoringError
from scoring.progress import TABLE, Progress

if TYPE_CHECKING:
    from scoring.engine.model import Models
    from scoring.engine.pipeline import Scoring

logger = logging.getLogger(__name__)

SLICE_SECONDS = 1.5
HEARTBEAT_SECONDS = 1.0
# A paused run holds some keys and values. One that is dropped resumes from the database.
_PAUSED_RUNS = 2


@dataclass
class _Run:
    steps: Generator[Progress, None, Document]
    scoring: "Scoring"
    evaluated: int = 0


class Runner:
    """One worker process: its models, loaded when first needed, and its paused runs."""

    def __init__(self, name: str, models: "Models | None" = None) -> None:
        self._name, self._models = name, models
        self._paused: dict[tuple[int, int], _Run] = {}
        self._preparation = ""

    def run_slice(self, seconds: float = SLICE_SECONDS) -> bool:
        """Work on the most urgent job for about `seconds`. False if no job is due."""
        job = claim_job(self._name)
        if job is None:
            return False
        try:
            with self._heartbeat(job):
                # A run is continued only if nobody else has had a turn at the job since.
                run = self._paused.pop((job.pk, job.turn - 1), None) or self._begin(job)
                outcome, document = self._advance(job, run, seconds)
        except ScoringError as error:
            self._fail(job, str(error))
        except Exception as error:
            logger.exception("Job %s failed", job.pk)
            self._fail(
                job,
                f"Scoring broke off ({type(error).__name__}: {error}). See the worker's log.",
            )
        else:
            with transaction.atomic():
                still_ours = update_claimed(
                    job, recipe=run.scoring.recipe, preparation="", **outcome
                )
                if still_ours and document:
                    store_proposal(job.request_key, document)
            if still_ours and not document:
                self._paused[job.pk, job.turn] = run
                self._paused = dict(list(self._paused.items())[-_PAUSED_RUNS:])
        return True

    def _begin(self, job: Job) -> _Run:
        if self._models is None:
            self._preparation = "Loading the model"
            try:
                self._models = load_models(self._note_download)
            finally:
                self._preparation = ""
        from scoring.engine.pipeline import Scoring

        scoring = Scoring(
            job.scoring_request, self._models, DatabaseStore(), SiteSettings.load().blocked
        )
        return _Run(scoring.run(), scoring)

    def _advance(
        self, job: Job, run: _Run, seconds: float
    ) -> tuple[dict[str, Any], Document | None]:
        """Run until time is up or a less urgent stage begins; return what to write to the job."""
        started = time.monotonic()
        reached = STAGE_PRIORITY[job.stage]
        try:
            progress = next(run.steps)
            while (
                time.monotonic() - started < seconds and STAGE_PRIORITY[progress.stage] <= reached
            ):
                progress = next(run.steps)
        except StopIteration as end:
            spent = F("seconds") + time.monotonic() - started
            return {"state": Job.State.DONE, "done": F("total"), "seconds": spent}, end.value
        outcome = {
            "state": Job.State.QUEUED,
            "seconds": F("seconds") + time.monotonic() - started,
            "evaluated": F("evaluated") + progress.evaluated - run.evaluated,
        }
        run.evaluated = progress.evaluated
        # A resumed run passes through its earlier stages again; the job does not go back with it.
        if STAGE_PRIORITY[progress.stage] >= reached:
            outcome |= {
                "stage": progress.stage,
                "priority": max(job.priority, STAGE_PRIORITY[progress.stage]),
                "done": progress.done,
                "total": progress.total,
            }
        if progress.stage == TABLE != job.stage:
            outcome["menus"] = run.scoring.menus
        return outcome, None

    def _fail(self, job: Job, message: str) -> None:
        update_claimed(job, state=Job.State.FAILED, error=message, preparation="")

    def _note_download(self, received: int, expected: int) -> None:
        self._preparation = (
            f"Downloading the model: {received / 1e6:,.0f} of {expected / 1e6:,.0f} MB"
            if received < expected
            else "Loading the model"
        )

    @contextmanager
    def _heartbeat(self, job: Job) -> Iterator[None]:
        """Show that the job is alive through steps that cannot be sliced, such as a download."""
        ended = threading.Event()

        def beat() -> None:
            while not ended.wait(HEARTBEAT_SECONDS if self._models is None else 5):
                try:
                    update_claimed(job, preparation=self._preparation)
                except DatabaseError as error:
                    logger.warning("A heartbeat was not written: %s", error)
            connection.close()

        thread = threading.Thread(target=beat, daemon=True)
        thread.start()
        try:
            yield
        finally:
            ended.set()
            thread.join()
