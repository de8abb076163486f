"""What the buttons on the page of menus do, and who may press them."""

from dataclasses import dataclass

from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest

from poems.actions import steer
from poems.actions.approve_proposal import approve_proposal
from poems.actions.share_proof import revoke_proof, share_proof
from poems.admin.access import is_locked, may_publish
from poems.admin.state import scoring_state
from poems.models import ModelProposal, PoemPage
from poems.serving.poem import ServedPoem
from scoring.document import PROPOSED, all_menus
from scoring.masks import Veto, veto_of


def still_shown(page: PoemPage) -> list[ModelProposal]:
    """The tables of the live text, approved or not, and of saved remixes."""
    live = [page.current_proposal, ServedPoem(page).remix.proposal] if page.live else []
    saved = ModelProposal.objects.filter(pk__in=page.reader_selections.values("proposal"))
    return list(dict.fromkeys(each for each in (*live, *saved) if each))


@dataclass(frozen=True)
class Decision:
    """`take` returns what to tell the editor, or raises `ValidationError`."""

    request: HttpRequest
    page: PoemPage
    draft: PoemPage

    def take(self, action: str) -> str:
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
        elif action == "lift" and (pair := self._pair()) in ServedPoem(draft).mask.vetoes:
            steer.lift_veto(draft, pair, user)
        else:
            raise ValidationError("That word is no longer in the menus.")
        return "Saved in the draft. Readers see the change once it is scored and published."

    def _pair(self) -> Veto:
        return self.request.POST.get("word", ""), self.request.POST.get("option", "")

    def _proposed(self) -> set[Veto]:
        shown = [menu for each in still_shown(self.page) for menu in all_menus(each.document)]
        menus = [
            menu for menu in scoring_state(self.draft).menus + shown if menu["kind"] == PROPOSED
        ]
        return {
            veto_of(menu, option)
            for menu in menus
            for option in menu["options"][1:] + menu.get("runners_up", [])
        }
