"""Real workers, and a real broker, around the database of the process that makes them."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager, suppress

from celery import current_app
from django.conf import settings
from django.db import OperationalError, connection, transaction

from poems.models import Job, ScoreChunk, Worker
from tests.corpus import ROOT
from tests.processes import Installation, descendants, free_port, redis_server, wait_for

EARLY_READINGS = 125 + 28
"""The most that a first table has, with the pairs that are tried for the final one."""


def database_url():
    if connection.vendor == "sqlite":
        return f"sqlite:///{connection.settings_dict['NAME']}"
    return f"{os.environ['DATABASE_URL'].rpartition('/')[0]}/{connection.settings_dict['NAME']}"


class WorkerProcess:
    def __init__(self, name, environment):
        self.name = name
        command = [sys.executable, ROOT / "manage.py", "worker", "--name", name]
        # A pipe, because a file could not be written to while the disk is full.
        self.process = subprocess.Popen(
            command, env=environment, start_new_session=True, stderr=subprocess.PIPE, text=True
        )
        self.output = ""
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self):
        with self.process.stderr as lines:
            for line in lines:
                self.output += line

    def wait_until_up(self):
        wait_for(Worker.objects.filter(name=self.name).exists, f"{self.name} to sign on")
        return self

    @property
    def scorer(self):
        """The child that holds the models."""
        return max(descendants(self.process.pid))

    def kill(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        print(self.output)


class Press:
    def __init__(self, stack, broker, model):
        self._stack, self._model, self.redis = stack, model, None
        self._variables = {"DATABASE_URL": database_url(), "OMP_NUM_THREADS": "1"}
        if broker == "redis":
            self._port = free_port()
            self._variables["REDIS_URL"] = url = f"redis://127.0.0.1:{self._port}/0"
            self.start_redis()
            stack.enter_context(_broker(url))

    def start_redis(self):
        self.redis = self._stack.enter_context(redis_server(self._port))

    def start_worker(self, name="first", **variables):
        installation = Installation(settings.REMIXCMS_HOME, **self._variables).using(self._model)
        worker = WorkerProcess(f"{name}@test", installation.environment | variables)
        self._stack.callback(worker.kill)
        return worker


@contextmanager
def press_with(broker, model):
    with ExitStack() as stack:
        yield Press(stack, broker, model)


@contextmanager
def _broker(url):
    """This process's own messages go to `url`, as the settings would send them."""
    configuration = current_app.conf
    before = configuration.broker_write_url, configuration.broker_transport_options
    changes = {
        "CELERY_BROKER_TRANSPORT_OPTIONS": {"socket_timeout": 2, "socket_connect_timeout": 2}
    }
    configuration.update(changes, broker_write_url=url)
    try:
        yield
    finally:
        configuration.update(CELERY_BROKER_TRANSPORT_OPTIONS=before[1], broker_write_url=before[0])


def stored_readings():
    return [name for chunk in ScoreChunk.objects.all() for name in chunk.scores]


def assert_scored_once(table):
    """Only the early readings are stored beside those of the final `table`."""
    stored, words = stored_readings(), table.get("word_menus", [])
    needed = len(table["scores"]) + sum(len(menu["options"]) - 1 for menu in words)
    assert len(stored) == len(set(stored))
    assert needed <= len(stored) < needed + EARLY_READINGS


@contextmanager
def in_mid_table(worker):
    """Hold the worker's scorer still once it has stored some of a final table's scores."""
    known = list(ScoreChunk.objects.values_list("key", flat=True))
    wait_for(
        Job.objects.filter(state="running", worker=worker.name).exists, "work to begin", pause=0.005
    )
    scorer = worker.scorer
    new = ScoreChunk.objects.exclude(key__in=known).values_list("scores", flat=True)

    def has_begun():  # A word menu's readings have one change, and so no separator in their names.
        return sum("\x1f" in name for scores in new.all() for name in scores) > EARLY_READINGS

    wait_for(has_begun, "a table's first scores", pause=0.005)
    os.kill(scorer, signal.SIGSTOP)
    while not _can_write():  # It was stopped inside a transaction.
        os.kill(scorer, signal.SIGCONT)
        time.sleep(0.005)
        os.kill(scorer, signal.SIGSTOP)
    assert Job.objects.filter(state__in=Job.ACTIVE).exists()
    try:
        yield
    finally:
        with suppress(ProcessLookupError):
            os.kill(scorer, signal.SIGCONT)


def _can_write():
    is_sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA busy_timeout = 200" if is_sqlite else "SELECT 1")
        try:
            with transaction.atomic():
                list(Job.objects.select_for_update(nowait=not is_sqlite))
                return True
        except OperationalError:
            return False
        finally:
            cursor.execute("PRAGMA busy_timeout = 30000" if is_sqlite else "SELECT 1")
