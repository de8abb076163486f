"""Faults, brought about on real worker processes.

A worker takes ten seconds to start, so each test puts one through several faults in a row.
"""

import os
import resource
import shutil
import signal
import sys
from datetime import timedelta
from pathlib import Path

import pytest
from celery import current_app
from django.db import connection
from django.utils import timezone

from poems.actions.retry_scoring import retry_scoring
from poems.models import Job, ModelProposal, PoemPage, ScoreChunk, Worker
from poems.worker.waking import TASK
from scoring.engine.core.work import finish
from scoring.engine.menus.pipeline import Scoring
from tests.faults.press import assert_scored_once, in_mid_table, press_with, stored_readings
from tests.pages import edit, make_poem, make_site
from tests.processes import wait_for

LINES = [
    "Winter keeps a silent house,\nthe water turned to stone",
    "Summer leaves an open door,\nthe garden lost in light",
    "Morning brings a heavy rain,\nthe river full of sand",
    "Evening holds a narrow road,\nthe village deep in snow",
    "Autumn takes a quiet field,\nthe forest dark with smoke",
]
TAIL = "\nand all of it is as it was, and so it is for all of us, and so on."
POEMS = [line + TAIL for line in LINES]


@pytest.fixture
def press(request, transactional_db, tiny):
    make_site()
    with press_with(request.param, tiny.folder()) as started:
        yield started


@pytest.fixture
def table_of(client):
    """Wait for a poem's table as a reader would, who must see either none or its own whole one."""

    def wait(page):
        def served():
            reply = client.get(f"{page.url}remix/")
            return reply.status_code == 200 and reply.json()

        document = wait_for(served, f"a table for {page}", pause=0.4)
        (table,) = document["passages"]
        assert document["text"] == page.text
        assert None not in table["scores"]
        return table

    return wait


def assert_as_undisturbed(table, page, tiny):
    (expected,) = finish(Scoring(page.scoring_request, tiny.pair()).run())["passages"]
    assert [menu["options"] for menu in table["menus"]] == [
        menu["options"] for menu in expected["menus"]
    ]
    # Other chunks add up in another order, which can tip the last of the three decimals.
    assert table["scores"] == pytest.approx(expected["scores"], abs=0.0011)


@pytest.mark.parametrize(
    "press",
    [
        pytest.param("embedded", marks=pytest.mark.only_on("sqlite")),
        pytest.param("redis", marks=pytest.mark.only_on("postgresql")),
    ],
    indirect=True,
)
def test_a_worker_outlives_edits_repeated_messages_a_full_disk_and_its_own_death(
    press, table_of, tiny
):
    worker = press.start_worker()
    page = make_poem(POEMS[0], budget="full")
    with in_mid_table(worker):
        edit(page, published_text=POEMS[1])
    with in_mid_table(worker):
        edit(page, published_text=POEMS[0])
    table_of(PoemPage.objects.get())
    assert POEMS[1] not in [each.document["text"] for each in ModelProposal.objects.all()]

    doomed = make_poem(POEMS[2], "Doomed", budget="full")
    with in_mid_table(worker):
        doomed.delete()
        page = make_poem("Cold rain", "Repeated")
        for _ in range(3):
            with current_app.connection_for_write() as broker:
                current_app.send_task(TASK, connection=broker, task_id="one-and-the-same")
    table_of(page)
    assert ModelProposal.objects.count() == 2

    ScoreChunk.objects.all().delete()
    page = make_poem(POEMS[3], "Full disk", budget="full")
    if connection.vendor == "sqlite" and sys.platform == "linux":
        with in_mid_table(worker):
            resource.prlimit(worker.scorer, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
        wait_for(lambda: "cannot be used" in worker.output, "a write to fail")
        assert page.jobs.get().is_active
        resource.prlimit(worker.scorer, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    assert_scored_once(table_of(page))
    assert page.jobs.get().crashes == 0

    ScoreChunk.objects.all().delete()
    page = make_poem(POEMS[4], "Killed", budget="full")
    with in_mid_table(worker):
        worker.kill()
    assert 0 < len(stored_readings()) < 3125
    # Its silence is made half a minute old, and not waited for.
    for model in (Job, Worker):
        model.objects.update(heartbeat=timezone.now() - timedelta(seconds=31))
    press.start_worker("second")
    assert_as_undisturbed(table_of(page), page, tiny)
    assert_scored_once(table_of(page))


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize("press", ["embedded"], indirect=True)
def test_the_queue_outlives_a_poem_that_kills_its_worker_a_damaged_model_and_a_dead_gpu(
    press, table_of, tiny, tmp_path
):
    folder = Path(shutil.copytree(tiny.folder(), tmp_path / "model"))
    whole = (weights := folder / "model.safetensors").read_bytes()
    weights.write_bytes(whole[: len(whole) // 2])
    killer, other = make_poem("Cold rain", "Killer"), make_poem("Warm snow", "Other")
    worker = press.start_worker(
        REMIXCMS_MODEL=str(folder),
        REMIXCMS_DRAFT_MODEL=str(folder),
        DJANGO_SETTINGS_MODULE="tests.faults.failing_gpu",
    )
    for turn in (1, 2, 3):
        wait_for(killer.jobs.filter(state="running", turn=turn).exists, "the poem to be taken")
        os.kill(worker.scorer, signal.SIGKILL)
    wait_for(other.jobs.filter(state="failed").exists, "the next poem to be tried")
    assert "stopped 3 times" in killer.jobs.get().error
    assert "if its files are damaged" in other.jobs.get().error
    weights.write_bytes(whole)
    retry_scoring(other)
    table_of(other)
    assert killer.jobs.get().state == "failed"

    scorer, cursed = worker.scorer, make_poem("A curse", "Cursed", budget="quick")
    table_of(cursed)
    assert (cursed.jobs.get().crashes, worker.scorer != scorer) == (1, True)
    assert "The GPU has failed (CUDA error: an illegal" in worker.output
    assert "runs on the CPU" in worker.output


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize("press", ["redis"], indirect=True)
def test_saves_and_jobs_outlive_a_redis_that_hangs_dies_and_comes_back_empty(press, table_of):
    worker = press.start_worker()
    during = make_poem(POEMS[0], budget="full")
    with in_mid_table(worker):
        press.redis.send_signal(signal.SIGSTOP)
    while_hung = make_poem("Cold rain", "Hung")
    press.redis.send_signal(signal.SIGCONT)
    table_of(during), table_of(while_hung)

    during = make_poem(POEMS[1], "During", budget="full")
    with in_mid_table(worker):
        press.redis.kill()
        press.redis.wait()
    table_of(during)
    wait_for(lambda: not Job.objects.filter(state__in=Job.ACTIVE).exists(), "the worker to be idle")
    while_down = make_poem("Warm snow", "Down")
    press.start_redis()
    table_of(while_down)


@pytest.mark.only_on("postgresql")
@pytest.mark.parametrize("press", ["redis"], indirect=True)
def test_a_second_worker_scores_part_of_the_firsts_table(press, table_of, tiny):
    workers = [press.start_worker(name) for name in ("first", "second")]
    for worker in workers:
        worker.wait_until_up()
    page = make_poem(POEMS[0], budget="full")
    name = wait_for(lambda: page.jobs.get().worker, "a worker to begin")
    with in_mid_table(next(each for each in workers if each.name == name)):
        before = len(stored_readings())
        wait_for(lambda: len(stored_readings()) > before + 500, "the other worker's scores")
    assert_as_undisturbed(table_of(page), page, tiny)
    assert len(stored_readings()) <= 3125 + 3 * 125
    assert not Job.objects.exclude(parent=None).exists()
