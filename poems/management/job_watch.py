"""Tells the person who ran `serve` what the worker is doing."""

from django.db import DatabaseError

from poems.management.terminal import ProgressDisplay
from poems.models import Job
from poems.serving.poem import ServedPoem

_PAST_FIRST_TABLE = (Job.Stage.CHOOSING, Job.Stage.SCORING)


class JobWatch:
    def __init__(self, display: ProgressDisplay, address: str) -> None:
        self._display, self._address = display, address
        self._stages: dict[int, str] = {}
        """Of the active jobs, when they were last seen."""
        self._playable: set[int] = set()

    def refresh(self) -> None:
        try:
            self._refresh()
        except DatabaseError as error:
            self._display.show(f"The database cannot be read: {error}")

    def _refresh(self) -> None:
        active = Job.objects.active()
        before, self._stages = self._stages, dict(active.values_list("pk", "stage"))
        for job in Job.objects.filter(pk__in=before.keys() - self._stages.keys()):
            self._announce(job)
        past_first = {pk for pk, stage in self._stages.items() if stage in _PAST_FIRST_TABLE}
        for job in active.filter(pk__in=(past_first & before.keys()) - self._playable):
            self._announce_first_table(job)
        self._playable = past_first | (self._playable & self._stages.keys())
        # Between two slices a job is queued, and is still what the worker is at.
        self._show(active.exclude(heartbeat=None).defer("document").order_by("heartbeat").last())

    def _show(self, job: Job | None) -> None:
        if job and job.preparation:
            self._display.show(job.preparation)
        elif job and (page := job.pages.first()):
            activity = f"“{page.draft_title}”: {job.activity.lower()}"
            self._display.show(activity, job.fraction, job.seconds_left)
        elif job and job.kind == Job.MAPPING:
            self._display.show("Mapping a text", job.fraction, job.seconds_left)
        else:
            self._display.hide()

    def _announce_first_table(self, job: Job) -> None:
        for page in job.pages.filter(live=True):
            if ServedPoem(page).remix_so_far.has_table:
                self._display.say(f"“{page.title}” can be played: {self._address}{page.url}#remix")

    def _announce(self, job: Job) -> None:
        for page in job.pages.all():
            if job.state == Job.State.DONE:
                where = self._address + page.url if page.live else "a draft"
                self._display.say(f"Scored “{page.draft_title}” in {job.seconds:.0f} s: {where}")
            elif job.state == Job.State.FAILED:
                self._display.say(f"“{page.draft_title}” was not scored. {job.error}")
