"""The page on which an editor reads a poem's menus and has the last word on them."""

from dataclasses import dataclass
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from wagtail.admin import messages

from poems.actions import steer
from poems.actions.approve_proposal import approve_proposal
from poems.actions.share_proof import revoke_proof, share_proof
from poems.admin.access import editable_poem, is_locked, may_publish
from poems.admin.base import AdminPage
from poems.admin.scoring_panel import STATUS_MEDIA, version_of
from poems.admin.state import ScoringState, scoring_state
from poems.models import ModelProposal, PoemPage, ProofLink, SiteSettings
from poems.models.steering import offsets
from poems.serving import is_released, mask_of, remix_of
from poems.typesetting import verse_line
from poems.wording import origin_of
from scoring.document import PROPOSED, Menu, Option, all_menus
from scoring.masks import Mask, Veto, veto_of

_POOLS = {"prefix": "by reading on", "fill-in": "by filling the gap", "prefix+fill-in": "both ways"}


@dataclass(frozen=True)
class Piece:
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
        draft, state = self.draft, scoring_state(self.draft)
        site, live = SiteSettings.load(), self.page.current_proposal
        mask = mask_of(draft, site)
        link = ProofLink.objects.filter(page_id=draft.pk).first()
        pieces = _pieces(draft, state)
        return {
            **super().get_context_data(**kwargs),
            "page": self.page,
            "draft": draft,
            "state": state,
            "version": version_of(state),
            "pieces": pieces,
            "unopened": [each.text for each in pieces if each.state == "pinned"]
            if state.proposal
            else [],
            "menus": [_shown(menu, draft.text, mask) for menu in state.menus],
            "earlier": [
                {
                    "table": each.fingerprint,
                    "is_live": each == live,
                    "awaits_approval": not is_released(self.page, site, each),
                    "menus": [
                        _shown(menu, each.document["text"], mask)
                        for menu in all_menus(each.document)
                    ],
                }
                for each in self._still_shown()
                if each != state.proposal
            ],
            "vetoes": sorted(mask.vetoes),
            "budgets": PoemPage.Budget.choices,
            "locked": is_locked(self.request, self.page),
            "may_publish": may_publish(self.request, self.page),
            "proof": link and self.request.build_absolute_uri(link.get_absolute_url()),
            "media": STATUS_MEDIA,
        }

    def post(self, request: HttpRequest, page_id: int) -> HttpResponse:
        try:
            messages.success(request, self._act(request.POST.get("action", "")))
        except ValidationError as error:
            messages.error(request, " ".join(error.messages))
        return redirect("poems_admin:menus", page_id)

    def _act(self, action: str) -> str:
        request, draft, user = self.request, self.draft, self.request.user
        if action == "share":
            share_proof(draft, user)
            return "The proof link is ready to send."
        if action == "revoke":
            revoke_proof(draft, user)
            return "The proof link no longer works."
        # Lifting a veto shows the word to readers at once, so it is a kind of publishing.
        is_publishing = action in ("approve", "publish") or (action == "lift" and self.page.live)
        if is_publishing and not may_publish(request, self.page):
            raise PermissionDenied
        if action == "approve":
            approve_proposal(self.page, request.POST.get("table", ""), user)
            return "The proposals are approved."
        if is_locked(request, self.page):
            if action == "veto" and self._pair() in self._proposed():
                steer.withdraw(self.page, self._pair(), user)
                return (
                    "The word is off the public page. The poem is locked, so nothing replaces it."
                )
            raise ValidationError("This poem is locked, so it cannot be changed.")
        if (
            request.POST.get("revision") != str(self.page.latest_revision_id)
            or request.POST.get("checksum") != draft.checksum
        ):
            raise ValidationError(
                "The poem was edited meanwhile, so nothing was changed. Try again."
            )
        if action == "publish":
            draft.save_revision(user=user, log_action=True).publish(user=user)
            return "The draft is published."
        return self._steer(action)

    def _steer(self, action: str) -> str:
        fields, draft, user = self.request.POST, self.draft, self.request.user
        placings: dict[str, steer.Placing | None] = {
            "pin": "pins",
            "close": "closed",
            "release": None,
        }
        if action in placings:
            start = fields.get("start", "")
            if not (start.isascii() and start.isdecimal() and len(start) < 9):
                raise ValidationError("Choose a word in the poem first.")
            steer.place_word(draft, int(start), placings[action], user)
        elif action == "budget":
            steer.set_budget(draft, fields.get("budget", ""), user)
        elif action == "veto" and (pair := self._pair()) in self._proposed():
            steer.veto(draft, pair, user)
            return f"“{pair[1]}” is off the public page. Publish the draft to replace it."
        elif (
            action == "lift"
            and (pair := self._pair()) in mask_of(draft, SiteSettings.load()).vetoes
        ):
            steer.lift_veto(draft, pair, user)
        else:
            raise ValidationError("That word is no longer in the menus.")
        return "Saved in the draft. Readers see the change once it is scored and published."

    def _still_shown(self) -> list[ModelProposal]:
        """The tables of the live text, approved or not, and of saved remixes."""
        live = [self.page.current_proposal, remix_of(self.page).proposal] if self.page.live else []
        saved = ModelProposal.objects.filter(pk__in=self.page.reader_selections.values("proposal"))
        return list(dict.fromkeys(each for each in (*live, *saved) if each))

    def _pair(self) -> Veto:
        return self.request.POST.get("word", ""), self.request.POST.get("option", "")

    def _proposed(self) -> set[Veto]:
        shown = [menu for each in self._still_shown() for menu in all_menus(each.document)]
        menus = [
            menu for menu in scoring_state(self.draft).menus + shown if menu["kind"] == PROPOSED
        ]
        return {
            veto_of(menu, option)
            for menu in menus
            for option in menu["options"][1:] + menu.get("runners_up", [])
        }


def _pieces(draft: PoemPage, state: ScoringState) -> list[Piece]:
    text, opened = draft.text, {menu["start"] for menu in state.menus}
    pins, closed = (offsets(draft.steering.get(placing, []), text) for placing in steer.PLACINGS)
    pieces, at = [], 0
    for word in steer.steerable_words(draft):
        marks = {
            "pinned": word.start in pins,
            "open": word.start in opened and word.start not in closed,
            "closed": word.start in closed,
        }
        pieces += [
            Piece(text[at : word.start]),
            Piece(word.text, word.start, " ".join(name for name in marks if marks[name])),
        ]
        at = word.end
    return [*pieces, Piece(text[at:])]


def _shown(menu: Menu, text: str, mask: Mask) -> dict[str, Any]:
    def row(option: Option) -> dict[str, Any]:
        return {
            "text": option["text"],
            "origin": origin_of(option),
            "is_proposal": "pools" in option,
            "found_by": _POOLS.get("+".join(option.get("pools", []))),
            "veto": veto_of(menu, option),
            "hidden": mask.hides(menu, option),
        }

    return {
        "word": text[menu["start"] : menu["end"]],
        "line": verse_line(text, menu["start"]),
        "pinned": "pinned" in menu,
        "options": list(map(row, menu["options"])),
        "runners_up": list(map(row, menu.get("runners_up", []))),
    }
