"""Install the project in a fresh environment outside the checkout, and play a poem that it scored.

`python -m tests.installs wheel` builds a wheel; `git` installs the last commit by its address.
"""

import json
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.browser.chromium import launch
from tests.browser.reader import Reader
from tests.corpus import ROOT, SMALL_MODEL
from tests.host_site import play_in_host
from tests.processes import Installation


def install(how, folder):
    venv.create(folder / "environment", with_pip=True)
    pip = [folder / "environment" / "bin" / "pip", "--quiet", "--disable-pip-version-check"]
    source = f"git+{ROOT.as_uri()}"
    if how == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
        (source,) = folder.glob("*.whl")
    subprocess.run(
        [*pip, "install", "--no-compile", "--constraint", ROOT / "constraints.txt", source],
        check=True,
    )


def play(folder):
    os.environ.pop("PYTHONPATH", None)
    os.chdir(folder)
    installation = Installation(
        folder / "home", [folder / "environment" / "bin" / "remixcms"]
    ).using(SMALL_MODEL)
    (folder / "poem.txt").write_text("Evening\n\nCold rain\non the river")
    with installation.serve("--no-samples") as server, sync_playwright() as playwright:
        url = json.loads(
            installation.run("import_poems", "poem.txt", "--publish", "--json").stdout
        )[0]["url"]
        option = server.remix(url)["passages"][0]["menus"][0]["options"][1]["text"]
        tab, missing = launch(playwright).new_page(), []
        tab.on("response", lambda reply: reply.ok or missing.append(reply.url))
        for path in ("/admin/login/", f"{url}variorum/", f"{url}stalls/", url):
            tab.goto(server.address + path)
        reader = Reader(tab)
        reader.press("Remix Mode")
        reader.choose(0, 1)
        expect(reader.word(0)).to_have_text(option)
        assert missing == []
        assert server.get("/static/loom/workshop.js")
        assert server.get("/static/classroom/student.js")
        assert list(folder.glob("environment/lib/*/site-packages/poems/samples/*.txt"))
        assert installation.run("doctor").returncode == 0
    print(f"Played “{option}” from the installed site.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        install(sys.argv[1], Path(name))
        play(Path(name))
        with sync_playwright() as playwright:
            python, tab = Path(name, "environment/bin/python"), launch(playwright).new_page()
            play_in_host(python, Path(name, "host"), SMALL_MODEL, tab)
        print("Published, scored and remixed a poem in a stock Wagtail project.")
