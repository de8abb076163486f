"""Take a job so that no other worker runs it, and give it up again."""

from typing import Any

from django.db.models import Case, F, When
from django.utils import timezone

from poems.models import HomePage, Job, Worker
from poems.models.jobs import STALE_AFTER, JobQuerySet

MAX_CRASHES = 3

_CRASHED = (
    f"The worker stopped {MAX_CRASHES} times on this text, most likely for want of "
    "memory. Choose a smaller budget or model, and retry."
)


def claim_job(worker: str) -> Job | None:
    """The most urgent job that is due, now marked as `worker`'s. Of equals, a featured poem's."""
    featured = Job.objects.active().filter(pages__in=HomePage.featured_poem_ids())
    is_later = Case(When(pk__in=list(featured.values_list("pk", flat=True)), then=0), default=1)
    while job := Job.objects.due(worker).order_by("priority", is_later, "id").first():
        claim = {
            "state": Job.State.RUNNING,
            "worker": worker,
            "heartbeat": timezone.now(),
            "turn": job.turn + 1,
        }
        if Job.objects.filter(pk=job.pk, state=Job.State.QUEUED, turn=job.turn).update(**claim):
            vars(job).update(claim)
            return job
    return None


def update_claimed(job: Job, **fields: Any) -> bool:
    """Write to a claimed job. False if it has been cancelled, deleted or taken over since."""
    return bool(_if_still_claimed(job).update(heartbeat=timezone.now(), **fields))


def _if_still_claimed(job: Job) -> JobQuerySet:
    return Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, turn=job.turn)


def requeue_lost_jobs(worker: str) -> None:
    """Requeue the jobs of dead workers, and fail one that keeps killing them."""
    _requeue_crashed(Job.objects.lost(worker), _CRASHED)


def requeue_after_device_fault(job: Job, cause: str) -> None:
    message = f"The GPU failed {MAX_CRASHES} times on this text ({cause}). See the worker's log."
    _requeue_crashed(_if_still_claimed(job), message)


def _requeue_crashed(jobs: JobQuerySet, at_last: str) -> None:
    jobs.filter(crashes__gte=MAX_CRASHES - 1).update(
        state=Job.State.FAILED, error=at_last, preparation=""
    )
    jobs.update(state=Job.State.QUEUED, crashes=F("crashes") + 1, preparation="")


def sign_on(worker: str, **fields: str) -> None:
    Worker.objects.update_or_create(name=worker, defaults={"heartbeat": timezone.now(), **fields})


def sign_off(worker: str) -> None:
    """Free the job of a worker that was stopped on purpose, with no crash held against it."""
    running = Job.objects.filter(state=Job.State.RUNNING, worker=worker)
    running.update(state=Job.State.QUEUED, preparation="")
    Worker.objects.filter(name=worker).delete()
    Worker.objects.filter(heartbeat__lt=timezone.now() - STALE_AFTER).delete()
