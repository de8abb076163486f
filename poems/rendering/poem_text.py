"""A poem's text as its page shows it: alone, or facing its original."""

from collections.abc import Sequence
from itertools import zip_longest

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from poems.models import PoemPage
from poems.models.languages import language_name
from poems.rendering.verse import Mark, direction_of, typeset, typeset_stanzas
from scoring.markup import parse


def poem_text(page: PoemPage, marks: Sequence[Mark] = ()) -> SafeString:
    body, spans, original = page.body, page.authorship_spans, parse(page.original_text)
    if not original.text:
        return typeset(body, marks, spans) if page.published_text else SafeString()
    context = {
        "page": page,
        "original_name": language_name(page.original_language),
        "name": language_name(page.language),
        "original_direction": direction_of(original.text),
        "direction": direction_of(body.text),
        "pairs": zip_longest(typeset_stanzas(original), typeset_stanzas(body, marks, spans)),
    }
    return render_to_string("poems/parts/facing.html", context)
