import re
import shutil
import socket
import sqlite3
from contextlib import closing

import pytest
from django.contrib.auth.models import User
from django.core.exceptions import ImproperlyConfigured
from django.template.loader import render_to_string
from wagtail.admin.mail import send_notification

from poems.models import AboutPage
from remixcms.first_run import record_address
from remixcms.mail_settings import mail_settings
from tests.pages import make_poem
from tests.processes import Installation


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.fixture
def theme(settings):
    yield settings.REMIXCMS_THEME
    shutil.rmtree(settings.REMIXCMS_THEME)


def test_a_theme_goes_before_the_product_and_needs_no_restart(site, client, theme):
    page = make_poem()
    assert "theme.css" not in client.get(page.url).text
    for styles in ("h1 {}", "h1 { color: teal }"):
        write(theme / "static/theme.css", styles)
        reply = client.get("/static/theme.css")
        assert (reply.getvalue().decode(), int(reply["Content-Length"])) == (styles, len(styles))
    for path in (page.url, f"{page.url}embed/", "/", "/nowhere/"):
        assert re.findall(r'stylesheet" href="(.*?)"', client.get(path).text)[-1].endswith(
            "/theme.css"
        )
    assert "theme.css" in render_to_string("500.html")

    write(theme / "static/poems/verse.css", "ours")
    assert client.get("/static/poems/verse.css").getvalue() == b"ours"
    assert b"--paper" in client.get("/static/poems/site.css").getvalue()
    for line in ("Open until May", "Closed"):
        block = f"{{% block masthead %}}{line}{{{{ block.super }}}}{{% endblock %}}"
        write(theme / "templates/base.html", '{% extends "base.html" %}' + block)
        assert f'{line}<header class="masthead">' in client.get("/").text
    for path in ("/static/../templates/base.html", "/static/poems/", "/static/%00"):
        assert client.get(path, follow=True).status_code == 404


def test_a_backup_holds_the_theme_and_the_media(installation, tmp_path):
    files = ["theme/static/theme.css", "theme/templates/poems/é.html", "media/documents/a.mp3"]
    for name in files:
        write(installation.home / name, name)
    assert installation.run("backup", tmp_path / "site.zip").returncode == 0
    # A migrated database that holds no site takes a backup, and saves the time of migrating.
    (other := tmp_path / "other").mkdir()
    with (
        closing(sqlite3.connect(installation.home / "db.sqlite3")) as source,
        closing(sqlite3.connect(other / "db.sqlite3")) as target,
    ):
        source.backup(target)
    assert Installation(other).run("restore", tmp_path / "site.zip").returncode == 0
    assert [(other / name).read_text() for name in files] == files


def test_mail_has_its_sender_and_links_to_the_port_in_use(site, client, settings, mailoutbox):
    settings.WAGTAILADMIN_BASE_URL = ""  # So that the fixture puts it back.
    sender = mail_settings("consolemail://", "Salt, Ash <ed@example.org>", "10")
    settings.DEFAULT_FROM_EMAIL = sender["DEFAULT_FROM_EMAIL"]
    record_address("http://127.0.0.1:8123", public=False)
    editor = User.objects.create_superuser("editor", "editor@example.org", "a password")
    client.post("/admin/password_reset/", {"email": editor.email})
    send_notification(
        [editor], "updated_comments", {"page": AboutPage.objects.get(), "editor": editor}
    )
    assert [each.from_email for each in mailoutbox] == ['"Salt, Ash" <ed@example.org>'] * 2
    assert all("http://127.0.0.1:8123/admin/" in each.body for each in mailoutbox)


RESET = """
from django.contrib.auth.models import User
from django.test import Client
User.objects.create_superuser("editor", "editor@example.org", "a password")
client = Client(HTTP_HOST="localhost")
print(client.post("/admin/password_reset/", {"email": "editor@example.org"}).status_code)
"""


def test_a_public_site_with_no_mail_server_logs_no_link_that_resets_a_password(installation):
    installation.environment["REMIXCMS_URL"] = "http://poems.example.org"
    result = installation.run("shell", "-v0", "-c", RESET)
    assert (result.stdout, "confirm" in result.stderr) == ("404\n", False)


def test_a_silent_mail_server_is_given_up_on_and_named(site, settings, caplog):
    editors = [User.objects.create_user(name, f"{name}@example.org") for name in "ab"]
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"smtp://127.0.0.1:{silent.getsockname()[1]}"
        for name, value in mail_settings(url, "ed@example.org", "1").items():
            setattr(settings, name, value)
        context = {"page": AboutPage.objects.get(), "editor": editors[0]}
        send_notification(editors, "updated_comments", context)
    [said] = caplog.messages
    assert re.fullmatch(r"No mail was sent: 127.0.0.1:\d+ cannot be used \(.*timed out\)\.", said)


@pytest.mark.parametrize(
    ("url", "sender", "timeout", "said"),
    [
        ("mail.example.org:587", "a@b", "10", "EMAIL_URL.*starts with none"),
        ("smtp://u:secret@", "a@b", "10", "EMAIL_URL.*no host"),
        ("smtp://u:secret@host:port", "a@b", "10", "EMAIL_URL.*port cannot be read"),
        ("smtp://u:secret", "a@b", "10", "EMAIL_URL.*port cannot be read"),
        ("smtp://u:25/secret@host", "a@b", "10", "EMAIL_URL.*%2F"),
        ("consolemail://", "The Lantern", "10", "EMAIL_FROM"),
        ("consolemail://", "a@b", "soon", "EMAIL_TIMEOUT"),
    ],
)
def test_a_bad_mail_setting_is_named_without_its_password(url, sender, timeout, said):
    with pytest.raises(ImproperlyConfigured, match=said) as error:
        mail_settings(url, sender, timeout)
    assert "secret" not in str(error.value)


@pytest.mark.parametrize(
    ("url", "port", "secured"),
    [
        ("smtp+tls://me@example.org:a%2Fb@host", 587, "EMAIL_USE_TLS"),
        ("smtps://me%40example.org:a%2Fb@host:465", 465, "EMAIL_USE_SSL"),
    ],
)
def test_a_mail_server_as_people_write_it(url, port, secured):
    found = mail_settings(url, "a@b", "10")
    assert (found["EMAIL_HOST_USER"], found["EMAIL_HOST_PASSWORD"]) == ("me@example.org", "a/b")
    assert found["EMAIL_PORT"] == port
    assert [name for name in found if found[name] is True] == [secured]
