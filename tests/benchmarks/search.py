"""What a search costs among 100 poems and among 10,000, and what the index costs to make.

Each poem is 16 lines of 7 words, drawn at their frequencies in English. Set
REMIXCMS_TEST_DATABASE_URL to measure PostgreSQL.
"""

import os
import random
import time
import uuid
from collections import defaultdict
from itertools import accumulate
from statistics import median

import django
from wordfreq import top_n_list, word_frequency

SIZES = (100, 10_000)
ROUNDS = 21
PLANTED = "to be or not to be\nthe quillwort by the weir\n竹窗听夜雨"
QUERIES = {
    "a word that no poem has": "zzyzx",
    "a rare word, in one poem": "quillwort",
    "a word in one poem of a hundred": "orchard",
    "a common word": "time",
    "the commonest word": "the",
    "two common words": "time people",
    "a line of stop words": "to be or not to be",
    "a half line": "the quillwort by the weir",
    "ten common words, in no order": "a to in of and the that is for i",
    "a Chinese line": "窗听夜雨",
}


def add_poems(model, count):
    from django.db import transaction
    from wagtail.models import Page

    from poems.models import Contributor, PoemPage

    words = top_n_list("en", 20_000)
    weights = list(accumulate(word_frequency(word, "en") for word in words))
    draw, parent, (poet,) = random.Random(count), model.get_parent(), model.people

    def line(length):
        return " ".join(draw.choices(words, cum_weights=weights, k=length))

    fields = {each.attname: getattr(model, each.attname) for each in PoemPage._meta.concrete_fields}
    with transaction.atomic():
        for number in range(PoemPage.objects.count(), count):
            slug, lines = f"poem-{number}", [line(7) for _ in range(16)]
            own = {
                "id": None, "page_ptr_id": None, "slug": slug, "title": line(3),
                "path": Page._get_path(parent.path, parent.depth + 1, number + 1),
                "url_path": f"{parent.url_path}{slug}/", "translation_key": uuid.uuid4(),
                "published_text": "\n".join([*lines, "orchard"] if number % 100 == 50 else lines),
                "latest_revision_id": None, "live_revision_id": None,
            }  # fmt: skip
            page = PoemPage(**fields | own)
            # Raw saves, as of a fixture, set off no signal's work.
            row = Page(**{each.attname: getattr(page, each.attname) for each in Page._meta.fields})
            row.save_base(raw=True, force_insert=True)
            page.pk = page.id = row.pk
            page.save_base(raw=True, force_insert=True)
            Contributor.objects.bulk_create([Contributor(poem=page, person=poet)])


def survey(connection, databases):
    """For each query and size, the poems found and the milliseconds. The sizes take turns."""
    from django.test import Client

    client, times, counts = Client(HTTP_HOST="localhost"), defaultdict(list), {}
    for _ in range(ROUNDS):
        for size, database in zip(SIZES, databases, strict=True):
            connection.close()
            connection.settings_dict["NAME"] = database
            client.get("/search/?q=kettle")  # It opens the database.
            for name, query in QUERIES.items():
                started = time.perf_counter()
                reply = client.get("/search/", {"q": query})
                times[name, size].append(1000 * (time.perf_counter() - started))
                counts[name, size] = reply.context_data["batch"].paginator.count
    for name in QUERIES:
        (few, small), (many, large) = ((counts[name, n], median(times[name, n])) for n in SIZES)
        print(
            f"{name}: {few} and {many} poems, {small:.0f} and {large:.0f} ms, ratio {large / small:.2f}"
        )


def megabytes(connection):
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        else:
            cursor.execute("SELECT pg_database_size(current_database())")
        return cursor.fetchone()[0] / 1e6


def grow(connection, model, size):
    from poems.actions.complete_index import complete_index

    add_poems(model, size)
    before, started, used = megabytes(connection), time.perf_counter(), time.process_time()
    complete_index(lambda _: None)
    print(
        f"Indexing up to {size:,} poems on {connection.vendor}: {time.perf_counter() - started:.0f} s,"
        f" {time.process_time() - used:.0f} s of this process's CPU,"
        f" {megabytes(connection) - before:.0f} MB"
    )
    if connection.vendor == "postgresql":  # As its autovacuum soon would.
        connection.cursor().execute("VACUUM ANALYZE")
    connection.close()


def main():
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.db import connection

    from tests.pages import make_poem, make_site

    creation, own = connection.creation, connection.settings_dict["NAME"]
    large = creation.create_test_db(verbosity=0, autoclobber=True, serialize=False)
    make_site()
    model = make_poem(PLANTED, poet="A language model", remix_enabled=False)
    grow(connection, model, SIZES[0])
    creation.clone_test_db("small", verbosity=0, autoclobber=True)
    small = creation.get_test_db_clone_settings("small")["NAME"]
    grow(connection, model, SIZES[1])
    survey(connection, (small, large))
    creation.destroy_test_db(verbosity=0, suffix="small")
    creation.destroy_test_db(own, verbosity=0)


if __name__ == "__main__":
    main()
