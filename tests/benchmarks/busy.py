"""A poem on a real server and worker: from a cold start, idle, and with half the cores taken.

A reader asks for a page that is never cached, while the worker rests and while it scores.
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from sqlite3 import connect
from statistics import median

from tests.benchmarks.every_word import import_poems, time_poem
from tests.processes import Installation, wait_for

POEM = "The ferry waits,\nits ropes gone slack."


@contextmanager
def other_programs():
    with ExitStack() as stack:
        for _ in range(len(os.sched_getaffinity(0)) // 2):
            other = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while 1: pass"]))
            stack.callback(other.kill)
        yield


def forget_results(site):
    with closing(connect(site.home / "db.sqlite3", timeout=30)) as database, database:
        for table in ("job_pages", "job", "modelproposal", "checkpoint", "scorechunk"):
            database.execute(f"DELETE FROM poems_{table}")


def page_seconds(server):
    times = []
    for _ in range(30):
        started = time.perf_counter()
        server.get("/admin/login/")
        times.append(time.perf_counter() - started)
        time.sleep(0.1)
    return median(times)


def main():
    with tempfile.TemporaryDirectory() as folder:
        site = Installation(Path(folder) / "home")
        with site.serve("--no-samples") as server:

            def score(name):
                forget_results(site)
                first, whole, document = time_poem(site, server, name, POEM)
                tokens = document["passages"][0]["tokens"]
                print(f"{name}: first menu {first:.1f} s, all {whole:.1f} s, {tokens:,} tokens")
                return whole

            score("cold")
            idle = score("idle")
            with other_programs():
                print(f"Busy against idle: {score('busy') / idle:.2f}")
            resting = page_seconds(server)
            import_poems(site, {"longer": f"{POEM}\n\nThe harbour lamps burn low."}).wait()
            wait_for(lambda: server.get("/poems/longer/remix/?partial=1"), "a menu", pause=0.4)
            scoring = page_seconds(server)
            assert site.query("SELECT 1 FROM poems_job WHERE state != 'done'")
            print(f"A page: {1000 * resting:.0f} ms, and {scoring / resting:.2f} of it in scoring")


if __name__ == "__main__":
    main()
