import os
import signal
import socket
import time
from typing import Any

from django.core.management.base import CommandError
from django.db import InterfaceError, OperationalError, close_old_connections

from poems.management.base import SiteCommand
from poems.serving.limits import forget_expired
from poems.worker.claims import sign_off, sign_on
from poems.worker.loading import discard_partial_downloads
from poems.worker.runner import DeviceLostError, Runner

_ROUND_SECONDS = 10
_REST_SECONDS = 1


class Command(SiteCommand):
    help = "Score poems, in a Wagtail site that has this app installed. It needs no broker."
    requires_system_checks = "__all__"

    def handle(self, *args: Any, **options: Any) -> None:
        name = f"{os.getpid()}@{socket.gethostname()}"
        runner = Runner(name)
        sign_on(name)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        self.tell("The worker is running. Ctrl-C stops it.")
        try:
            while True:
                self._round(runner, name)
        except KeyboardInterrupt:
            self.tell("The worker has stopped.")
        except DeviceLostError as error:
            raise CommandError(f"The GPU has failed ({error}). Start the worker again.") from error
        finally:
            sign_off(name)
            discard_partial_downloads()

    def _round(self, runner: Runner, name: str) -> None:
        try:
            close_old_connections()
            sign_on(name)
            forget_expired()
            if runner.run_for(_ROUND_SECONDS):
                return
        except (OperationalError, InterfaceError) as error:
            self.tell(f"The database cannot be used ({error}). The work waits until it can.")
        time.sleep(_REST_SECONDS)
