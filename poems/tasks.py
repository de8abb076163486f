"""The one Celery task, and a worker's watch for unannounced jobs and scheduled pages."""

import logging
import os
import sqlite3
import threading
from contextlib import closing
from functools import cache
from itertools import count
from typing import Any

from celery import Task, shared_task, signals
from celery.worker import state
from django.conf import settings
from django.core.management import call_command
from django.db import InterfaceError, OperationalError, close_old_connections

from poems.models import Job, Worker
from poems.serving.limits import forget_expired
from poems.worker.claims import sign_off, sign_on
from poems.worker.runner import DeviceLostError, Runner
from poems.worker.waking import TASK, wake_worker

logger = logging.getLogger(__name__)

# Far below Redis's visibility timeout, and the longest that a warm shutdown waits.
TASK_SECONDS = 15
WATCH_SECONDS = 2
SCHEDULE_ROUNDS = 10
"""Scheduled pages are published, and expired ones taken down, every so many rounds."""

_runner = cache(Runner)
_stopping = threading.Event()


@shared_task(name=TASK, bind=True)
def work(task: Task) -> None:
    """Run slices for a while. If work is left, send a new message to go on with it."""
    try:
        if _runner(task.request.hostname).run_for(TASK_SECONDS):
            # Any worker may get a message, so there is one for each, this one included.
            for _ in range(max(1, Worker.objects.running().count())):
                wake_worker()
    except (OperationalError, InterfaceError) as error:
        logger.warning("The database cannot be used (%s). The work waits until it can.", error)
    except DeviceLostError as error:
        logger.error("The GPU has failed (%s). A new process takes the work over.", error)
        os._exit(os.EX_SOFTWARE)  # Celery would catch SystemExit, and keep the process.


@signals.worker_ready.connect
def start_watch(sender: Any, **_: Any) -> None:
    threading.Thread(target=_watch, args=[sender.hostname], daemon=True).start()


@signals.worker_shutdown.connect
def end_watch(sender: Any, **_: Any) -> None:
    _stopping.set()
    sign_off(sender.hostname)


def _watch(worker: str) -> None:
    for rounds in count():
        try:
            close_old_connections()
            sign_on(worker)
            if not state.reserved_requests and (
                Job.objects.due(worker).exists() or Job.objects.lost(worker).exists()
            ):
                wake_worker()
            _empty_embedded_queue()
            if rounds % SCHEDULE_ROUNDS == 0:
                call_command("publish_scheduled", verbosity=0)
                forget_expired()
                call_command("expire_answers", verbosity=0)
        except Exception as error:  # The watch must outlive a database that is away for a while.
            logger.warning("The worker could not look for jobs: %s", error)
        if _stopping.wait(WATCH_SECONDS):
            return


def _empty_embedded_queue() -> None:
    """The SQL transport marks a delivered message but never deletes it."""
    if settings.REMIXCMS_EMBEDDED_QUEUE:
        with closing(sqlite3.connect(settings.REMIXCMS_EMBEDDED_QUEUE)) as queue, queue:
            queue.execute("DELETE FROM kombu_message WHERE NOT visible")
