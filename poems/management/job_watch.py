"""Tells the person who ran `serve` what the worker is doing."""

from django.db import DatabaseError

from poems.management.terminal import ProgressDisplay
from poems.models import Job


class JobWatch:
    def __init__(self, display: ProgressDisplay, address: str) -> None:
        self._display, self._address = display, address
        self._active: set[int] = set()

    def refresh(self) -> None:
        try:
            self._refresh()
        except DatabaseError as error:
            self._display.show(f"The database cannot be read: {error}")

    def _refresh(self) -> None:
        now = set(Job.objects.filter(state__in=Job.ACTIVE).values_list("pk", flat=True))
        for job in Job.objects.filter(pk__in=self._active - now):
            self._announce(job)
        self._active = now
        running = Job.objects.filter(state=Job.State.RUNNING).first()
        if running and running.preparation:
            self._display.show(running.preparation)
        elif running and (page := running.pages.first()):
            activity = f"“{page.draft_title}”: {running.activity.lower()}"
            self._display.show(activity, running.fraction, running.seconds_left)
        elif running and running.kind == Job.MAPPING:
            self._display.show("Mapping a text", running.fraction, running.seconds_left)
        elif not now:
            self._display.hide()

    def _announce(self, job: Job) -> None:
        for page in job.pages.all():
            if job.state == Job.State.DONE:
                where = self._address + page.url if page.live else "a draft"
                self._display.say(f"Scored “{page.draft_title}” in {job.seconds:.0f} s: {where}")
            elif job.state == Job.State.FAILED:
                self._display.say(f"“{page.draft_title}” was not scored. {job.error}")
