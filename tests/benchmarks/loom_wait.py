"""How long a writer waits for the first words: real server, worker, models and browser."""

import random
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import expect, sync_playwright

from tests.browser.chromium import launch
from tests.browser.editor import log_in
from tests.browser.loom_writer import Writer
from tests.processes import Installation, wait_for

OPENING = "The last ferry leaves without a sound,\nand the harbour folds its lamps away.\n"
SCORED = "Late frost whitens the garden gate,\nand small birds argue over bread;\nthe kettle sings, the morning waits."
TRIES = 8


def waits(writer, before=lambda: None):
    """Seconds from the key to the first text on the page, and to the end of four lines."""
    firsts, lasts, draw = [], [], random.Random(0)
    for _ in range(TRIES):
        time.sleep(2 * draw.random())
        before()
        started = time.perf_counter()
        writer.keys("Control+Enter")
        writer.tab.wait_for_function(
            "document.querySelector('#loom-growing .by-model')?.textContent"
        )
        firsts.append(time.perf_counter() - started)
        writer.tab.wait_for_function("!document.querySelector('.working')")
        lasts.append(time.perf_counter() - started)
        writer.keys("Alt+1")
    return f"first text after {median(firsts):.1f} s (longest {max(firsts):.1f}); four lines in {median(lasts):.1f} s"


def main():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        site = Installation(Path(folder) / "home")
        with site.serve("--no-samples") as server:
            writer = Writer(launch(playwright).new_page())
            log_in(writer.tab, server.address)
            writer.tab.goto(f"{server.address}/admin/looms/new/")
            writer.press("Start")
            writer.sheet.fill(OPENING)
            writer.keys("Control+Enter")
            expect(writer.ways.first).to_be_visible(timeout=300_000)
            print("Idle worker:", waits(writer))

            (poem := Path(folder) / "frost.txt").write_text(SCORED)
            assert site.run("import_poems", poem, "--body-only", "--publish").returncode == 0

            def on_the_table():
                return site.query(
                    "SELECT 1 FROM poems_job WHERE stage = 'table' AND state != 'done'"
                )

            def still_scoring():
                assert on_the_table(), "the table was finished too soon"

            wait_for(on_the_table, "the table", 600)
            print("While a table is scored:", waits(writer, still_scoring))


if __name__ == "__main__":
    main()
