"""Times Remix Mode in Chromium on a sonnet with a table of 3,125 readings, and weighs the page.

Every other content word has a menu too. The words and scores are invented: their values do not affect either figure.
"""

import os
import random
from statistics import median
from threading import Thread

import django
from playwright.sync_api import sync_playwright
from waitress import create_server
from wordfreq import top_n_list

from scoring.language.lexicon import lexicon_for
from scoring.language.positions import find_positions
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
        if (prepare) document.querySelectorAll("#poem-text .underlined")[n % 5].click();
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
    from tests.pages import give_table, invented_table, make_poem

    set_up_site(print)
    page = make_poem(
        corpus.samples()["the-orchard-keeper"], note="*A note*", poet="A language model"
    )
    table, draw = invented_table(page.text, MENUS), random.Random(0)
    words = [each.word for each in find_positions(page.text, lexicon_for("en"))]
    table["word_menus"] = [
        {
            "start": word.start,
            "end": word.end,
            "kind": "proposed",
            "entropy": round(draw.random(), 4),
            "form": ["metre"],
            "options": [
                {
                    "text": text,
                    "origins": ["model" if at else "published"],
                    "pools": draw.sample(["prefix", "fill-in", "near"], draw.randint(1, 2)),
                    "keeps": draw.choice([["metre"], []]),
                    "score": round(draw.gauss(-600, 3), 3),
                }
                for at, text in enumerate([word.text, *draw.sample(top_n_list("en", 9000), 4)])
            ],
        }
        for word in words
        if all(word.start != menu["start"] for menu in table["menus"])
    ]
    give_table(page, passages=[table])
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
        tab.click("#more")
        tab.locator(".tree").scroll_into_view_if_needed()
        report("The word tree, sampled and drawn", [False, "#resample"])
        report("A swap with the instruments open", SWAP)
        print(f"Network requests meanwhile: {len(requests)}")


if __name__ == "__main__":
    main()
