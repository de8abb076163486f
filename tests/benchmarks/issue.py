"""What other people meet while an editor publishes an issue of 300 new poems by new poets.

    python -m tests.benchmarks.issue [RELEASE_CHECKOUT]

A real server on SQLite publishes it from the edit form. Meanwhile a writer takes the database's
lock, and a reader asks for a poem and for the issue. A second time, the server is killed midway.
"""

import shutil
import sqlite3
import sys
import tempfile
import threading
import time
from contextlib import closing, suppress
from pathlib import Path

import lxml.html
import requests

from tests.benchmarks.import_load import Editor
from tests.corpus import ROOT
from tests.processes import PASSWORD, Installation, wait_for

PIECES = 300
MAKE = f"""
from poems.actions.import_poem import import_poem
from poems.actions.set_up_site import set_up_site
from poems.formats.imported import ImportedPoem
from tests.magazine import make_issue
from tests.pages import make_poem
set_up_site(len)
make_poem()
poems = [ImportedPoem(f"Piece {{n}}", f"Poet {{n}}", f"Rain, {{n}}") for n in range({PIECES})]
print(make_issue([import_poem(each, False) for each in poems]).pk)
"""
LIVE = "SELECT count(*) FROM wagtailcore_page WHERE live AND title LIKE '{}%'"


def press_publish(server, issue):
    editor = Editor()
    editor.get(f"{server.address}/admin/login/")
    editor.submit(f"{server.address}/admin/login/", username="admin", password=PASSWORD)
    address = f"{server.address}/admin/pages/{issue}/edit/"
    form = lxml.html.fromstring(editor.get(address).text).get_element_by_id("page-edit-form")
    fields = dict(form.form_values()) | {"letter-count": 0, "action-publish": 1}

    def press():
        with suppress(requests.ConnectionError):
            editor.submit(address, **fields)

    (thread := threading.Thread(target=press)).start()
    return thread


def longest(action, is_going_on, times):
    while is_going_on():
        started = time.perf_counter()
        action()
        times.append(time.perf_counter() - started)
        time.sleep(0.1)


def watch(installation, issue):
    with installation.serve("--no-worker", "--no-samples") as server:
        server.get("/poems/kettle/")
        publishing, started = press_publish(server, issue), time.perf_counter()
        writes, reads, partial = [], [], []

        def write():
            with closing(
                sqlite3.connect(installation.home / "db.sqlite3", timeout=600)
            ) as database:
                database.executescript("BEGIN IMMEDIATE; ROLLBACK;")

        def look_at_issue():
            if (page := server.get("/collections/thaw/")) and page.count(">Piece ") < PIECES:
                partial.append(page)

        tasks = [
            (write, writes),
            (lambda: server.ask("/poems/kettle/"), reads),
            (look_at_issue, []),
        ]
        threads = [
            threading.Thread(target=longest, args=[a, publishing.is_alive, t]) for a, t in tasks
        ]
        for each in threads:
            each.start()
        for each in (publishing, *threads):
            each.join()
        assert installation.query(LIVE.format("Piece")) == [(PIECES,)]
        print(
            f"  publishing {time.perf_counter() - started:.0f} s; longest wait of a writer "
            f"{max(writes):.2f} s, of a reader {max(reads):.2f} s; issue seen without its pieces "
            f"{len(partial)} times"
        )


def kill(installation, issue):
    def state():
        return "issue {}, poems {}".format(
            *(installation.query(LIVE.format(n))[0][0] for n in ("Thaw", "Piece"))
        )

    with installation.serve("--no-worker") as server:
        publishing = press_publish(server, issue)
        wait_for(lambda: state() != "issue 0, poems 0", "something to be published")
        time.sleep(3)
        server.process.kill()
        publishing.join()
    killed = state()
    with installation.serve("--no-worker"):
        print(f"  live after a kill: {killed}; after the next start: {state()}")


def main():
    for checkout in [ROOT, *map(Path, sys.argv[1:])]:
        print(checkout)
        with tempfile.TemporaryDirectory() as folder:
            one, other = (
                Installation(Path(folder, name), (sys.executable, checkout / "manage.py"))
                for name in ("watched", "killed")
            )
            issue = int(one.run("shell", "-v0", "-c", MAKE).stdout)
            with one.serve("--no-worker", "--no-samples"):
                pass
            shutil.copytree(one.home, other.home)
            watch(one, issue)
            kill(other, issue)


if __name__ == "__main__":
    main()
