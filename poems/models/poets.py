from typing import Any, ClassVar

from django.db.models.functions import Lower

from poems.models.listing import ListingPage
from poems.models.poem import public_poems
from poems.models.routed import RoutedPageMixin


class PoetIndexPage(ListingPage):
    max_count = 1
    parent_page_types: ClassVar = ["poems.HomePage"]
    subpage_types: ClassVar = ["poems.PoetPage"]
    template = "poems/index_page.html"

    def listed(self) -> Any:
        return PoetPage.objects.child_of(self).live().public().order_by(Lower("title"))


class PoetPage(RoutedPageMixin, ListingPage):
    """A poet or a translator. The title is the name."""

    page_description = "A poet or translator. Their poems are listed on it automatically."
    parent_page_types: ClassVar = ["poems.PoetIndexPage"]
    subpage_types: ClassVar[list[str]] = []

    class Meta:
        verbose_name = "poet"

    def listed(self) -> Any:
        return public_poems().filter(contributors__person=self).distinct().order_by("title", "id")
