"""What readers and the terminal get while a worker is at work, and in what order."""

from datetime import timedelta
from io import StringIO

import pytest
import torch
from django.utils import timezone
from rich.console import Console

from poems.actions.approve_proposal import approve_proposal
from poems.actions.prune_results import prune_results
from poems.actions.request_scoring import treat_as_bulk
from poems.admin.state import scoring_state
from poems.management.job_watch import JobWatch
from poems.management.terminal import ProgressDisplay
from poems.models import Job, ModelProposal
from poems.worker import runner as runner_module
from poems.worker.claims import sign_on
from poems.worker.poem_scoring import ScoringJob
from poems.worker.runner import NO_MEMORY, Runner
from scoring.document import all_menus
from scoring.errors import MemoryShortageError
from tests.pages import feature, make_poem, remix_form, run_jobs, set_site
from tests.poems.worker.test_jobs import POEM, run_until
from tests.reference import largest_error

pytestmark = pytest.mark.usefixtures("site")


def so_far(client, page):
    return client.get(f"{page.url}remix/?partial=1").json()


def test_a_remix_saved_from_a_first_table_outlasts_it(runner, client):
    run_until(runner, page := make_poem(POEM, budget="quick"), "menus")
    first = so_far(client, page)
    assert (first["complete"], len(first["passages"][0]["scores"])) == (False, 125)
    assert largest_error(first) < 0.005
    assert "runners_up" not in first["passages"][0]["menus"][0]
    forms = [remix_form(page, figures) for figures in ("1.2.3", "0.0.1")]
    saved, _ = (client.post(f"{page.url}save/", form).json()["url"] for form in forms)
    shown = client.get(saved).context["substitutions"]
    assert (ModelProposal.objects.count(), page.current_proposal) == (1, None)
    assert client.get(f"{page.url}remix/").status_code == 404

    run_jobs(runner)
    prune_results()
    assert list(page.model_proposals) == [page.current_proposal]
    later = client.get(saved).context
    assert (len(shown), later["substitutions"]) == (3, shown)
    assert later["fragment"].count("&w=") == 3
    assert f"<mentioned>{shown[0].text}</mentioned>" in client.get(f"{saved}tei/").text
    assert client.post(f"{page.url}save/", forms[0]).status_code == 201
    page.delete()
    assert prune_results()["tables"] == 2


def test_with_approval_on_a_first_table_is_neither_shown_nor_saved(runner, client):
    run_until(runner, page := make_poem(POEM, budget="quick"), "menus")
    form = remix_form(page, "1.0.0")
    saved = client.post(f"{page.url}save/", form).json()["url"]
    set_site(hold_for_approval=True)
    assert "passages" not in so_far(client, page)
    assert client.post(f"{page.url}save/", form).status_code == 409
    assert "yet to approve" in client.get(saved).text
    assert "once an editor has approved" in client.get(page.url).text
    assert "yet to approve" in client.get(f"{page.url}guess/").text

    run_jobs(runner)
    assert "yet to approve" in client.get(saved).text
    approve_proposal(page, page.current_proposal.fingerprint, None)
    assert len(client.get(saved).context["substitutions"]) == 1


def test_in_bulk_the_featured_poem_leads_and_all_have_a_table_before_any_has_more(
    site, runner, client
):
    texts = [POEM, "Cold rain", POEM.replace("Winter", "Summer")]
    poems = [make_poem(text, budget="quick") for text in texts]
    treat_as_bulk(poems)
    feature(site, poems[2])
    order = []
    while len(order) < 3:
        runner.run_slice(0)
        for page in poems:
            document = so_far(client, page)
            if "passages" in document:
                assert len(all_menus(document)) <= 3
                if document["passages"][0]["scores"] and page not in order:
                    order.append(page)
    assert order == [poems[2], poems[0], poems[1]]
    assert not any(page.stall_map for page in poems[::2])
    while not any(page.current_proposal for page in poems[::2]):
        runner.run_slice(0)
    assert poems[2].current_proposal
    assert poems[0].jobs.get().stage == "table"
    assert all(page.stall_map for page in poems)


def test_a_writer_s_short_poem_has_its_stall_map_before_its_first_table(runner):
    run_until(runner, page := make_poem(POEM), "first-table")
    assert page.stall_map


def test_the_home_page_says_how_the_featured_poem_stands(site, runner, client):
    feature(site, page := make_poem(POEM))
    assert "No poem is being scored at present" in client.get("/").text
    sign_on("test")
    assert "this one is waiting" in client.get("/").text
    Job.objects.update(preparation="Downloading the model: 5 of 9 MB")
    assert "5 of 9 MB" in client.get("/").text
    while not page.jobs.get().total:
        runner.run_slice(0)
    assert "opens shortly" in client.get("/").text
    Job.objects.update(
        heartbeat=timezone.now() - timedelta(seconds=11)
    )  # Others have overtaken it.
    assert "this one is waiting" in client.get("/").text
    assert scoring_state(page, page).detail.startswith("Waiting for its turn")
    run_until(runner, page, "menus")
    html = client.get("/").text
    assert ("Try other words" in html, "data-scoring" in html) == (True, False)


def test_the_terminal_follows_a_job_between_its_slices_and_names_its_first_table(runner):
    display, page = ProgressDisplay(), make_poem(POEM, budget="quick")
    display._console = Console(file=(output := StringIO()), width=200)
    watch = JobWatch(display, "http://site")
    watch.refresh()
    while runner.run_slice(0):
        watch.refresh()
    said = [line.split(",")[0] for line in output.getvalue().splitlines()]
    playable = f"“Kettle” can be played: http://site{page.url}#remix"
    assert said.count(playable) == 1
    assert "“Kettle”: scoring the first words" in said[: said.index(playable)]
    assert said[-1].startswith("Scored “Kettle”")


def test_a_download_that_reports_late_is_not_taken_for_loading(tiny, monkeypatch):
    reporters = []
    monkeypatch.setattr(
        runner_module, "load_models", lambda report: reporters.append(report) or tiny.pair()
    )
    runner = Runner("early")
    runner.begin_loading()
    make_poem(POEM)
    assert runner._preparation == "Loading the model"
    runner.run_slice(0)
    (report,) = reporters
    report(1_000_000, 9_000_000)
    assert runner._preparation == "Downloading the model: 1 of 9 MB"
    report(9_000_000, 9_000_000)
    assert runner._preparation == ""


@pytest.mark.parametrize("error", [MemoryShortageError("No room."), torch.OutOfMemoryError()])
def test_a_shortage_of_memory_delays_a_job_and_never_fails_it(runner, monkeypatch, error):
    def run_out(*_):
        raise error

    run_until(runner, page := make_poem(POEM, budget="quick"), "menus")
    with monkeypatch.context() as patch:
        patch.setattr(ScoringJob, "advance", run_out)
        for _ in range(5):
            run_jobs(runner)
    job = page.jobs.get()
    assert (job.state, job.activity, job.not_before > timezone.now()) == ("queued", NO_MEMORY, True)
    run_jobs(runner)
    assert largest_error(page.current_proposal.document) < 0.005
    assert page.jobs.get().preparation == ""
