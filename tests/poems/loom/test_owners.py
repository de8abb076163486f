"""What becomes of a loom when its owner goes, and of its maps when its poet declines."""

from django.urls import reverse

from poems.actions.record_consent import refuse
from poems.loom.actions.map_path import map_path
from poems.loom.actions.start_loom import start_from_poem, start_loom
from poems.loom.models import Loom
from poems.models import Job
from tests.pages import make_poem, run_jobs


def test_a_deleted_users_private_loom_goes_and_a_shared_one_passes_on(log_in, admin_client):
    leaver, friend = log_in("Editors").user, log_in("Editors").user
    start_loom(leaver, "Private")
    start_loom(leaver, "Shared").shared_with.add(friend)
    address = reverse("wagtailusers_users:delete", args=[leaver.pk])
    for confirming in (address, f"/admin/bulk/auth/user/delete/?id={leaver.pk}"):
        assert "also deletes their private looms" in admin_client.get(confirming).text
    admin_client.post(address)
    assert list(Loom.objects.values_list("title", "owner")) == [("Shared", friend.pk)]


def test_a_looms_map_is_hidden_and_not_made_again_after_a_refusal(log_in, runner):
    writer, page = log_in("Editors"), make_poem("Cold rain")
    Job.objects.all().delete()
    address = map_path(start_from_poem(writer.user, "", page), writer.user, [1]).get_absolute_url()
    run_jobs(runner)
    assert writer.get(f"{address}?at=5").json()["text"] == "rain"
    refuse(page, "")
    for reply in (writer.get(f"{address}?at=5"), writer.post(address, {"action": "retry"})):
        assert "The poet has declined" in reply.text
    assert not Job.objects.active().exists()
