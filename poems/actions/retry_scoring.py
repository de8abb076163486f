from django.db import transaction

from poems.actions.request_scoring import job_for
from poems.models import Job, PoemPage
from poems.models.jobs import BULK_PRIORITY, STAGE_PRIORITY
from poems.worker.waking import wake_worker


@transaction.atomic
def retry_scoring(page: PoemPage, bulk: bool = False) -> bool:
    """Score this version again with the worker's present model, reusing whatever still holds.

    Returns whether the poem is one that a model may see.
    """
    request = page.scoring_request
    if request is None:
        return False
    priority = BULK_PRIORITY if bulk else STAGE_PRIORITY[Job.Stage.READING]
    job = job_for(request, priority=priority)
    job.pages.add(page.pk)
    Job.objects.filter(pk=job.pk).restart(priority=priority)
    wake_worker()
    return True
