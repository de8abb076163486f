"""How much slower readers' pages are while 500 poems are imported and published in the admin.

The import is paused every few seconds, so that both timings meet the same machine. Half way, the
server is killed and started again.
"""

import itertools
import statistics
import tempfile
import threading
import time
from pathlib import Path

import regex
import requests

from tests import corpus
from tests.processes import PASSWORD, Installation

POEMS, PUBLISHED = 500, 10
BUSY, QUIET = 8, 2
# A poem that waits to be scored is drawn for every request; one that no model sees is kept ready.
KINDS = {"drawn": "Waiting", "cached": "Plain"}
PAGES = itertools.cycle(
    [("drawn", "/"), ("drawn", "/poems/")]
    + [
        (kind, f"/poems/{name.lower()}-{n}/")
        for n in range(PUBLISHED)
        for kind, name in KINDS.items()
    ]
)


def book(name, count):
    texts = itertools.cycle(corpus.samples().values())
    return "".join(
        f"# {name} {n}\nby Poet {n % 40}\n\n{next(texts)}\n{n}\n\n" for n in range(count)
    )


class Editor(requests.Session):
    def __init__(self):
        super().__init__()
        self.trust_env = False

    def submit(self, address, files=None, **fields):
        token = {"csrfmiddlewaretoken": self.cookies["csrftoken"]}
        reply = self.post(address, fields | token, files=files)
        reply.raise_for_status()
        return reply


def begin(editor, address):
    editor.get(f"{address}/admin/login/")
    editor.submit(f"{address}/admin/login/", username="admin", password=PASSWORD)
    preview = editor.submit(
        f"{address}/admin/poems/import/", {"documents": ("a.md", book("New", POEMS))}
    )
    fields = dict(regex.findall(r'name="(piece|title|poet)" value="([^"]*)"', preview.text))
    fields |= {"text": "a line", "title_origin": "poet", "language": "en"}
    editor.submit(preview.url, do="import publish", remix="on", **fields)
    return preview.url.removeprefix(address)


def read_for(server, is_over, times):
    while not is_over():
        kind, path = next(PAGES)
        started = time.perf_counter()
        assert server.ask(path).status == 200
        times.append((kind, time.perf_counter() - started))
        time.sleep(0.15)


def run(server, editor, path, until, quiet, busy):
    progress = {"done": 0, "is_over": False}

    def keep_importing():
        end = time.monotonic() + BUSY
        while time.monotonic() < end and not progress["is_over"]:
            progress.update(editor.submit(server.address + path, do="continue").json())

    def quietly(seconds, times):
        end = time.monotonic() + seconds
        read_for(server, lambda: time.monotonic() > end, times)

    quietly(10, [])
    while not progress["is_over"] and progress["done"] <= until:
        quietly(QUIET, quiet)
        importer = threading.Thread(target=keep_importing)
        importer.start()
        read_for(server, lambda importer=importer: not importer.is_alive(), busy)


def main():
    quiet, busy = [], []
    with tempfile.TemporaryDirectory() as folder, Editor() as editor:
        site = Installation(Path(folder) / "home")
        for name, options in (("Waiting", []), ("Plain", ["--no-remix"])):
            (old := Path(folder) / "old.md").write_text(book(name, PUBLISHED))
            assert site.run("import_poems", old, "--publish", *options).returncode == 0
        with site.serve("--no-samples", "--no-worker") as server:
            path = begin(editor, server.address)
            run(server, editor, path, POEMS // 2, quiet, busy)
            threading.Timer(0.5, server.process.kill).start()
            try:
                editor.submit(server.address + path, do="continue")
            except requests.ConnectionError:
                print("Killed in the middle of a step.")
        with site.serve("--no-samples", "--no-worker") as server:
            run(server, editor, path, POEMS, quiet, busy)
        assert site.query("SELECT COUNT(*) FROM poems_poempage") == [(POEMS + 2 * PUBLISHED,)]
    for kind in KINDS:
        print(f"Pages that are {kind}")
        report(*([seconds for of, seconds in times if of == kind] for times in (quiet, busy)))


def report(quiet, busy):
    for name, figure in {
        "median": statistics.median,
        "mean": statistics.mean,
        "95th percentile": lambda times: statistics.quantiles(times, n=20)[-1],
        "slowest": max,
    }.items():
        a, b = figure(quiet) * 1000, figure(busy) * 1000
        print(f"{name}: {a:.1f} ms quiet, {b:.1f} ms importing; ratio {b / a:.2f}")
    print(f"{len(quiet)} and {len(busy)} requests")


if __name__ == "__main__":
    main()
