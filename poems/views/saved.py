"""A saved remix's permanent page."""

from dataclasses import dataclass

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse

from poems.models import ReaderSelection
from poems.serving import public_document, remix_of
from poems.typesetting import Mark, typeset, verse_line
from poems.wording import ORIGINS
from scoring.document import all_menus
from scoring.markup import parse
from scoring.selection import format_choices


@dataclass(frozen=True)
class Substitution:
    line: int
    original: str
    text: str
    origin: str


def saved_remix(request: HttpRequest, token: str) -> HttpResponse:
    """Its address is not under the poem's, so that it outlasts a change of slug."""
    selections = ReaderSelection.objects.select_related("page", "proposal", "snapshot")
    selection = get_object_or_404(selections, token=token)
    page = selection.page
    allowed = all(rule.accept_request(request) for rule in page.get_view_restrictions())
    if not (page.live and page.remix_enabled and allowed):
        raise Http404("The poem is not open to readers.")

    document = public_document(selection.proposal)
    marks, substitutions = [], []
    for menu, choice in zip(all_menus(document), selection.choices, strict=True):
        if choice:
            start, end, option = menu["start"], menu["end"], menu["options"][choice]
            marks.append(Mark(start, end, option["text"]))
            origin = " and ".join(ORIGINS[each] for each in option["origins"])
            line = verse_line(document["text"], start)
            substitutions.append(
                Substitution(line, document["text"][start:end], option["text"], origin)
            )
    current = remix_of(page).document
    fragment = f"#remix={document['table']}-{format_choices(selection.choices)}"
    context = {
        "poem": page,
        "selection": selection,
        "snapshot": selection.snapshot,
        "verse": typeset(parse(selection.snapshot.published_text), marks),
        "substitutions": substitutions,
        "recipe": document["recipe"],
        "from_earlier_text": document["checksum"] != page.checksum,
        "address": request.build_absolute_uri(page.get_url(request)),
        "fragment": fragment if current and current["table"] == document["table"] else "",
    }
    headers = {"X-Robots-Tag": "noindex"}
    return TemplateResponse(request, "poems/saved_remix.html", context, headers=headers)
