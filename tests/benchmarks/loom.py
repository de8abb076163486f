"""Times the Loom's workshop in Chromium on a tree of 5,000 nodes and on one 2,000 deep."""

import os
import random
import time
from statistics import median, quantiles
from threading import Thread

import django
from playwright.sync_api import sync_playwright
from waitress import create_server

from tests.browser.chromium import launch

WORDS = "salt rain harbour lamp the of and under slow green door river keeps its own".split()
REPEATS = 60

# The time from one frame to the next, when each frame is given something to do.
FRAMES = """async ([act, repeats]) => {
    const map = document.querySelector("#loom-map");
    const key = (key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key, altKey: true, bubbles: true}));
    const acts = {
        type: () => document.execCommand("insertText", false, "a"),
        step: (n) => key(n % 8 < 4 ? "ArrowLeft" : "ArrowRight"),
        pan: (n) => map.dispatchEvent(new WheelEvent("wheel", {deltaX: n % 20 < 10 ? -15 : 15, deltaY: 2})),
    };
    const times = [];
    let last = await new Promise(requestAnimationFrame);
    for (let n = 0; n < repeats; n += 1) {
        acts[act](n);
        const now = await new Promise(requestAnimationFrame);
        times.push(now - last);
        last = now;
    }
    return times;
}"""


def prepare():
    os.environ |= {"DJANGO_SETTINGS_MODULE": "tests.settings", "DJANGO_ALLOW_ASYNC_UNSAFE": "1"}
    django.setup()
    from django.contrib.auth.models import User
    from django.test import Client

    from poems.actions.set_up_site import set_up_site
    from poems.loom.actions.start_loom import start_loom
    from poems.loom.tree import Tree
    from tests.poems.loom.trees import by

    set_up_site(print)
    user, client, draw = User.objects.create_superuser("writer"), Client(), random.Random(0)
    client.force_login(user)
    shapes = {
        "3 nodes": (3, lambda last: last),
        "5,000 nodes": (5000, lambda last: draw.randint(max(1, last - 300), last)),
        "2,000 deep": (2000, lambda last: last),
    }
    addresses = {}
    for name, (count, parent_for) in shapes.items():
        tree = Tree()
        for last in range(count):
            text, runs = by(
                draw.choice(["model", "person"]), " ".join(draw.choices(WORDS, k=8)) + "\n"
            )
            tree.add(parent_for(last) if last else None, text=text, runs=runs)
        addresses[name] = start_loom(user, name, tree, selected=count).get_absolute_url()
    return addresses, client.cookies["sessionid"].value


def measure(browser, address, session):
    def opened():
        """With nothing in the browser's cache."""
        context = browser.new_context(viewport={"width": 1440, "height": 900})
        context.add_cookies(
            [{"name": "sessionid", "value": session, "url": address.split("/admin")[0]}]
        )
        tab = context.new_page()
        tab.goto(address, wait_until="commit")
        tab.wait_for_selector("#loom-mirror .current")
        return tab, tab.evaluate("new Promise(requestAnimationFrame).then(() => performance.now())")

    def frames(what, act):
        times = tab.evaluate(FRAMES, [act, REPEATS])
        print(
            f"  {what}: frames of {median(times):.0f} ms, nine in ten within {quantiles(times, n=10)[-1]:.0f}"
        )

    times, tab = [], None
    for _ in range(3):
        if tab:
            tab.context.close()
        tab, taken = opened()
        times.append(taken)
    print(f"  Opens in {median(times) / 1000:.2f} s")
    frames("Typing", "type")
    tab.wait_for_selector("#loom-saved:text-is('Saved')")
    frames("Stepping along the path", "step")
    with tab.expect_response(lambda reply: "canonical" in (reply.request.post_data or "")):
        started = time.perf_counter()
        tab.keyboard.press("Alt+c")
    print(f"  A change is saved in {(time.perf_counter() - started) * 1000:.0f} ms")
    tab.keyboard.press("Alt+v")
    frames("Panning", "pan")
    tab.keyboard.press("0")
    frames("Panning with the whole tree in view", "pan")
    tab.context.close()


def main():
    addresses, session = prepare()
    from remixcms.wsgi import application

    server = create_server(application, host="127.0.0.1", port=0)
    Thread(target=server.run, daemon=True).start()
    with sync_playwright() as playwright:
        browser = launch(playwright)
        print(f"Chromium {browser.version}")
        for name, path in addresses.items():
            print(name)
            measure(browser, f"http://127.0.0.1:{server.effective_port}{path}", session)


if __name__ == "__main__":
    main()
