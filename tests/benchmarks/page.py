"""Times Remix Mode in Chromium on a table of 3,125 readings, and weighs the page.

The table's scores are invented: their values do not affect either figure.
"""

import os
from statistics import median
from threading import Thread

import django
from playwright.sync_api import sync_playwright
from waitress import create_server

from tests import corpus
from tests.browser.chromium import launch

MENUS = {
    "climb": ["rise", "swell", "creep", "flow"],
    "blade": ["knife", "razor", "edge", "steel"],
    "twig": ["branch", "shoot", "bud", "stem"],
    "hungry": ["weary", "lonely", "thirsty", "cold"],
    "knife": ["wax", "sap", "bark", "thread"],
}
FRAME_MS = 16

# From the click to the end of the frame that shows it, less the wait for that frame to begin.
TIMER = """async ([prepare, act]) => {
    const frame = () => new Promise(requestAnimationFrame);
    const times = [];
    for (let n = 0; n < 40; n += 1) {
        if (prepare) document.querySelector(`#poem-text [data-menu="${n % 5}"]`).click();
        await frame();
        await frame();
        const started = performance.now();
        document.querySelector(act).click();
        await new Promise((painted) => {
            const { port1, port2 } = new MessageChannel();
            port1.onmessage = painted;
            port2.postMessage(null);
        });
        times.push(performance.now() - started);
    }
    return times;
}"""
SWAP = [True, '.option[aria-checked="false"]']


def publish():
    os.environ |= {"DJANGO_SETTINGS_MODULE": "tests.settings"}
    django.setup()
    from poems.actions.set_up_site import set_up_site
    from tests.pages import give_table, make_poem

    set_up_site(print)
    page = make_poem(
        corpus.samples()["the-orchard-keeper"], note="*A note*", poet="A language model"
    )
    give_table(page, MENUS)
    return page.url


def main():
    path = publish()
    from remixcms.wsgi import application

    server = create_server(application, host="127.0.0.1", port=0)
    Thread(target=server.run, daemon=True).start()
    with sync_playwright() as playwright:
        browser = launch(playwright)
        tab = browser.new_page(viewport={"width": 1280, "height": 900})
        requests = []
        tab.on("request", lambda request: requests.append(request))
        tab.goto(f"http://127.0.0.1:{server.effective_port}{path}#remix", wait_until="networkidle")
        sizes = {each.url: each.sizes()["responseBodySize"] for each in requests}
        fonts = sum(size for url, size in sizes.items() if url.endswith("woff2"))
        print(f"Chromium {browser.version}")
        print(
            f"Page, scripts, styles and table: {(sum(sizes.values()) - fonts) / 1000:.1f} KB; fonts {fonts / 1000:.1f} KB"
        )
        requests.clear()

        def report(what, steps):
            times = tab.evaluate(TIMER, steps)
            print(
                f"{what}: median {median(times):.1f} ms ({median(times) / FRAME_MS:.2f} frames), slowest {max(times):.1f} ms"
            )

        report("A swap", SWAP)
        for instrument in ("word-tree", "grid"):
            tab.click(f"#{instrument} summary")
        tab.locator(".tree").scroll_into_view_if_needed()
        report("The word tree, sampled and drawn", [False, "#resample"])
        report("A swap with the tree and the grid open", SWAP)
        print(f"Network requests meanwhile: {len(requests)}")


if __name__ == "__main__":
    main()
