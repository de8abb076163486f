"""Changing a picture or a recording that readers get is publishing, and needs that right."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import Group, Permission
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone
from wagtail.models import GroupPagePermission, ReferenceIndex

from poems.models import Witness
from tests.magazine import block, make_essay, make_issue, make_picture, make_recording, png, publish
from tests.pages import cite, edit, make_poem, make_poet, set_site


def poem_with(image, **fields):
    return make_poem(picture=image, picture_description="A field", **fields)


def schedule(page):
    draft = page.get_latest_revision_as_object()
    draft.go_live_at = timezone.now() + timedelta(days=1)
    draft.save_revision().publish()


def leaf(image):
    return [Witness(siglum="A", transcription="A draft", image=image)]


def portrait(image, _):
    poet = make_poet("Kettle")
    poet.portrait = image
    poet.save_revision().publish()


def essay(image, _):
    shown = {"image": image.pk, "alt_text": "A field", "decorative": False}
    make_essay(block("picture", {"image": shown, "caption": ""}), title="Kettle")


def cited(image, client):
    cite(client, poem := make_poem(witnesses=leaf(image)))
    edit(poem, witnesses=leaf(None))


def scheduled_change(image, _):
    schedule(edit(make_poem(), publish=False, picture=image, picture_description="A field"))


def locked_in_a_scheduled_issue(image, _):
    schedule(make_issue([poem := poem_with(image, live=False)]))
    poem.locked = True
    poem.save(update_fields=["locked"])


USES = {
    "picture": lambda image, _: poem_with(image),
    "dropped by a draft": lambda image, _: edit(poem_with(image), publish=False, picture=None),
    "witness": lambda image, _: make_poem(witnesses=leaf(image)),
    "cover": lambda image, _: publish(make_issue([], "Kettle", cover=image)),
    "portrait": portrait,
    "essay": essay,
    "cited": cited,
    "scheduled": scheduled_change,
    "with an issue": lambda image, _: schedule(make_issue([poem_with(image, live=False)])),
    "locked for now": locked_in_a_scheduled_issue,
}


def replace(client, image):
    """Return whether the file was replaced, and what the editor then reads."""
    before, file = image.file.name, SimpleUploadedFile("other.png", png(20, 20))
    fields = {"title": "Other", "collection": image.collection_id, "file": file}
    reply = client.post(reverse("wagtailimages:edit", args=[image.pk]), fields, follow=True)
    image.refresh_from_db()
    return image.file.name != before, reply.text


@pytest.mark.parametrize("use", USES)
def test_only_a_publisher_replaces_a_picture_that_readers_get(log_in, client, use):
    USES[use](image := make_picture(), client)
    ReferenceIndex.objects.all().delete()
    is_replaced, said = replace(log_in("Editors"), image)
    assert not is_replaced
    assert "“Kettle”, which you may not publish" in said
    assert replace(log_in("Moderators"), image)[0]


def test_a_picture_that_only_drafts_use_is_any_editors(log_in):
    poem_with(image := make_picture(), live=False)
    poem_with(image, title="Down").unpublish()
    edit(make_poem(title="Live"), publish=False, picture=image, picture_description="A field")
    schedule(make_issue([poem_with(make_picture(), title="Other", live=False)]))
    assert replace(log_in("Editors"), image)[0]


def test_the_right_is_needed_for_every_page_that_uses_it(log_in):
    editor, image = log_in("Editors"), make_picture()
    for page in (poem_with(image), poem_with(image, title="Second")):
        assert not replace(editor, image)[0]
        GroupPagePermission.objects.create(
            group=Group.objects.get(name="Editors"), page=page, permission_type="publish"
        )
    assert replace(editor, image)[0]


def test_the_logo_goes_with_the_sites_settings(log_in):
    moderator = log_in("Moderators")
    set_site(logo=(image := make_picture()))
    is_replaced, said = replace(moderator, image)
    assert (is_replaced, "the site’s settings, which you may not" in said) == (False, True)
    moderator.user.user_permissions.add(Permission.objects.get(codename="change_sitesettings"))
    assert replace(moderator, image)[0]


@pytest.mark.parametrize("way", ["edit", "delete", "edit_multiple", "delete_multiple", "bulk"])
@pytest.mark.parametrize("kind", ["image", "document"])
def test_every_way_to_change_one_is_closed(log_in, kind, way):
    poem = poem_with(make_picture(), recording=make_recording(), recording_reader="The poet")
    used = poem.picture if kind == "image" else poem.recording
    app, row = used._meta.app_label, type(used).objects.filter(pk=used.pk, title=used.title)
    if way == "bulk":
        address = reverse("wagtail_bulk_action", args=[app, kind, "delete"]) + "?id=all"
    else:
        address = reverse(f"{app}:{way}", args=[used.pk])
    prefix = f"{kind.replace('document', 'doc')}-{used.pk}-" if "multiple" in way else ""
    fields = {f"{prefix}title": "Other", f"{prefix}collection": used.collection_id}
    reply = log_in("Editors").post(address, fields, follow=True)
    assert row.exists()
    assert "“Kettle”" in (reply.json()["form"] if prefix else reply.text)
    log_in("Moderators").post(address, fields)
    assert not row.exists()
