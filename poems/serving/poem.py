"""What may be seen of a poem's results. Results are shared; these checks are made per page."""

import re
from collections.abc import Collection, Sequence
from copy import deepcopy
from dataclasses import dataclass

from django.conf import settings
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from poems.models import (
    Approval,
    Job,
    ModelProposal,
    PoemPage,
    ReaderSelection,
    SiteSettings,
    StallMap,
    Withdrawal,
)
from poems.models.steering import vetoes
from poems.variorum.attestation import label_witnesses
from poems.variorum.edition import Witness
from scoring.composed import unscored_document
from scoring.document import Document, Menu, all_menus
from scoring.markup import parse
from scoring.masks import Mask
from scoring.recipe import digest

READY, SCORING, CLOSED, OFF = "ready", "scoring", "closed", "off"


@dataclass(frozen=True)
class Remix:
    state: str
    message: str = ""
    document: Document | None = None
    proposal: ModelProposal | None = None

    @property
    def menus(self) -> list[Menu]:
        return all_menus(self.document) if self.document else []

    @property
    def has_withdrawn(self) -> bool:
        return any("withdrawn" in option for menu in self.menus for option in menu["options"])


def remix_of(page: PoemPage, unapproved_too: bool = False) -> Remix:
    """Previews and proofs ask for `unapproved_too`."""
    site = SiteSettings.load()
    proposal = page.best_of(
        page.model_proposals if unapproved_too else released(page, site, page.model_proposals)
    )
    if proposal:
        document = public_document(proposal, mask_of(page, site), page.transcribed_witnesses)
        if all_menus(document):
            return Remix(READY, document=document, proposal=proposal)
        reason = document["passages"][0].get("reason", "")
        return Remix(CLOSED, f"This poem has no open word. {reason}", document, proposal)
    state, message = _without_table(page)
    if page.composed_alternatives and all_menus(document := brackets_alone(page.text)):
        waiting = "This poem is being scored; the poet’s own alternatives are open already."
        return Remix(READY, waiting * (state == SCORING), document)
    return Remix(state, message)


def _without_table(page: PoemPage) -> tuple[str, str]:
    if not page.admits_model or not page.text:
        return OFF, ""
    request = page.scoring_request
    if request is None:
        return CLOSED, f"Remix Mode is off for this poem. {page.why_unscored}"
    if page.current_proposal:
        return CLOSED, "Remix Mode opens once an editor has approved the model’s proposals."
    job = Job.objects.filter(request_key=request.key).first()
    if job is None or job.is_active:
        return SCORING, "This poem is being scored. Remix Mode opens when that is done."
    return CLOSED, "Remix Mode is not available for this poem at present."


def public_map(page: PoemPage) -> StallMap | None:
    """A map shows a model's words, so where proposals wait for approval, it waits with them."""
    return page.stall_map if page.stall_map_is_public and without_held([page]) else None


def with_public_maps(poems: QuerySet[PoemPage]) -> QuerySet[PoemPage]:
    """Those whose maps' figures may be shown. They are shown without the rejected words."""
    language = "^({})(-|$)".format("|".join(map(re.escape, settings.REMIXCMS_MODEL_LANGUAGES)))
    return poems.filter(
        Q(score_any_language=True) | Q(language__regex=language),
        remix_enabled=True,
        stall_map_is_public=True,
    ).exclude(consent=PoemPage.Consent.REFUSED)


def without_held(pages: Collection[PoemPage]) -> list[PoemPage]:
    """Where proposals wait for approval, only the pages whose present text has some."""
    if not SiteSettings.load().hold_for_approval:
        return list(pages)
    approvals = Approval.objects.filter(page__in=[page.editorial_id for page in pages])
    approved = set(approvals.values_list("page", "proposal__checksum"))
    return [page for page in pages if (page.editorial_id, page.checksum) in approved]


def selection_document(selection: ReaderSelection) -> Document | None:
    """The table that the selection was made from, if its poem still shows such things."""
    page, proposal, site = selection.page, selection.proposal, SiteSettings.load()
    if proposal is None:
        return brackets_alone(parse(selection.snapshot.published_text).text)
    if not (page.admits_model and is_released(page, site, proposal)):
        return None
    return public_document(proposal, mask_of(page, site), page.transcribed_witnesses)


def is_open_to(request: HttpRequest, page: PoemPage) -> bool:
    """For addresses that are not under the page's own, where Wagtail would see to it."""
    return page.live and all(rule.accept_request(request) for rule in page.get_view_restrictions())


def released(
    page: PoemPage, site: SiteSettings, proposals: QuerySet[ModelProposal]
) -> QuerySet[ModelProposal]:
    """Those of `proposals` that readers of `page` may see."""
    return (
        proposals.filter(approvals__page_id=page.editorial_id or 0)
        if site.hold_for_approval
        else proposals
    )


def is_released(page: PoemPage, site: SiteSettings, proposal: ModelProposal) -> bool:
    return released(page, site, ModelProposal.objects.filter(pk=proposal.pk)).exists()


def mask_of(page: PoemPage, site: SiteSettings) -> Mask:
    withdrawn = Withdrawal.objects.filter(page_id=page.editorial_id or 0).values_list(
        "word", "option"
    )
    return Mask({*withdrawn, *vetoes(page.steering)}, site.blocked)


def brackets_alone(text: str) -> Document:
    document = unscored_document(text)
    document["table"] = digest(document["checksum"], "brackets")[:12]
    return document


def public_document(proposal: ModelProposal, mask: Mask, witnesses: Sequence[Witness]) -> Document:
    # Scores are nearly all of its size, and a mask replaces their lists and changes none.
    shared = {id(table["scores"]): table["scores"] for table in proposal.document["passages"]}
    document: Document = deepcopy(proposal.document, shared)
    document["table"] = proposal.fingerprint
    for menu in all_menus(document):
        menu.pop("runners_up", None)  # For editors alone.
    label_witnesses(document, witnesses, mask)
    mask.apply(document)
    if check := getattr(proposal, "precision", None):
        document["precision"] = {
            "nats": check.nats,
            "share_points": check.share_points,
            "readings": check.readings,
        }
    return document
