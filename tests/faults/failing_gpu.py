"""Settings for a worker whose device fails for good at the first poem about a curse."""

from pathlib import Path

from celery import signals

from remixcms.settings import *  # noqa: F403
from remixcms.settings import REMIXCMS_HOME


@signals.task_prerun.connect
def curse_scoring(**_):
    from poems.worker.poem_scoring import ScoringJob

    class CursedJob(ScoringJob):
        why_barred = staticmethod(ScoringJob.why_barred)

        def __init__(self, job, models):
            if (
                "curse" in job.request["text"]
                and not (once := Path(REMIXCMS_HOME, "cursed")).exists()
            ):
                once.touch()
                break_device()
            super().__init__(job, models)


def break_device():
    import torch

    def fail(*_, **__):
        raise torch.AcceleratorError("CUDA error: an illegal memory access was encountered")

    torch.ones = torch.from_numpy = fail
