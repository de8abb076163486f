"""A saved remix's permanent page."""

from dataclasses import dataclass

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from wagtail.wagtail_hooks import check_view_restrictions

from poems.models import PoemPage, ReaderSelection
from poems.rendering.verse import Mark, typeset, verse_line
from poems.rendering.wording import disclosure, origin_of
from poems.serving.access import open_selection
from poems.serving.editions import selection_edition
from poems.serving.poem import ServedPoem
from poems.variorum.edition import Edition
from scoring.document import all_menus
from scoring.selection import fragment_of, parse_choices, published_choice, write_choices

WITHDRAWN = "[withdrawn]"


@dataclass(frozen=True)
class Substitution:
    line: int
    original: str
    text: str
    origin: str


def saved_remix(request: HttpRequest, token: str) -> HttpResponse:
    """Its address is not under the poem's, so that it outlasts a change of slug."""
    page = get_object_or_404(PoemPage, live=True, reader_selections__token=token)
    # Wagtail asks for the poem's password or a login, as it would on the poem's own page.
    response: HttpResponse = check_view_restrictions(lambda *_: _page(request, token))(
        page, request, (), {}
    )
    return response


def _page(request: HttpRequest, token: str) -> HttpResponse:
    selection = open_selection(request, token)
    edition = shown_edition(request, selection)
    page, document = selection.page, edition.document
    assert document is not None
    marks, substitutions = [], []
    menus = all_menus(document)
    chosen = dict(zip((menu["start"] for menu in menus), edition.choices or (), strict=True))
    for menu in menus:
        choice = chosen[menu["start"]]
        if choice != published_choice(menu):
            start, end, option = menu["start"], menu["end"], menu["options"][choice]
            marks.append(Mark(start, end, option["text"] or WITHDRAWN))
            origin = origin_of(option)
            if "withdrawn" in option:
                origin += ", withdrawn by the editor"
            line, original = verse_line(document["text"], start), document["text"][start:end]
            substitutions.append(Substitution(line, original, option["text"] or WITHDRAWN, origin))
    current = ServedPoem(page, request).remix_so_far.document
    words = write_choices(document, chosen)
    from_earlier_text = document["checksum"] != page.checksum
    can_go_on = current and not from_earlier_text and parse_choices(current, words) is not None
    context = {
        "poem": page,
        "selection": selection,
        "snapshot": selection.snapshot,
        "verse": typeset(edition.body, marks, edition.about.authorship),
        "authorship": disclosure(document["text"], edition.about.authorship),
        "substitutions": substitutions,
        "recipe": document["recipe"],
        "from_earlier_text": from_earlier_text,
        "address": request.build_absolute_uri(page.get_url(request)),
        "fragment": fragment_of(words) if can_go_on else "",
    }
    headers = {"X-Robots-Tag": "noindex"}
    return TemplateResponse(request, "poems/saved_remix.html", context, headers=headers)


def shown_edition(request: HttpRequest, selection: ReaderSelection) -> Edition:
    if (edition := selection_edition(selection, request)) is None:
        raise Http404("The poem no longer shows the proposals that this remix was made from.")
    return edition
