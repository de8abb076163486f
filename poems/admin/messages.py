"""What several pages of the admin tell an editor."""

from datetime import datetime

from django.template.defaultfilters import date, pluralize
from django.utils.text import get_text_list
from django.utils.timezone import localtime

from poems.models import PoemPage
from poems.models.consent import Consent
from poems.models.copies import with_copies


def moment(when: datetime) -> str:
    return date(localtime(when), r"j F Y \a\t H:i T")


def refusal_recorded(page: PoemPage) -> str:
    said = "The refusal holds from now on: no model sees the poem, and its proposals are hidden."
    copies = _refused_copies(page)
    return f"{said} It also covers {copies}." if copies else said


def refusal_lifted(page: PoemPage) -> str:
    said = "The refusal is lifted, for the published poem too."
    copies = _refused_copies(page)
    return f"{said} It still holds for {copies}." if copies else said


def _refused_copies(page: PoemPage) -> str:
    copies = [each for each in with_copies(page) if each.pk != page.pk]
    titles = [
        f"“{each.draft_title}” ({each.slug})" for each in copies if each.consent == Consent.REFUSED
    ]
    return (
        f"its cop{pluralize(titles, 'y,ies')} {get_text_list([*titles], 'and')}" if titles else ""
    )
