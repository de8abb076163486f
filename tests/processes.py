"""The real commands as processes, each in a data folder of its own."""

import http.client
import json
import os
import re
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time
import urllib.error
import urllib.request
from contextlib import closing, contextmanager
from urllib.parse import urlencode

import pytest

from tests.corpus import ROOT

PASSWORD = "a-test-password"


def wait_for(condition, what, seconds=180, pause=0.1):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(pause)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def descendants(ancestor):
    table = subprocess.run(["ps", "-A", "-o", "pid=,ppid="], capture_output=True, text=True)
    rows = [line.split() for line in table.stdout.splitlines()]
    family = [ancestor]
    for parent in family:
        family += [int(pid) for pid, ppid in rows if int(ppid) == parent]
    return family[1:]


class Installation:
    def __init__(self, home, program=(sys.executable, ROOT / "manage.py"), **variables):
        self.home, self.program = home, program
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("REMIXCMS_", "DJANGO_", "DATABASE_URL", "REDIS_URL"))
        }
        own = {
            "REMIXCMS_HOME": str(home),
            "REMIXCMS_DEVICE": "cpu",
            "REMIXCMS_ADMIN_PASSWORD": PASSWORD,
        }
        self.environment = inherited | own | variables

    def using(self, model):
        self.environment |= {"REMIXCMS_MODEL": model, "REMIXCMS_DRAFT_MODEL": model}
        self.environment |= {"REMIXCMS_MASKED_MODEL": "none"}
        return self

    def run(self, *arguments):
        command = [*self.program, *map(str, arguments)]
        return subprocess.run(
            command, env=self.environment, capture_output=True, text=True, timeout=300
        )

    def query(self, sql):
        with closing(sqlite3.connect(self.home / "db.sqlite3", timeout=30)) as database:
            return database.execute(sql).fetchall()

    @contextmanager
    def serve(self, *arguments):
        server = Server(self, arguments)
        try:
            server.wait_until_up()
            yield server
        finally:
            server.stop()
            print(server.output)


class Server:
    def __init__(self, installation, arguments):
        self._log = installation.home.with_name(f"{installation.home.name}.log")
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*installation.program, "serve", "--port", "0", *arguments],
                env=installation.environment,
                stdout=log,
                stderr=log,
            )

    @property
    def output(self):
        return self._log.read_text()

    def wait_until_up(self):
        wait_for(lambda: "Ctrl-C" in self.output or self.process.poll() is not None, "the server")
        self.address = re.search(r"Site: +(\S+)/", self.output)[1]

    def get(self, path):
        """The reply's text, or None for a 404."""
        try:
            with urllib.request.urlopen(self.address + path) as reply:
                return reply.read().decode()
        except urllib.error.HTTPError as error:
            with error:
                if error.code != 404:
                    raise
            return None

    def ask(self, path, headers=None, form=None):
        """Whatever the reply is, with its `text`; no redirect is followed."""
        kind = {"Content-Type": "application/x-www-form-urlencoded"}
        with closing(http.client.HTTPConnection(self.address.removeprefix("http://"))) as link:
            link.request(
                "POST" if form else "GET", path, form and urlencode(form), kind | (headers or {})
            )
            reply = link.getresponse()
            reply.text = reply.read().decode()
            return reply

    def remix(self, path):
        return json.loads(wait_for(lambda: self.get(f"{path}remix/"), f"a table for {path}"))

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(30)


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return bool(state.stdout.strip()) and "Z" not in state.stdout


@contextmanager
def redis_server(port):
    program = shutil.which("redis-server") or pytest.skip("redis-server is not installed")
    command = [program, "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            next(line for line in server.stdout if "Ready to accept" in line)
            yield server
        finally:
            server.kill()
