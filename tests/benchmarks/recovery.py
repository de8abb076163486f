"""How long saves take while Redis fails, and how soon work goes on. The model is a tiny random one."""

import logging
import os
import signal
import tempfile
import time
from pathlib import Path

import django

from tests.processes import wait_for
from tests.tiny_models import TinyModels


def timed(act):
    started = time.perf_counter()
    return act(), time.perf_counter() - started


def main(folder):
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    logging.disable(logging.WARNING)
    from poems.actions.set_up_site import set_up_site
    from poems.models import ScoreChunk
    from tests.faults.press import in_mid_table, press_with, stored_readings
    from tests.faults.test_faults import POEMS
    from tests.pages import make_poem

    def scored(page):
        return timed(lambda: wait_for(lambda: page.current_proposal, "a table"))[1]

    set_up_site(print)
    model = TinyModels(folder).folder()
    with press_with("redis", model) as press:
        press.start_worker()
        scored(make_poem("Warm up", "Warm"))
        faults = {
            "well": (lambda: None, lambda: None),
            "hung": (
                lambda: press.redis.send_signal(signal.SIGSTOP),
                lambda: press.redis.send_signal(signal.SIGCONT),
            ),
            "down, then empty": (
                lambda: (press.redis.kill(), press.redis.wait()),
                press.start_redis,
            ),
        }
        for name, (begin, end) in faults.items():
            begin()
            page, took = timed(lambda name=name: make_poem(f"Cold rain, {name}", name))
            time.sleep(5)
            end()
            print(
                f"Redis {name}: the save took {took:.2f} s; scored {scored(page):.1f} s after five more"
            )
    for broker, poems in (("embedded", POEMS[:2]), ("redis", POEMS[2:4])):
        with press_with(broker, model) as press:
            worker = press.start_worker(broker)
            for what, text in zip(("scoring process", "whole worker"), poems, strict=True):
                ScoreChunk.objects.all().delete()
                page = make_poem(text, text[:10], budget="full")
                with in_mid_table(worker):
                    os.kill(
                        worker.scorer, signal.SIGKILL
                    ) if what == "scoring process" else worker.kill()
                if what == "whole worker":
                    press.start_worker("next")
                took = scored(page)
                print(
                    f"{broker}, {what} killed: whole {took:.0f} s later, {len(stored_readings()) - len(set(stored_readings()))} readings stored twice"
                )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
