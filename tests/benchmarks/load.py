"""A large site under load, through `serve` on loopback: queries, times, throughput and saves.

The poems are copies of one real page's rows, each with its own text and an invented table.
"""

import gzip
import http.client
import json
import os
import re
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from statistics import median
from threading import Barrier
from urllib.parse import urlencode, urlsplit

import django

from tests import corpus
from tests.benchmarks.page import MENUS
from tests.processes import Installation, wait_for

SIZES = (100, 10_000)
REMIXES_A_POEM = 10
ROUNDS = 5
SECONDS = 2


def add_poems(model, count):
    """The first hundred poems have 3,125 scores each. The rest have 25, to save disk space."""
    from django.db import transaction
    from wagtail.models import Page
    from wagtail.signal_handlers import disable_reference_index_auto_update

    from poems.actions.complete_index import complete_index
    from poems.models import (
        CollectionEntry,
        CollectionPage,
        Contributor,
        ModelProposal,
        PoemPage,
        ReaderSelection,
    )
    from tests.pages import give_table

    collection, snapshot = CollectionPage.objects.get(), model.reader_selections.first().snapshot
    parent, person = model.get_parent(), model.contributors.get().person
    fields = {
        field.attname: getattr(model, field.attname) for field in PoemPage._meta.concrete_fields
    }
    with disable_reference_index_auto_update(), transaction.atomic():
        for number in range(PoemPage.objects.count(), count):
            slug = f"poem-{number}"
            own = {
                "id": None, "page_ptr_id": None, "slug": slug, "title": slug, "draft_title": slug,
                "path": Page._get_path(parent.path, parent.depth + 1, number + 1),
                "url_path": f"{parent.url_path}{slug}/", "translation_key": uuid.uuid4(),
                "published_text": f"{model.published_text}\n{number}",
                "latest_revision_id": None, "live_revision_id": None,
            }  # fmt: skip
            (page := PoemPage(**fields | own)).save_base(raw=False)
            give_table(page, MENUS if number < SIZES[0] else dict(list(MENUS.items())[:2]))
            Contributor.objects.bulk_create([Contributor(poem=page, person=person)])
            CollectionEntry.objects.bulk_create(
                [CollectionEntry(collection=collection, piece=page, sort_order=number)]
            )
            proposal = ModelProposal.objects.only("id").first()
            choices = [1] * (5 if number < SIZES[0] else 2)
            ReaderSelection.objects.bulk_create(
                ReaderSelection(page=page, proposal=proposal, snapshot=snapshot, choices=choices)
                for _ in range(REMIXES_A_POEM)
            )
        Page.objects.filter(pk=parent.pk).update(numchild=count)
    complete_index(print)


def survey(model, admin):
    """Each page's queries and median milliseconds, in this process, with nothing cached."""
    from django.core.cache import caches
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    addresses = {
        "poem": "/poems/poem-50/",
        "collection": "/collections/all/",
        "scoring report": "/admin/poems/reports/scoring/",
        "choices report": "/admin/poems/reports/choices/",
        "admin listing": f"/admin/pages/{model.get_parent().pk}/",
    }
    found = {}
    for name, address in addresses.items():
        times = []
        for _ in range(101 if name == "poem" else 5):
            caches["pages"].clear()
            with CaptureQueriesContext(connection) as queries:
                started = time.perf_counter()
                assert admin.get(address).status_code == 200
                times.append(1000 * (time.perf_counter() - started))
        found[name] = len(queries), median(times)
    return found


def fetch(link, path, body=None, headers=None):
    link.request(
        "POST" if body else "GET", path, body, {"Accept-Encoding": "gzip", **(headers or {})}
    )
    reply = link.getresponse()
    content = reply.read()
    return reply, gzip.decompress(content) if reply.getheader("Content-Encoding") else content


def rate(host, path):
    def ask(_):
        link, count, end = http.client.HTTPConnection(host), 0, time.monotonic() + SECONDS
        while time.monotonic() < end:
            assert fetch(link, path)[0].status == 200
            count += 1
        return count

    with ThreadPoolExecutor(4) as pool:
        return sum(pool.map(ask, range(4))) / SECONDS


def save_at_once(host, path, forms):
    start = Barrier(50)

    def save(number):
        link = http.client.HTTPConnection(host)
        reply, content = fetch(link, f"{path}save/")
        headers = {
            "Cookie": re.search(r"csrftoken=\w+", reply.getheader("Set-Cookie"))[0],
            "X-CSRFToken": json.loads(content)["csrf_token"],
            "Content-Type": "application/x-www-form-urlencoded",
        }
        start.wait()
        started = time.perf_counter()
        reply, content = fetch(link, f"{path}save/", urlencode(forms[number]), headers)
        took = time.perf_counter() - started
        return reply.status == 201 and fetch(link, json.loads(content)["url"])[
            0
        ].status == 200, took

    with ThreadPoolExecutor(50) as pool:
        return list(pool.map(save, range(50)))


def main():
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.conf import settings
    from django.contrib.auth.models import User
    from django.test import Client

    from poems.actions.set_up_site import set_up_site
    from poems.models import ReaderSelection
    from tests.pages import give_table, make_collection, make_poem, remix_form, save_remix

    set_up_site(print)
    model = make_poem(
        corpus.samples()["the-orchard-keeper"], "The Orchard Keeper", poet="A language model"
    )
    give_table(model, MENUS)
    for number in range(REMIXES_A_POEM):
        save_remix(model, f"1.{number // 5}.{number % 5}.0.0")
    make_collection("All", [model])
    (admin := Client(HTTP_HOST="localhost")).force_login(User.objects.create_superuser("admin"))
    surveys = []
    for size in SIZES:
        add_poems(model, size)
        surveys.append(survey(model, admin))
    print(
        f"{SIZES[0]:,} poems against {SIZES[1]:,}, with {ReaderSelection.objects.count():,} saved remixes"
    )
    for name, (few, small) in surveys[0].items():
        many, large = surveys[1][name]
        print(
            f"  {name}: {few} and {many} queries, {small:.0f} and {large:.0f} ms, ratio {large / small:.2f}"
        )

    installation = Installation(settings.REMIXCMS_HOME).using(corpus.SMALL_MODEL)
    with installation.serve() as server:
        host = urlsplit(server.address).netloc
        time.sleep(10)  # The worker is starting.
        rounds = [
            [rate(host, path) for path in ("/about/", "/poems/poem-50/")] for _ in range(ROUNDS)
        ]
        bare, poem = map(median, zip(*rounds, strict=True))
        print(
            f"Requests a second: a bare page {bare:.0f}, a poem {poem:.0f}, ratio {poem / bare:.2f}"
        )
        job = make_poem(corpus.samples()["low-water"], "Being scored").jobs
        wait_for(lambda: job.get().stage != "stall-map", "scoring to be under way")
        before = ReaderSelection.objects.count()
        forms = [remix_form(model, f"{n % 5}.{n // 5 % 5}.{n // 25}.1.0") for n in range(50)]
        saved, seconds = zip(*save_at_once(host, model.url, forms), strict=True)
        assert job.get().is_active
        stored = ReaderSelection.objects.count() - before
        print(
            f"Fifty saves during scoring: {sum(saved)} succeeded, {stored} stored, slowest {max(seconds):.1f} s"
        )


if __name__ == "__main__":
    main()
