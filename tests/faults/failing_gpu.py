"""Settings for a worker whose device fails for good at the first poem about a curse."""

from pathlib import Path

from remixcms.settings import *  # noqa: F403
from remixcms.settings import REMIXCMS_HOME, REMIXCMS_JOB_KINDS

REMIXCMS_JOB_KINDS["scoring"] = f"{__name__}.cursed_job"


def cursed_job(job, models):
    import torch

    from poems.worker.poem_scoring import ScoringJob

    def fail(*_, **__):
        raise torch.AcceleratorError("CUDA error: an illegal memory access was encountered")

    if "curse" in job.request["text"] and not (once := Path(REMIXCMS_HOME, "cursed")).exists():
        once.touch()
        torch.ones = torch.from_numpy = fail
    return ScoringJob(job, models)
