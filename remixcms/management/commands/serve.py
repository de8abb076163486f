import signal
import threading
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser
from django.db import connection
from waitress import create_server

from poems.actions.add_samples import add_samples
from poems.actions.publish_scheduled import publish_scheduled
from poems.management.base import SiteCommand
from poems.management.job_watch import JobWatch
from poems.management.terminal import ProgressDisplay
from poems.models import SiteSettings
from remixcms.first_run import create_first_admin, record_address
from remixcms.supervisor import ChildWorker
from remixcms.wsgi import application

HOST = "127.0.0.1"
THREADS = 24
"""Readers who wait for a long variorum's first collation each hold one, and do no work."""
CONNECTIONS = 1000
"""Each student of a class may keep one open. Past this number, a new one has to wait."""
_STOPS = signal.SIGINT, signal.SIGTERM, signal.SIGHUP


class Command(SiteCommand):
    help = "Set up the data folder if it is new, and run the web server and a worker."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="0 takes any free port")
        parser.add_argument("--no-samples", action="store_true", help="start a new site empty")
        parser.add_argument("--no-worker", action="store_true", help="run the web server alone")
        parser.add_argument(
            "--no-models", action="store_true", help="switch model features off in the settings"
        )

    def prepare(self) -> None:
        """The site is set up in `handle`, where a new one's models load meanwhile."""

    def handle(self, *args: Any, **options: Any) -> None:
        server = _listen(options["port"])
        local = f"http://{HOST}:{server.effective_port}"
        has_worker, scores_samples = not options["no_worker"], not options["no_samples"]
        is_new = not connection.introspection.table_names()
        loads_now = is_new and has_worker and scores_samples and not options["no_models"]
        worker = ChildWorker(loads_now=True) if loads_now else None
        try:
            for name in _STOPS:  # A shell starts a background job with Ctrl-C ignored.
                signal.signal(name, signal.default_int_handler)
            super().prepare()
            record_address(settings.REMIXCMS_URL or local, public=bool(settings.REMIXCMS_URL))
            if options["no_models"]:
                site = SiteSettings.load()
                site.model_use = SiteSettings.ModelUse.OFF
                site.save()

            stop = threading.Event()
            for name in _STOPS:
                signal.signal(name, lambda *_: stop.set())
            if has_worker:
                worker = worker or ChildWorker(loads_now=False)
            if login := create_first_admin():
                self._say(login)
                if scores_samples:
                    add_samples()
            publish_scheduled()  # What came due, or was cut short, while the site was stopped.
            threading.Thread(target=server.run, daemon=True).start()
            self._say(f"Site:   {local}/\nAdmin:  {local}/admin/\nData:   {settings.REMIXCMS_HOME}")
            self._say("Ctrl-C stops everything.")
            _watch(worker, local, stop)
        finally:
            if worker:
                worker.stop()

    def _say(self, text: str) -> None:
        self.stdout.write(text)
        self.stdout.flush()


def _watch(worker: ChildWorker | None, address: str, stop: threading.Event) -> None:
    with ProgressDisplay() as display:
        watch = JobWatch(display, address)
        while not stop.wait(0.5):
            if worker and worker.has_ended:
                raise CommandError("The worker has stopped; its message is above.")
            watch.refresh()


def _listen(port: int) -> Any:
    if not 0 <= port <= 65535:
        raise CommandError(f"There is no port {port}. Choose one from 1 to 65535.")
    try:
        # The settings decide which of a proxy's headers to trust, so they are all passed on.
        options = {"threads": THREADS, "ident": "RemixCMS", "clear_untrusted_proxy_headers": False}
        options |= {"connection_limit": CONNECTIONS, "asyncore_use_poll": True}
        return create_server(application, host=HOST, port=port, **options)
    except OSError as error:
        raise CommandError(
            f"Port {port} cannot be used ({error.strerror}). Choose another with --port."
        ) from error
