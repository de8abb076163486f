"""A page, a cited version or a saved remix as an `Edition`, with what may be seen of its table."""

from dataclasses import replace
from typing import Any

from poems.models import CitedVersion, PoemPage, ReaderSelection, SiteSettings
from poems.serving.poem import (
    Remix,
    is_released,
    mask_of,
    public_document,
    remix_of,
    selection_document,
)
from poems.variorum.edition import READER, Edition, Particulars
from scoring.document import MODEL, Document
from scoring.markup import parse


def content_of(page: PoemPage) -> dict[str, Any]:
    """What a cited version keeps."""
    names = ("title", "title_origin", "attribution", "published_text")
    return {**{name: getattr(page, name) for name in names}, "about": page.particulars.to_json()}


def page_edition(page: PoemPage, remix: Remix) -> Edition:
    return _edition(page, content_of(page), remix.document, page.full_url or "")


def draft_edition(draft: PoemPage) -> Edition:
    return page_edition(draft, remix_of(draft, unapproved_too=True))


def cited_edition(version: CitedVersion) -> Edition:
    """The table is left out once the poem stops showing it; vetoes made since then hold too."""
    page, proposal, site = version.page, version.proposal, SiteSettings.load()
    document = None
    if proposal and page.admits_model and is_released(page, site, proposal):
        witnesses = Particulars.from_json(version.content["about"]).witnesses
        document = public_document(proposal, mask_of(page, site), witnesses)
    return _edition(page, version.content, document, _root(page) + version.get_absolute_url())


def selection_edition(selection: ReaderSelection) -> Edition | None:
    """None where the poem no longer shows the table that the remix was made from."""
    page, snapshot, document = selection.page, selection.snapshot, selection_document(selection)
    if document is None:
        return None
    about = replace(
        page.particulars,
        language=snapshot.language,
        rights=snapshot.rights,
        composed=not document["recipe"] or document["recipe"].get("composed", False),
    )
    if parse(snapshot.published_text).text != page.text:  # They were made for the later text.
        about = replace(about, annotations=(), authorship=(), witnesses=(), source="")
    content = {
        **content_of(page),
        **{name: getattr(snapshot, name) for name in ("title", "attribution", "published_text")},
        "about": about.to_json(),
    }
    edition = _edition(page, content, document, _root(page) + selection.get_absolute_url())
    return replace(edition, choices=tuple(selection.choices))


def _edition(
    page: PoemPage, content: dict[str, Any], document: Document | None, address: str
) -> Edition:
    site, about = SiteSettings.load(), Particulars.from_json(content["about"])
    mask, is_refused = mask_of(page, site), page.consent == PoemPage.Consent.REFUSED
    annotations = tuple(
        each
        for each in about.annotations
        if each.kind not in (MODEL, READER) or not (is_refused or mask.bars(each.lemma, each.text))
    )
    content = {**content, "about": replace(about, annotations=annotations)}
    return Edition(
        **content,
        publisher=site.name,
        address=address,
        document=document,
    )


def _root(page: PoemPage) -> str:
    parts = page.get_url_parts()
    return str(parts[1]) if parts else ""
