"""Twenty first requests at once for 48-megapixel pictures: the servers' memory, and copies made.

Name another checkout, such as an earlier release, to measure that instead.
"""

import json
import os
import shutil
import sys
import tempfile
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, redirect_stdout
from itertools import cycle, islice
from pathlib import Path

import psutil
from PIL import Image
from pillow_heif import register_heif_opener

from tests.corpus import ROOT
from tests.processes import Installation

SIZE, REQUESTS = (8000, 6000), 20
CEILING = 4e9
WIDTHS = (400, 800, 1200, 1600, 2400)
PUBLISH = """
import json
from pathlib import Path
from django.core.files.base import ContentFile
from wagtail.images.models import Image
from poems.actions.set_up_site import set_up_site
from tests.pages import make_poem
set_up_site(lambda _: None)
found = {}
for path in map(Path, PATHS):
    image = Image.objects.create(title="View", file=ContentFile(path.read_bytes(), path.name))
    page = make_poem(title=f"View {image.pk}", picture=image, picture_description="A view")
    found.setdefault(path.suffix[1:], []).append(f"/pictures/{page.pk}/{image.pk}")
print(json.dumps(found))
"""


def photographs():
    """Kept between runs, since they take a minute to encode."""
    folder = Path(tempfile.gettempdir(), "remixcms-pictures")
    folder.mkdir(exist_ok=True)
    options = {"jpg": {}, "png": {}, "webp": {"method": 0}}
    options["heic"] = {"enc_params": {"preset": "ultrafast"}}
    paths = [folder / f"view.{ending}" for ending in options]
    if not all(map(Path.exists, paths)):
        register_heif_opener()
        bands = [Image.effect_noise((80, 60), 60) for _ in "RGB"]
        picture = Image.merge("RGB", bands).resize(SIZE, Image.Resampling.BICUBIC)
        for path in paths:
            picture.save(path, **options[path.suffix[1:]])
    return paths


def fetch(address):
    with urllib.request.urlopen(address) as reply:
        return Image.open(reply).load()


def measure(installation, paths, server_count):
    with redirect_stdout(None), ExitStack() as stack:
        servers = [
            stack.enter_context(installation.serve("--no-worker")) for _ in range(server_count)
        ]
        processes = [psutil.Process(each.process.pid) for each in servers]
        pool = stack.enter_context(ThreadPoolExecutor(REQUESTS))
        for server in servers:
            server.get("/")
        idle = peak = sum(each.memory_info().rss for each in processes)
        start = time.monotonic()
        asked = islice(zip(cycle(servers), cycle(paths)), REQUESTS)
        replies = [pool.submit(fetch, server.address + path) for server, path in asked]
        while wait(replies, 0.005).not_done:
            peak = max(peak, sum(each.memory_info().rss for each in processes))
            if peak > CEILING:  # Before the machine runs out.
                for each in processes:
                    each.kill()
                return f"{idle / 1e6:,.0f} | over {CEILING / 1e6:,.0f} | | |"
        seconds = time.monotonic() - start
    failed = sum(bool(each.exception()) for each in replies)
    files = len(list((installation.home / "media" / "images").iterdir()))
    return f"{idle / 1e6:,.0f} | {peak / 1e6:,.0f} | {files} | {seconds:.1f} | {failed}"


def main(checkout):
    def installed(home):
        return Installation(home, (sys.executable, checkout / "manage.py"), PYTHONPATH=checkout)

    os.chdir(checkout)  # Commands import from the current folder first.
    files = photographs()
    with tempfile.TemporaryDirectory() as folder:
        prepared = Path(folder, "prepared")
        script = PUBLISH.replace("PATHS", repr([str(each) for each in files[:1] * 19 + files]))
        found = json.loads(installed(prepared).run("shell", "-v0", "-c", script).stdout)
        cases = {f"One {kind}": ([f"{found[kind][0]}-1200.webp"], 1) for kind in found}
        cases["One png, two servers"] = [f"{found['png'][0]}-1200.webp"], 2
        mixed = [f"{found[kind][0]}-{width}.webp" for width in WIDTHS for kind in found]
        cases["Four kinds in five sizes"] = mixed, 1
        cases["Twenty jpg"] = [f"{each}-2400.webp" for each in found["jpg"]], 1
        print("| Case | Idle, MB | Peak, MB | Files | Seconds | Failed |")
        for number, (name, case) in enumerate(cases.items()):
            home = shutil.copytree(prepared, Path(folder, str(number)))
            print(f"| {name} | {measure(installed(home), *case)} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve() if sys.argv[1:] else ROOT)
