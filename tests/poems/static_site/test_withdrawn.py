"""An export has what is due and not what has expired, and the editor hears when it is outdated."""

from datetime import timedelta

import pytest
from django.utils import timezone
from wagtail.models import Revision

from poems.actions.record_consent import refuse
from poems.actions.steer import close_without_draft, withdraw
from poems.static_site.withdrawn import forget_export
from tests.pages import edit, give_table, make_poem, set_site
from tests.static_site import export, files_in

STALE = "Your static copy is out of date"


@pytest.fixture(autouse=True)
def no_earlier_export():
    yield
    forget_export()


def test_an_export_follows_schedules_that_no_worker_has_run(site, tmp_path):
    past = timezone.now() - timedelta(minutes=1)
    make_poem(title="Expired", expire_at=past)
    edit(make_poem(title="Overdue", live=False), go_live_at=past + timedelta(days=1))
    due = Revision.objects.exclude(approved_go_live_at=None).get()
    due.approved_go_live_at, due.content["go_live_at"] = past, None
    due.save()
    export(tmp_path / "site")
    files = files_in(tmp_path / "site")
    assert ("poems/overdue/index.html" in files, "poems/expired/index.html" in files) == (
        True,
        False,
    )


def test_the_dashboard_names_what_was_withdrawn_until_the_next_export(log_in, tmp_path):
    moderator, (poem, other) = log_in("Moderators"), (make_poem(), make_poem("Rain", "Other"))
    give_table(poem)
    export(tmp_path / "site")
    new = make_poem("Sleet", "New")
    withdraw(new, ("sleet", "hail"), None)
    edit(poem, publish=False, note="A draft takes nothing back")
    assert STALE not in moderator.get("/admin/").text
    for change, said in [
        (lambda: withdraw(poem, ("rain", "snow"), None), "A word is vetoed"),
        (lambda: close_without_draft(poem, poem.text.index("rain"), None), "A word is closed"),
        (lambda: edit(poem, note="Published"), "A later version is published"),
        (lambda: edit(poem, allow_downloads=False), "It may not be downloaded"),
        (lambda: set_site(blocked_words="smoke"), "More words are blocked"),
        (lambda: refuse(poem, ""), "No model may see it"),
        (other.delete, "<bdi>Other</bdi> <small>It is no longer public"),
    ]:
        assert said not in moderator.get("/admin/").text
        change()
        assert said in moderator.get("/admin/").text
    assert STALE not in log_in("Editors").get("/admin/").text
    export(tmp_path / "site")
    assert STALE not in moderator.get("/admin/").text
    new.unpublish()
    assert STALE in moderator.get("/admin/poems/export/").text
    assert STALE not in moderator.post("/admin/poems/export/", {"forget": ""}, follow=True).text
