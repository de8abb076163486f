"""How soon Remix Mode is whole, on a real server and worker, beside a checkout of a release.

Times a new site's featured poem, a cold start, and a saved sonnet. The models must be on the disk.
"""

import argparse
import json
import sys
import tempfile
import time
from contextlib import chdir, contextmanager
from pathlib import Path

from tests import corpus
from tests.benchmarks.busy import POEM
from tests.benchmarks.every_word import HOUR, check_menus, import_poems, peak_gigabytes
from tests.processes import Installation, wait_for

PAUSE = 0.5
CANCEL = "from poems.models import Job; Job.objects.update(state='cancelled')"
SONNET = corpus.samples()["the-orchard-keeper"]


@contextmanager
def installed(checkout):
    """With nothing that an earlier start has kept, as on a new machine."""
    with tempfile.TemporaryDirectory() as folder:
        program = sys.executable, checkout / "manage.py"
        kept = str(Path(folder) / "kept")
        yield Installation(
            Path(folder) / "home", program, PYTHONPATH=str(checkout), HF_ASSETS_CACHE=kept
        )


def wait_for_document(server, name, has_table):
    def is_there():
        reply = server.get(f"/poems/{name}/remix/?partial=1")
        return reply and (not has_table or json.loads(reply)["passages"][0]["menus"])

    wait_for(is_there, name, HOUR, PAUSE)


def new_site(site):
    started = time.perf_counter()
    with site.serve() as server:
        wait_for_document(server, "low-water", has_table=True)
        return {"A new site's featured poem has a table": time.perf_counter() - started}


def save(site, server, name, text):
    """Seconds from the making of the job to its first menu, its first table and its end."""
    jobs = "SELECT id FROM poems_job WHERE kind = 'scoring'"
    known, times = set(site.query(jobs)), []
    with import_poems(site, {name: text}):
        ((job,),) = wait_for(lambda: set(site.query(jobs)) - known, "the job", pause=0.05)
        started = time.perf_counter()
        for has_table in (False, True):
            wait_for_document(server, name, has_table)
            times.append(time.perf_counter() - started)
    done = f"SELECT 1 FROM poems_job WHERE id = {job} AND state = 'done'"
    wait_for(lambda: site.query(done), "the end", HOUR, PAUSE)
    return *times, time.perf_counter() - started


def restarted_site(site):
    assert site.run("shell", "-c", CANCEL).returncode == 0
    with site.serve() as server:
        wait_for(lambda: site.query("SELECT 1 FROM poems_worker"), "the worker")
        cold, *_ = save(site, server, "cold", POEM)
        # Without its last full stop, so that the sample's stored scores do not serve it.
        menu, table, whole = save(site, server, "sonnet", SONNET.removesuffix("."))
        (passage,) = (document := server.remix("/poems/sonnet/"))["passages"]
        check_menus([document])
        print(f"The sonnet's final table has {len(passage['scores']):,} readings.")
        return {
            "A cold start's first menu": cold,
            "A saved sonnet's first menu": menu,
            "A saved sonnet has a table": table,
            "A saved sonnet's whole job": whole,
            "The worker's peak, in GB": peak_gigabytes(server),
        }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path, help="a checkout of the release to compare with")
    checkouts, results = (corpus.ROOT, parser.parse_args().release.resolve()), []
    assert SONNET.endswith(".")
    # Celery imports from the working folder, so that must be neither checkout.
    with chdir(tempfile.gettempdir()):
        for checkout in checkouts:
            with installed(checkout) as site:
                results.append(new_site(site) | restarted_site(site))
            print(results[-1], flush=True)
    ours, theirs = results
    for name in ours:
        print(
            f"{name}: {ours[name]:.2f} against {theirs[name]:.2f}, {ours[name] / theirs[name]:.3f}"
        )


if __name__ == "__main__":
    main()
