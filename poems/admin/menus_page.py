"""The page on which an editor reads a poem's menus and has the last word on them."""

from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from wagtail.admin import messages

from poems.actions import steer
from poems.admin.access import editable_poem, is_locked, may_publish, may_show_again
from poems.admin.base import AdminPage
from poems.admin.menu_decisions import Decision
from poems.admin.scoring_panel import STATUS_MEDIA, version_of
from poems.admin.state import ScoringState, scoring_state
from poems.models import PoemPage, ProofLink
from poems.models.steering import offsets
from poems.rendering.verse import verse_line
from poems.rendering.wording import origin_of
from poems.serving.in_use import results_in_use
from poems.serving.poem import ServedPoem
from scoring.document import Menu, Option, all_menus
from scoring.masks import Mask, veto_of

_POOLS = {"prefix": "by reading on", "fill-in": "by filling the gap", "prefix+fill-in": "both ways"}


@dataclass(frozen=True)
class Stretch:
    """A stretch of the poem's text: a word that can be steered, or what lies between such words."""

    text: str
    start: int | None = None
    state: str = ""


class MenusView(AdminPage):
    template_name = "poems/admin/menus.html"
    page_title = "Menus"
    header_icon = "list-ul"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        self.page = editable_poem(request, kwargs["page_id"])
        self.draft = self.page.get_latest_revision_as_object()
        return super().dispatch(request, *args, **kwargs)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        draft, state = self.draft, scoring_state(self.draft, self.page)
        served = ServedPoem(draft, self.request)
        mask = served.mask
        link = ProofLink.objects.filter(page_id=draft.pk).first()
        stretches = _stretches(draft, state, mask)
        return {
            **super().get_context_data(**kwargs),
            "page": self.page,
            "draft": draft,
            "state": state,
            "version": version_of(state),
            "stretches": stretches,
            "unopened": [each.text for each in stretches if each.state == "pinned"]
            if state.proposal
            else [],
            "menus": [_shown(menu, draft.text, mask) for menu in state.menus],
            "earlier": [
                {
                    "fingerprint": each.fingerprint,
                    "use": use,
                    "awaits_approval": not served.approvals.releases(draft, each.pk),
                    "menus": [
                        _shown(menu, each.document["text"], mask)
                        for menu in all_menus(each.document)
                    ],
                }
                for each, use in results_in_use(self.page).items()
                if each != state.proposal
            ],
            "vetoes": sorted(mask.vetoes),
            "budgets": PoemPage.Budget.choices,
            "locked": is_locked(self.request, self.page),
            "may_publish": may_publish(self.request, self.page),
            "may_show_again": may_show_again(self.request, self.page),
            "proof": link and self.request.build_absolute_uri(link.get_absolute_url()),
            "media": STATUS_MEDIA,
        }

    def post(self, request: HttpRequest, page_id: int) -> HttpResponse:
        try:
            messages.success(
                request,
                Decision(request, self.page, self.draft).take(request.POST.get("action", "")),
            )
        except ValidationError as error:
            messages.error(request, " ".join(error.messages))
        return redirect("poems_admin:menus", page_id)


def _stretches(draft: PoemPage, state: ScoringState, mask: Mask) -> list[Stretch]:
    text, opened = draft.text, {menu["start"] for menu in state.menus}
    pins, closed = offsets(draft.steering.get("pins", []), text), mask.closed_in(text)
    stretches, at = [], 0
    for word in steer.steerable_words(draft):
        marks = {
            "pinned": word.start in pins,
            "open": word.start in opened and word.start not in closed,
            "closed": word.start in closed,
        }
        stretches += [
            Stretch(text[at : word.start]),
            Stretch(word.text, word.start, " ".join(name for name in marks if marks[name])),
        ]
        at = word.end
    return [*stretches, Stretch(text[at:])]


def _shown(menu: Menu, text: str, mask: Mask) -> dict[str, Any]:
    is_closed = menu["start"] in mask.closed_in(text)

    def row(option: Option) -> dict[str, Any]:
        return {
            "text": option["text"],
            "origin": origin_of(option),
            "is_proposal": "pools" in option,
            "found_by": _POOLS.get("+".join(option.get("pools", []))),
            "veto": veto_of(menu, option),
            "hidden": mask.hides(menu, option) or (is_closed and option is not menu["options"][0]),
        }

    return {
        "word": text[menu["start"] : menu["end"]],
        "line": verse_line(text, menu["start"]),
        "pinned": "pinned" in menu,
        "closed": is_closed,
        "options": list(map(row, menu["options"])),
        "runners_up": list(map(row, menu.get("runners_up", []))),
    }
