"""Which results have been released to readers, on a site that holds them for approval."""

from collections.abc import Iterable

from poems.models import Approval, PoemPage, SiteSettings


class Approvals:
    """The approvals of some pages, fetched at once. Without a hold, everything is released."""

    def __init__(self, pages: Iterable[PoemPage], site: SiteSettings) -> None:
        self._holds = site.hold_for_approval
        ids = [page.editorial_id for page in pages] if self._holds else []
        stored = Approval.objects.filter(page__in=ids)
        rows = stored.values_list("page", "proposal", "proposal__checksum")
        self._results = {(page, proposal) for page, proposal, _ in rows}
        self._texts = {(page, checksum) for page, _, checksum in rows}

    def releases(self, page: PoemPage, proposal_id: int) -> bool:
        return not self._holds or (page.editorial_id, proposal_id) in self._results

    @property
    def releases_unfinished(self) -> bool:
        """Only a complete result can be approved."""
        return not self._holds

    def releases_map(self, page: PoemPage) -> bool:
        """A stall map shows a model's words too, so it waits for a result of its text."""
        return not self._holds or (page.editorial_id, page.checksum) in self._texts
