"""200 students behind one address answer at once, through `serve`, while a poem is being scored.

Each keeps a connection open, joins, saves every gap twice (half typed, then whole) and looks for news.
One save in five is then sent again, as after a lost reply. The teacher's two pages redraw all along.
"""

import csv
import http.client
import io
import json
import random
import re
import subprocess
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median, quantiles
from threading import Barrier, Event
from urllib.parse import urlencode

from tests import corpus
from tests.processes import PASSWORD, Installation, wait_for

STUDENTS = 200
POEM = "Late frost whitens the garden gate,\nand small birds argue over bread;\nthe kettle sings, the morning waits."
GAPS = ["whitens", "argue", "sings"]
WORDS = "covers bites fight sing hums boils silvers quarrel".split()


class Browser:
    def __init__(self, address, times):
        self._link = http.client.HTTPConnection(address.removeprefix("http://"), timeout=120)
        self._cookies, self._times = {}, times

    def ask(self, kind, path, form=None):
        headers = {"Cookie": "; ".join(f"{name}={value}" for name, value in self._cookies.items())}
        if form:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
            headers["X-CSRFToken"] = self._cookies["csrftoken"]
        started = time.perf_counter()
        self._link.request("POST" if form else "GET", path, form and urlencode(form), headers)
        reply = self._link.getresponse()
        text = reply.read().decode()
        self._times.append((kind, time.perf_counter() - started))
        for cookie in reply.headers.get_all("Set-Cookie", []):
            name, value = cookie.partition(";")[0].split("=", 1)
            self._cookies[name.strip()] = value
        assert reply.status in ((409,) if kind == "repeat" else (200, 302)), (kind, reply.status)
        return text


def take_part(browser, url, number):
    """Returns the guesses that should be counted."""
    draw, serial = random.Random(number), 0
    token = re.search(r'name="token" value="(\w+)"', browser.ask("page", url))[1]
    browser.ask("join", url, {"nickname": f"Student {number}", "token": token})
    student = re.search(r'name="student" value="(\d+)"', browser.ask("page", url))[1]
    guesses = {gap: draw.choice(WORDS) for gap in range(1, len(GAPS) + 1)}
    for gap, guess in guesses.items():
        for typed in (guess[:2], draw.choice([guess, guess.upper(), f" {guess}"])):
            serial += 1
            form = {"student": student, "serial": serial, f"gap-{gap}": typed}
            assert json.loads(browser.ask("save", f"{url}answers/", form))["refused"] == {}
            if draw.random() < 0.2:
                browser.ask("repeat", f"{url}answers/", form)
        browser.ask("look", f"{url}answers/?student={student}")
    return guesses.items()


def processor_seconds(server):
    asked = subprocess.run(
        ["ps", "-o", "times=", "-p", str(server.process.pid)], capture_output=True
    )
    return int(asked.stdout)


def lesson(site, server):
    gaps = [each for word in GAPS for each in ("--gap", word)]
    made = json.loads(site.run("create_exercise", "frost", *gaps, "--json").stdout)
    times, start, over = [], Barrier(STUDENTS + 1), Event()
    teacher, desk = Browser(server.address, times), f"/admin/classroom/{made['code']}/"
    teacher.ask("login", "/admin/login/")
    teacher.ask("login", "/admin/login/", {"username": "admin", "password": PASSWORD})
    teacher.ask("login", f"{desk}?live", {"do": "project 1"})

    def watch():
        while not over.wait(1.5):
            for path in (desk, f"{desk}projector/"):
                teacher.ask("teacher", f"{path}?live")

    def student(number):
        start.wait()
        return take_part(Browser(server.address, times), made["url"], number)

    def scored():
        return site.query("SELECT sum(evaluated), sum(state != 'done') FROM poems_job")[0]

    with ThreadPoolExecutor(STUDENTS + 1) as pool:
        watching, taking = pool.submit(watch), [pool.submit(student, n) for n in range(STUDENTS)]
        before, used = scored()[0] or 0, processor_seconds(server)
        start.wait()
        started = time.perf_counter()
        try:
            expected = Counter(guess for each in taking for guess in each.result())
        finally:
            over.set()
        took, (after, active) = time.perf_counter() - started, scored()
        watching.result()
    print(f"  The web server took {processor_seconds(server) - used} s of processor time.")
    rows = csv.DictReader(io.StringIO(site.run("export_exercise", made["code"]).stdout))
    counted = Counter({(int(row["gap"]), row["guess"]): int(row["count"]) for row in rows})
    lost, extra = (expected - counted).total(), (counted - expected).total()
    print(
        f"  {STUDENTS} students in {took:.1f} s, {len(times):,} requests; {counted.total()} answers counted, {lost} lost, {extra} extra"
    )
    for kind in ("save", "teacher"):
        waits = [seconds for name, seconds in times if name == kind]
        print(
            f"  {kind}: median {median(waits):.2f} s, 95th percentile {quantiles(waits, n=20, method='inclusive')[-1]:.2f} s, longest {max(waits):.2f} s"
        )
    assert (lost, extra) == (0, 0)
    return took, (after or 0) - before, active


def main():
    with tempfile.TemporaryDirectory() as folder:
        site = Installation(Path(folder) / "home").using(corpus.SMALL_MODEL)
        (guessed := Path(folder) / "frost.txt").write_text(POEM)
        (scored := Path(folder) / "long.txt").write_text("\n\n".join(corpus.samples().values()))
        assert (
            site.run("import_poems", guessed, "--body-only", "--publish", "--no-remix").returncode
            == 0
        )
        with site.serve("--no-samples") as server:
            wait_for(lambda: site.query("SELECT 1 FROM poems_worker"), "the worker")
            print("With the worker idle:")
            idle, _, _ = lesson(site, server)
            assert site.run("import_poems", scored, "--body-only", "--publish").returncode == 0
            wait_for(
                lambda: site.query("SELECT 1 FROM poems_job WHERE stage = 'menus' AND evaluated"),
                "scoring",
            )
            print("While a poem is being scored:")
            busy, tokens, active = lesson(site, server)
            assert active, "the poem was finished too soon"
            print(
                f"  The worker evaluated {tokens:,} tokens meanwhile. Ratio to idle: {busy / idle:.2f}"
            )


if __name__ == "__main__":
    main()
