"""Pages and invented tables for tests that need no model."""

import random
import re
from math import prod

from django.conf import settings
from django.utils import timezone
from wagtail.models import Collection, Locale, Page

from poems.actions.save_selection import save_selection
from poems.actions.set_up_site import create_pages, publish_under, section
from poems.models import (
    CollectionEntry,
    CollectionIndexPage,
    CollectionPage,
    Contributor,
    HomePage,
    Job,
    PoemIndexPage,
    PoemPage,
    PoetIndexPage,
    PoetPage,
    SiteSettings,
)
from poems.serving.poem import ServedPoem
from poems.worker.results import store_proposal
from scoring.document import numbered_menus
from scoring.selection import published_choice

TEXT = (
    "    The kettle cools beside the door,\nand *rain* is walking down the hill.\n\nNobody calls."
)
MENUS = {
    "cools": ["sings", "waits"],
    "rain": ["snow", "night", "smoke"],
    "calls": ["comes", "knocks"],
}
WORDS = {"kettle": ["oven", "lamp"], "door": ["floor", "gate"], "hill": ["street", "stairs"]}
RECIPE = {
    "model": "invented/model",
    "revision": "0123456789abcdef",
    "frame": "Write a poem.\n",
    "end_marker": "<end>",
    "dtype": "float32",
    "composed": False,
    "passage_tokens": 400,
    "context_tokens": 200,
}


def make_site():
    if not Page.objects.exists():  # A transactional test's flush takes Wagtail's own first rows.
        Locale.objects.create(language_code=settings.LANGUAGE_CODE)
        Page.add_root(title="Root", slug="root")
        Collection.add_root(name="Root")
    create_pages()
    return HomePage.objects.get()


def make_poet(name="A language model"):
    found = PoetPage.objects.filter(title=name).first()
    return found or publish_under(section(PoetIndexPage), PoetPage(title=name))


def make_poem(text=TEXT, title="Kettle", poet=None, live=True, **fields):
    page = PoemPage(title=title, published_text=text, live=False, **fields)
    if poet:
        page.contributors = [Contributor(person=make_poet(poet))]
    section(PoemIndexPage).add_child(instance=page)
    revision = page.save_revision()
    if live:
        revision.publish()
    return PoemPage.objects.get(pk=page.pk)


def make_collection(title, poems):
    entries = [CollectionEntry(piece=poem, sort_order=order) for order, poem in enumerate(poems)]
    return publish_under(section(CollectionIndexPage), CollectionPage(title=title, entries=entries))


def feature(home, page):
    home.sections = [{"type": "featured_poem", "value": {"heading": "Ours", "poem": page.pk}}]
    home.save_revision().publish()


def edit(page, publish=True, **fields):
    """Save a change as the admin does, and return the page as its row then stands."""
    draft = PoemPage.objects.get(pk=page.pk).get_latest_revision_as_object()
    for name, value in fields.items():
        setattr(draft, name, value)
    revision = draft.save_revision()
    if publish:
        revision.publish()
    return PoemPage.objects.get(pk=page.pk)


def cite(client, page):
    """Press the variorum's button, as a reader would. Return the lasting address, if there is one."""
    found = re.search(r'action="(/v/[^"]+)"', client.get(f"{page.url}variorum/").text)
    return found and client.post(found[1])["Location"].removesuffix("#cite")


def invented_table(text, menus, scores=None, start=0, end=None):
    entries = [
        {
            "start": text.index(word, start),
            "end": text.index(word, start) + len(word),
            "kind": "proposed",
            "options": [{"text": word, "origins": ["published"]}]
            + [{"text": other, "origins": ["model"], "pools": ["prefix"]} for other in others],
        }
        for word, others in menus.items()
    ]
    draw = random.Random(0)
    count = prod(len(entry["options"]) for entry in entries)
    scores = scores or [round(draw.gauss(-200, 1.5), 3) for _ in range(count)]
    return {"start": start, "end": end or len(text), "menus": entries, "scores": scores}


def invented_word_menus(text, words):
    """Each option scores one nat under the one before it."""
    menus = invented_table(text, words, scores=[0])["menus"]
    for menu in menus:
        for at, option in enumerate(menu["options"]):
            option["score"] = -200.0 - at
    return menus


def invented_document(page, passages):
    return {
        "format": 1,
        "text": page.text,
        "checksum": page.checksum,
        "recipe": RECIPE,
        "passages": passages,
    }


def give_words_so_far(page, words, pending=(), first=None):
    """Leave `page`'s job as a worker does that has scored some of its words."""
    table = {"start": 0, "end": len(page.text), "menus": [], "scores": None}
    table |= invented_table(page.text, first) if first else {}
    table["word_menus"] = invented_word_menus(page.text, words)
    table["pending"] = [[at := page.text.index(word), at + len(word)] for word in pending]
    document = {**invented_document(page, [table]), "complete": False}
    Job.objects.filter(request_key=page.scoring_request.key).update(document=document)


def give_table(page, menus=MENUS, scores=None, passages=None, words=None):
    """Store an invented result for `page`, as a worker would a real one."""
    document = invented_document(page, passages or [invented_table(page.text, menus, scores)])
    if words:
        document["passages"][0]["word_menus"] = invented_word_menus(page.text, words)
    Job.objects.filter(request_key=page.scoring_request.key).update(state=Job.State.DONE)
    return store_proposal(page.scoring_request.key, document)


def remix_form(page, figures="", words=()):
    """What a browser sends to save a remix. `figures` has an option for each underlined word."""
    document = ServedPoem(PoemPage.objects.get(pk=page.pk)).remix_so_far.document
    numbered = [
        f"{menu['start']}:{menu['options'][int(figure)]['text']}"
        for menu, figure in zip(numbered_menus(document), figures.split("."), strict=False)
        if figure not in ("", "x") and int(figure) != published_choice(menu)
    ]
    return {"checksum": document["checksum"], "words": "\n".join([*numbered, *words])}


def save_remix(page, figures="", words=()):
    form = remix_form(page, figures, words)
    return save_selection(page, form["checksum"], form["words"].split("\n"))


def run_jobs(runner):
    """Let every draft's pause run out, and work until nothing is left."""
    Job.objects.update(not_before=timezone.now())
    while runner.run_slice():
        pass


def set_site(**fields):
    site = SiteSettings.load()
    for name, value in fields.items():
        setattr(site, name, value)
    site.save()
