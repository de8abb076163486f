"""Work on jobs a slice at a time, turning between slices to whichever is most urgent."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Protocol

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.db.models import F
from django.utils.module_loading import import_string

from poems.actions.claim_job import claim_job, update_claimed
from poems.actions.load_models import load_models
from poems.models import Job
from scoring.errors import ScoringError

if TYPE_CHECKING:
    from scoring.engine.model import Models

logger = logging.getLogger(__name__)

SLICE_SECONDS = 1.5
HEARTBEAT_SECONDS = 1.0
# A paused run holds some keys and values. One that is dropped resumes from the database.
_PAUSED_RUNS = 2


class Run(Protocol):
    """One kind of job under way. `REMIXCMS_JOB_KINDS` names the class, made of a job and models.

    A run may be dropped after any slice, so a new one goes on from what the database holds.
    """

    def advance(self, job: Job, seconds: float) -> dict[str, Any]:
        """Work for about `seconds`. Returns fields to write to the job: at the end, its `state`."""

    def store(self, job: Job) -> None:
        """Keep the slice's results. Called in a transaction, unless the job has been taken away."""


class Runner:
    """One worker process: its models, loaded when first needed, and its paused runs."""

    def __init__(self, name: str, models: "Models | None" = None) -> None:
        self._name, self._models = name, models
        self._paused: dict[tuple[int, int], Run] = {}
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
                started = time.monotonic()
                outcome = {"state": Job.State.QUEUED, **run.advance(job, seconds)}
                outcome["seconds"] = F("seconds") + time.monotonic() - started
        except ScoringError as error:
            self._fail(job, str(error))
        except Exception as error:
            logger.exception("Job %s failed", job.pk)
            self._fail(
                job,
                f"The work broke off ({type(error).__name__}: {error}). See the worker's log.",
            )
        else:
            with transaction.atomic():
                if still_ours := update_claimed(job, preparation="", **outcome):
                    run.store(job)
            if still_ours and outcome["state"] == Job.State.QUEUED:
                self._paused[job.pk, job.turn] = run
                self._paused = dict(list(self._paused.items())[-_PAUSED_RUNS:])
        return True

    def _begin(self, job: Job) -> Run:
        if self._models is None:
            self._preparation = "Loading the model"
            try:
                self._models = load_models(self._note_download)
            finally:
                self._preparation = ""
        run: Run = import_string(settings.REMIXCMS_JOB_KINDS[job.kind])(job, self._models)
        return run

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
