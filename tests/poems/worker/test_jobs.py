"""A worker's slices, with a tiny model in this process."""

from datetime import timedelta

import pytest
from django.utils import timezone

from poems.actions.cancel_scoring import cancel_scoring
from poems.actions.check_precision import check_precision
from poems.actions.prune_results import prune_results
from poems.actions.request_scoring import treat_as_bulk
from poems.actions.retry_scoring import retry_scoring
from poems.models import Job, ModelProposal, ScoreChunk
from poems.worker.claims import MAX_CRASHES, claim_job, requeue_lost_jobs, sign_off, sign_on
from poems.worker.runner import Runner
from scoring.engine.core.model import Models
from tests.pages import edit, make_poem, run_jobs
from tests.reference import largest_error

POEM = "Winter keeps a silent house,\nthe water turned to stone."

pytestmark = pytest.mark.usefixtures("site")


def run_until(runner, page, stage):
    while page.jobs.get().stage != stage:
        assert runner.run_slice(0)


def run_until_shared(runner):
    while not Job.objects.filter(kind=Job.PART):
        assert runner.run_slice(0)


def test_a_job_ends_in_a_table_that_the_page_serves(runner, client):
    page = make_poem(POEM, budget="quick")
    run_jobs(runner)
    document = client.get(f"{page.url}remix/").json()
    assert largest_error(document) < 0.005
    assert (document["format"], document["checksum"]) == (1, page.checksum)
    assert "runners_up" not in document["passages"][0]["menus"][0]
    job = page.jobs.get()
    assert (job.state, job.recipe) == ("done", document["recipe"])


def test_no_table_is_served_until_it_is_whole(runner, client):
    page = make_poem(POEM)
    run_until(runner, page, "table")
    for _ in range(4):
        runner.run_slice(0)
    assert ScoreChunk.objects.exists()
    assert client.get(f"{page.url}remix/").status_code == 404
    job = page.jobs.get()
    assert 0 < job.done < job.total
    assert job.seconds_left == pytest.approx((job.total - job.done) * job.seconds / job.evaluated)


def test_a_new_poem_gets_its_first_stages_ahead_of_an_older_table(runner):
    older = make_poem(POEM)
    run_until(runner, older, "table")
    turn = older.jobs.get().turn
    newer = make_poem("Cold rain falls on the dark water", title="Newer")
    run_until(runner, newer, "table")
    assert older.jobs.get().turn == turn


def test_bulk_work_waits_for_everything_else(runner):
    bulk = make_poem(POEM, budget="quick")
    treat_as_bulk([bulk])
    urgent = make_poem("Cold rain", title="Urgent")
    while not urgent.current_proposal:
        runner.run_slice(0)
    assert bulk.jobs.get().turn == 0


def test_another_worker_resumes_without_scoring_a_reading_twice(runner, tiny):
    page = make_poem(POEM)
    run_until(runner, page, "table")
    for _ in range(4):
        runner.run_slice(0)
    sign_off("test")
    run_jobs(Runner("second", tiny.pair()))
    (table,) = page.current_proposal.document["passages"]
    names = [name for chunk in ScoreChunk.objects.all() for name in chunk.scores]
    assert len(names) == len(set(names)) > len(table["scores"]) == 3125


def test_a_poem_edited_in_mid_job_gets_only_the_new_texts_table(runner):
    page = make_poem(POEM)
    run_until(runner, page, "table")
    edit(page, published_text="Cold rain")
    run_jobs(runner)
    assert [each.document["text"] for each in ModelProposal.objects.all()] == ["Cold rain"]


def test_a_job_is_claimed_once():
    make_poem()
    assert claim_job("one")
    assert claim_job("two") is None


def test_a_job_whose_worker_keeps_dying_fails_and_the_queue_moves_on():
    first, second = make_poem("one"), make_poem("two", title="Two")
    for _ in range(MAX_CRASHES):
        assert claim_job("doomed") == first.jobs.get()
        requeue_lost_jobs("other")
        assert first.jobs.get().state == "running"
        Job.objects.update(heartbeat=timezone.now() - timedelta(minutes=1))
        requeue_lost_jobs("other")
    assert "stopped 3 times" in first.jobs.get().error
    assert claim_job("other") == second.jobs.get()


def test_stopping_a_worker_on_purpose_is_no_crash():
    make_poem()
    claim_job("one")
    sign_off("one")
    assert Job.objects.values_list("state", "crashes").get() == ("queued", 0)


def test_a_model_that_cannot_be_loaded_fails_the_job_and_the_poem_stays(
    settings, tmp_path, client, runner
):
    settings.REMIXCMS_MODEL = str(tmp_path / "absent")
    page = make_poem(POEM, budget="quick")
    run_jobs(Runner("broken"))
    assert page.jobs.get().state == "failed"
    assert "REMIXCMS_MODEL" in page.jobs.get().error
    html = client.get(page.url).text
    assert "silent house" in html
    assert "not available" in html
    assert "absent" not in html

    edit(page, title="Renamed")
    assert page.jobs.get().state == "failed"
    retry_scoring(page)
    run_jobs(runner)
    assert page.current_proposal


def test_a_poem_with_no_open_word_says_so(runner, client):
    page = make_poem("…?")
    run_jobs(runner)
    assert "This poem has no open word." in client.get(page.url).text


def test_a_precision_check_is_stored_and_served_with_the_table(runner, client):
    page = make_poem("Cold rain")
    run_jobs(runner)
    found = check_precision(page.current_proposal, sample=2)
    assert 0 < found["nats"] < 0.002
    assert client.get(f"{page.url}remix/").json()["precision"] == found
    assert "Scored again in float64" in client.get(page.url).text


@pytest.mark.parametrize("other", [("qwen2", "float32"), ("llama", "bfloat16")])
def test_a_worker_with_another_model_or_dtype_takes_no_part_of_a_table(runner, tiny, other):
    stranger = Runner("stranger", Models(tiny.load(*other), tiny.load(*other)))
    sign_on("stranger")
    page = make_poem(POEM)
    run_until_shared(runner)
    assert Job.objects.filter(kind=Job.PART).count() == 24
    chunks = ScoreChunk.objects.count()
    run_jobs(stranger)
    assert ScoreChunk.objects.count() == chunks
    run_jobs(runner)
    assert page.current_proposal.document["recipe"]["model"] == tiny.folder()
    assert ScoreChunk.objects.values("key").distinct().count() == 1


def test_a_job_whose_models_have_gone_is_begun_again_with_others(runner, tiny):
    page = make_poem(POEM, budget="quick")
    run_until(runner, page, "menus")
    sign_off("test")
    run_jobs(Runner("other", tiny.pair("qwen2")))
    document = page.current_proposal.document
    assert document["recipe"]["model"] == tiny.folder("qwen2")
    assert largest_error(document) < 0.005


def test_a_job_waits_a_while_for_the_worker_that_has_it_half_done(runner, tiny):
    make_poem(POEM)
    runner.run_slice(0)
    sign_on("twin", models_key=tiny.pair().key)
    assert claim_job("twin") is None
    Job.objects.update(heartbeat=timezone.now() - timedelta(seconds=21))
    assert claim_job("twin")


def test_a_worker_that_cannot_load_its_model_leaves_the_jobs_to_one_that_can(
    settings, tmp_path, runner
):
    settings.REMIXCMS_MODEL = str(tmp_path / "absent")
    sign_on("test")
    page = make_poem("Cold rain")
    run_jobs(Runner("broken"))
    run_jobs(runner)
    assert page.current_proposal


def test_a_cancelled_tables_parts_are_no_work(runner):
    sign_on("idle")
    page = make_poem(POEM)
    run_until_shared(runner)
    cancel_scoring(page)
    assert (claim_job("idle"), Job.objects.active().count()) == (None, 0)
    assert prune_results()["jobs"] == 24
