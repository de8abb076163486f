"""Whatever editors do to a poem, in any order, no public route shows what must stay hidden.

The test keeps its own account of what was refused, vetoed, closed and approved. Each proposal is
an invented word that names its result, so that finding one in a reply says where it came from.
"""

import random
import re
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from wagtail.models import Revision

from poems.models import CitedVersion, Job, PoemPage, ProofLink, ReaderSelection, SiteSettings
from scoring.document import word_menus
from tests.pages import cite, give_table, give_words_so_far, make_collection, make_poem
from tests.poems.admin.test_admin import form_for
from tests.poems.admin.test_steering import act

TEXTS = ["Cold rain falls", "Cold rain falls again"]
ROUTES = ["", "remix/", "embed/", "download/", "variorum/", "tei/", "export/?format=csv"]
ROUTES += ["remix/?partial=1", "variorum/?offered=word-menus&layer=word-menus"]
PROPOSAL = re.compile(r"zq(\d+)(rain|falls)[ab]")
STEPS = 30


class Magazine:
    def __init__(self, seed, editor, moderator):
        self.random, self.editor, self.moderator = random.Random(seed), editor, moderator
        self.reader = Client()
        self.collection = make_collection("Issue", [make_poem(TEXTS[0], budget="quick")])
        self.results = []
        self.is_refused = self.holds = False
        self.vetoed, self.closed, self.approved, self.seen = set(), set(), set(), set()
        self.score(PoemPage.objects.get())

    def someone(self):
        return self.random.choice([self.editor, self.moderator])

    def post(self, client, page, view="edit", args=(), **fields):
        """From a form that was opened before any refusal."""
        form = form_for(page, self.random.choice(TEXTS)) | {"consent_shown": "unrecorded"}
        client.post(reverse(f"wagtailadmin_pages:{view}", args=[page.pk, *args]), form | fields)

    def save(self, page):
        self.post(self.someone(), page)

    def publish(self, page):
        self.post(self.moderator, page, **{"action-publish": "1"})

    def schedule(self, page):
        self.post(self.moderator, page, go_live_at="2999-01-01 12:00", **{"action-publish": "1"})

    def let_time_pass(self, page):
        past = timezone.now() - timedelta(minutes=1)
        for revision in Revision.objects.exclude(approved_go_live_at=None):
            revision.approved_go_live_at, revision.content["go_live_at"] = past, None
            revision.save()
        call_command("publish_scheduled", verbosity=0)

    def revert(self, page):
        older = self.random.choice(list(page.revisions.order_by("id")))
        if self.random.random() < 0.5:
            older.content["slug"] = page.slug  # A copy's history has its original's.
            older.publish()
        else:
            self.post(self.moderator, page, "revisions_revert", [older.pk], **{"action-publish": 1})

    def copy(self, page):
        page.copy(update_attrs={"slug": f"copy-{PoemPage.objects.count()}"})

    def alias(self, page):
        page.create_alias(update_slug=f"alias-{PoemPage.objects.count()}")

    def convert_alias(self, page):
        for alias in page.aliases.all():
            self.moderator.post(reverse("wagtailadmin_pages:convert_alias", args=[alias.pk]))

    def refuse(self, page):
        if page.get_lock() or self.random.random() < 0.3:
            act(self.someone(), page, "refuse")
        else:
            self.post(self.someone(), page, consent="refused")
        self.is_refused = True

    def try_to_lift(self, page):
        self.post(self.editor, page, consent="given", consent_shown="refused")

    def lift(self, page):
        for each in PoemPage.objects.filter(alias_of=None, consent="refused"):
            each.revisions.update(approved_go_live_at=None)
            self.post(self.moderator, each, consent="given", consent_shown="refused")
        self.is_refused = False

    def veto(self, page):
        if result := page.current_proposal:
            word = self.random.choice(["rain", "falls"])
            option = f"zq{self.results.index(result)}{word}a"
            act(self.someone(), page, "veto", word=word, option=option)
            self.vetoed.add(option)

    def close(self, page):
        act(self.someone(), page, "close", start=TEXTS[0].index("falls"))
        self.closed.add("falls")

    def hold(self, page):
        site = SiteSettings.load()
        site.hold_for_approval = self.holds = not self.holds
        site.save()

    def approve(self, page):
        result = self.random.choice(self.results)
        act(self.editor, page, "approve", table=result.fingerprint)
        if "are approved." in act(self.moderator, page, "approve", table=result.fingerprint).text:
            self.approved.add((page.pk, self.results.index(result)))

    def score(self, page):
        version = self.random.choice([page, page.get_latest_revision_as_object()])
        if version.scoring_request:
            n = len(self.results)
            in_table, outside = self.random.sample(["rain", "falls"], 2)
            table, words = ({w: [f"zq{n}{w}{end}" for end in "ab"]} for w in (in_table, outside))
            self.results.append(give_table(version, table, words=words))

    def begin_scoring(self, page):
        if page.scoring_request:  # No result has this number, so these words are never approved.
            give_words_so_far(page, {"rain": ["zq999raina"], "falls": ["zq999fallsa"]})

    def save_remix(self, page):
        document = self.reader.get(f"{page.url}remix/").json()
        if "table" in document:
            words = [f"{m['start']}:{m['options'][2]['text']}" for m in word_menus(document)]
            sent = {"checksum": document["checksum"], "words": words[0]}
            self.reader.post(f"{page.url}save/", sent)

    def check(self, history):
        assert not (self.is_refused and Job.objects.exists()), history
        page = self.random.choice(list(PoemPage.objects.order_by("id")))
        cite(self.reader, page)
        kept = [*ReaderSelection.objects.filter(page=page), *CitedVersion.objects.filter(page=page)]
        addresses = [page.url + route for route in ROUTES]
        addresses += [each.get_absolute_url() + end for each in kept[-3:] for end in ("", "tei/")]
        if self.collection.entries.filter(piece=page).exists():
            addresses.append(f"{self.collection.url}tei/")
        proof = ProofLink.objects.get_or_create(page_id=page.editorial_id)[0].get_absolute_url()
        for address in [*addresses, proof]:
            response = self.reader.get(address)
            assert response.status_code in (200, 400, 404), (address, history)
            for found in PROPOSAL.finditer(response.text):
                is_approved = (page.editorial_id, int(found[1])) in self.approved
                assert not self.is_refused, (address, history)
                assert found[0] not in self.vetoed, (address, history)
                assert found[2] not in self.closed, (address, history)
                assert is_approved or not self.holds or address == proof, (address, history)
                self.seen.add(address)


VERBS = """save publish schedule let_time_pass revert copy alias convert_alias refuse try_to_lift
    lift veto close hold approve approve score score begin_scoring
    save_remix save_remix""".split()


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(seed, marks=pytest.mark.only_on(vendor))
        for seed, vendor in enumerate(2 * ["sqlite", "postgresql"])
    ],
)
def test_no_order_of_events_shows_what_is_refused_vetoed_or_unapproved(log_in, monkeypatch, seed):
    monkeypatch.setattr("poems.rendering.exports.EXPORTS_A_MINUTE", 10**6)
    magazine, history = Magazine(seed, log_in("Editors"), log_in("Moderators")), []
    magazine.check(history)
    for verb in magazine.random.sample(2 * VERBS, STEPS):
        page = magazine.random.choice(list(PoemPage.objects.filter(alias_of=None).order_by("id")))
        history.append((verb, page.slug))
        getattr(magazine, verb)(page)
        magazine.check(history)
    assert len(magazine.seen) > len(ROUTES)
