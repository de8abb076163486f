"""Every route, walked by people who have no right to what is hidden."""

import re
from itertools import product

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import URLResolver, get_resolver
from django.utils.regex_helper import normalize
from wagtail.models import PageViewRestriction

from poems.actions.request_map import request_text_map
from poems.actions.save_selection import save_selection
from poems.actions.share_proof import revoke_proof, share_proof
from poems.classroom.actions.set_exercise import set_exercise
from poems.loom.actions.start_loom import start_from_poem
from poems.models import Annotation, Approval, CitedVersion, ProofLink, SiteSettings, Witness
from poems.serving.poem import ServedPoem
from poems.worker.mapping import map_text
from tests.pages import cite, edit, give_table, make_collection, make_poem, make_poet

OURS = ("poems.", "remixcms.")
# Each is in one hidden thing alone, and no address holds any of them.
SECRETS = "quince|medlar|sloe|damson|bullace|rowan|sorb"
QUERIES = [
    "",
    *(
        f"?format={kind}"
        for kind in ("tei", "text", "latex", "csv", "readings-csv", "readings-json")
    ),
    "?at=0",
    "?export=csv",
]


def our_routes(resolver=None, prefix=""):
    """The regular expression of every address that the project adds to Wagtail's."""
    for each in (resolver or get_resolver()).url_patterns:
        pattern = prefix + each.pattern.regex.pattern.removeprefix("^")
        if isinstance(each, URLResolver):
            yield from our_routes(each, pattern)
        elif each.lookup_str.startswith(OURS):
            yield pattern


def addresses_of(pattern, values):
    """Every way to fill the pattern with `values`, and each side of any `a|b` in it."""
    if either := re.search(r"\((?:\?P<\w+>|\?:)([a-z]+(?:\|[a-z]+)+)\)", pattern):
        sides = (pattern.replace(either[0], side) for side in either[1].split("|"))
        return [address for side in sides for address in addresses_of(side, values)]
    ((template, names),) = normalize(pattern)
    filled = (
        template % dict(zip(names, each, strict=True))
        for each in product(*(values[name] for name in names))
    )
    return [address for address in filled if re.match(pattern, address)]


@pytest.fixture
def hidden(site, tiny):
    """Addresses of everything, once all but one poem's published text has been hidden."""
    owner = User.objects.create_superuser("owner")
    visitor = Client()

    def full(word, slug, **fields):
        page = make_poem(
            f"The {word} falls",
            slug,
            poet="Poet",
            witnesses=[Witness(siglum="A", transcription=f"A {word} falls")],
            annotations=[Annotation(line=1, text=f"On {word}")],
            **fields,
        )
        page.tags.add("fruit")
        page.save()
        list(map_text(page.text, tiny.pair()))
        return page, give_table(page, {"falls": ["drops"]})

    pages, tokens = [], []
    for word, slug in (
        ("quince", "locked"),
        ("medlar", "members"),
        ("sloe", "taken-down"),
        ("apple", "open"),
    ):
        page, table = full(word, slug)
        Approval.objects.create(page=page, proposal=table)
        tokens.append(save_selection(page, table.fingerprint, "1").token)
        assert word in visitor.get(f"{page.url}variorum/").text
        cite(visitor, page)
        pages.append(page)
    locked, members, taken_down, shown = pages
    unapproved = give_table(shown, {"falls": ["damson"]})
    tokens.append(save_selection(shown, unapproved.fingerprint, "1").token)
    cite(visitor, shown)
    pages += [locked.create_alias(update_slug="alias"), full("bullace", "draft", live=False)[0]]
    edit(
        shown,
        publish=False,
        published_text="The rowan falls",
        witnesses=[Witness(siglum="B", transcription="rowan")],
    )
    share_proof(shown, owner)
    tokens += [ProofLink.objects.get().token, *CitedVersion.objects.values_list("token", flat=True)]
    revoke_proof(shown, owner)
    loom = start_from_poem(owner, "sorb", full("sorb", "woven", live=False)[0])
    pasted = request_text_map("The sorb falls", "sorb", owner)
    exercise = set_exercise(ServedPoem(locked), owner, [0])
    pages += [make_collection("All", pages), make_poet("Poet")]
    PageViewRestriction.objects.create(page=locked, restriction_type="password", password="x")
    PageViewRestriction.objects.create(page=members, restriction_type="groups")
    taken_down.unpublish()
    SiteSettings.objects.update(hold_for_approval=True)

    values = {
        "page_id": [each.pk for each in pages],
        "token": tokens,
        "loom_id": [loom.pk],
        "code": [exercise.code],
        "pk": [pasted.pk],
        "image_id": [1],
        "slug": ["fruit"],
        "holder": ["site", 0, locked.pk],
        "width": [80],
        "side": [64],
        "document_id": [1],
        "ending": ["wav"],
        "key": ["0" * 36],
    }
    found = [
        "/",
        "/poems/",
        "/collections/",
        "/poets/",
        "/essays/",
        "/sitemap.xml",
        "/admin/",
        "/search/?q=falls",
    ]
    for pattern in our_routes():
        addresses = addresses_of(pattern, values)
        assert addresses, pattern
        found += [f"/{address}" for address in addresses]
    for page in pages:
        for route in page.get_subpage_urls():
            found += [
                page.url + address
                for address in addresses_of(route.pattern.regex.pattern.removeprefix("^"), {})
            ]
    starts = [{"poem": each.pk} for each in pages] + [{"remix": each} for each in tokens]
    return owner, found, starts


def words_seen(client, addresses, posts=False):
    seen = set()
    for address in addresses:
        is_file = re.search(r"(tei|export|stalls|reports/\w+|stalls/\d+)/$", address)
        replies = [client.get(address + query) for query in (QUERIES if is_file else [""])]
        for reply in replies + ([client.post(address)] if posts else []):
            assert reply.status_code < 500, address
            text = reply.getvalue().decode(errors="replace")  # A sharing card is no text.
            seen |= {(word, address) for word in re.findall(SECRETS, text)}
    return seen


@pytest.mark.only_on("sqlite")
def test_no_route_shows_a_draft_a_private_poem_or_an_unapproved_word(hidden, log_in, monkeypatch):
    monkeypatch.setattr("poems.rendering.exports.EXPORTS_A_MINUTE", 10_000)
    owner, addresses, starts = hidden
    assert words_seen(Client(), addresses, posts=True) == set()
    editor = log_in("No group")
    looms = [editor.post("/admin/looms/new/", start).get("Location") for start in starts]
    addresses += [f"{loom}export/" for loom in looms if loom]
    assert words_seen(editor, addresses, posts=True) == set()
    # The walk would have found each of them, for someone who may see it.
    (client := Client()).force_login(owner)
    own = [each for each in addresses if re.search(r"admin.*(export|menus|stalls/\d+)/$", each)]
    assert {word for word, _ in words_seen(client, own)} == set(SECRETS.split("|"))
