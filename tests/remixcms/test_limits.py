"""Limits on logins and on rates, and what a proxy changes."""

import pytest
from django.contrib.auth.models import User
from django.core import serializers
from django.db import connection
from django.test import RequestFactory
from django.test.utils import CaptureQueriesContext
from wagtail.models import PageViewRestriction

from poems.models import PoemPage, RateCount
from poems.serving import limits
from remixcms.throttle import FOR_ONE_ACCOUNT
from tests.pages import cite, give_table, make_collection, make_poem, save_remix


@pytest.fixture(autouse=True)
def minute(site, monkeypatch):
    now = [30_000_000]
    monkeypatch.setattr("poems.serving.limits._minute", lambda: now[0])
    return now


@pytest.mark.parametrize("address", ["/admin/login/", "/_util/login/"])
def test_wrong_passwords_are_throttled_and_right_ones_are_not(client, minute, address):
    User.objects.create_superuser("editor", password="right")

    def attempt(password, name="editor", **extra):
        return client.post(address, {"username": name, "password": password}, **extra).status_code

    assert {attempt("right") for _ in range(FOR_ONE_ACCOUNT + 2)} == {302}
    assert {attempt("wrong", " Editor" if n % 2 else "editor") for n in range(FOR_ONE_ACCOUNT)} == {
        200
    }
    assert attempt("right") == 429
    assert attempt("right", REMOTE_ADDR="127.0.0.2") == 302
    stored = serializers.serialize("json", RateCount.objects.all())
    assert ("127.0" in stored, "editor" in stored) == (False, False)
    minute[0] += 16
    limits.forget_expired()
    assert not RateCount.objects.exists()
    assert attempt("right") == 302


def test_a_pages_password_is_throttled_too(client):
    page = make_poem()
    rule = PageViewRestriction.objects.create(
        page=page, restriction_type="password", password="right"
    )
    address = f"/_util/authenticate_with_password/{rule.pk}/{page.pk}/"
    codes = [
        client.post(
            address, {"password": "wrong", "return_url": page.url, "username": n}
        ).status_code
        for n in range(FOR_ONE_ACCOUNT + 1)
    ]
    assert codes == [200] * FOR_ONE_ACCOUNT + [429]


@pytest.mark.parametrize(
    ("proxies", "forwarded", "client"),
    [
        (0, "192.0.2.1", "127.0.0.1"),
        (1, "made up, 192.0.2.1", "192.0.2.1"),
        (1, "192.0.2.1:5000", "192.0.2.1"),
        (1, "::ffff:192.0.2.1", "192.0.2.1"),
        (2, "198.51.100.9, 192.0.2.1, 192.0.2.200", "192.0.2.1"),
        (1, "", "127.0.0.1"),
        (1, "[2001:db8::7]:443", str(0x2001_0DB8_0000_0000)),
    ],
)
def test_the_client_is_what_our_own_proxies_saw(settings, proxies, forwarded, client):
    settings.REMIXCMS_PROXIES = proxies
    assert (
        limits.client_of(RequestFactory().get("/", headers={"X-Forwarded-For": forwarded}))
        == client
    )


def test_exports_are_limited_without_writing_to_the_database(client, monkeypatch, minute):
    monkeypatch.setattr("poems.rendering.exports.EXPORTS_A_MINUTE", 2)
    address = f"{make_poem().url}tei/"
    with CaptureQueriesContext(connection) as queries:
        assert [client.get(address).status_code for _ in range(3)] == [200, 200, 429]
    assert {each["sql"].split()[0] for each in queries} == {"SELECT"}
    assert client.get(address, REMOTE_ADDR="127.0.0.2").status_code == 200
    minute[0] += 1
    assert client.get(address).status_code == 200


def test_an_export_is_allowed_then_counted_and_only_then_built(client, monkeypatch):
    page = make_poem()
    give_table(page)
    remix = save_remix(page, "1.0.0").get_absolute_url()
    homes = [page.url, remix, cite(client, page), make_collection("Shelf", [page]).url]
    monkeypatch.setattr("poems.serving.poem.ServedPoem.__init__", lambda *_: pytest.fail("Built"))
    monkeypatch.setattr("poems.rendering.exports.EXPORTS_A_MINUTE", 0)
    assert {client.get(f"{home}tei/").status_code for home in homes} == {429}
    PoemPage.objects.update(allow_downloads=False)
    files = [f"{page.url}download/", *(f"{home}tei/" for home in homes)]
    assert {client.get(address).status_code for address in files} == {404}
