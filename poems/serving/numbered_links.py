"""Links that name their choices by number, for results that the poem no longer serves."""

from poems.serving.poem import ServedPoem, brackets_alone, link_name
from scoring.selection import Numbering, numbering_of, on_offer


def earlier_numberings(served: ServedPoem) -> dict[str, Numbering]:
    """By each name that a link may have for an earlier result of the poem's text."""
    page, remix = served.page, served.remix_so_far
    if remix.document is None:
        return {}
    earlier = page.model_proposals.exclude(pk__in=[remix.proposal.pk] if remix.proposal else [])
    named = {
        name: each.document
        for each in (earlier if page.admits_model else ())
        if served.releases(each.pk)
        for name in (each.fingerprint, link_name(each.document))
    }
    if page.composed_alternatives:
        brackets = brackets_alone(page.text)
        named[brackets["table"]] = brackets
    own, offered = (remix.document["table"], remix.document.get("link")), on_offer(remix.document)
    return {name: numbering_of(named[name], offered) for name in named if name not in own}
