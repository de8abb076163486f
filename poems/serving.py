"""What readers may see of a poem's results. Results are shared; these checks are per page."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from poems.models import Job, ModelProposal, PoemPage
from scoring.document import Document, Menu, all_menus

READY, SCORING, CLOSED, OFF = "ready", "scoring", "closed", "off"


@dataclass(frozen=True)
class Remix:
    state: str
    message: str = ""
    document: Document | None = None

    @property
    def menus(self) -> list[Menu]:
        return all_menus(self.document) if self.document else []


def remix_of(page: PoemPage) -> Remix:
    if not page.remix_enabled or not page.text:
        return Remix(OFF)
    if proposal := page.current_proposal:
        document = public_document(proposal)
        if all_menus(document):
            return Remix(READY, document=document)
        reason = document["passages"][0].get("reason", "")
        return Remix(CLOSED, f"This poem has no open word. {reason}", document)
    request = page.scoring_request
    if request is None:
        return Remix(CLOSED, f"Remix Mode is off for this poem. {page.why_unscored}")
    job = Job.objects.filter(request_key=request.key).first()
    if job is None or job.is_active:
        return Remix(SCORING, "This poem is being scored. Remix Mode opens when that is done.")
    return Remix(CLOSED, "Remix Mode is not available for this poem at present.")


def public_document(proposal: ModelProposal) -> Document:
    document: Any = deepcopy(proposal.document)
    document["table"] = proposal.fingerprint
    for menu in all_menus(document):
        menu.pop("runners_up", None)  # For editors alone.
    if check := getattr(proposal, "precision", None):
        document["precision"] = {
            "nats": check.nats,
            "share_points": check.share_points,
            "readings": check.readings,
        }
    public: Document = document
    return public
