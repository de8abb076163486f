from typing import Any, ClassVar

from django.db import models
from django.db.models import Exists, Min, OuterRef, Subquery
from django.http import HttpRequest
from modelcluster.fields import ParentalKey
from wagtail.admin.panels import MultipleChooserPanel
from wagtail.models import Orderable

from poems.models.listing import ListingPage
from poems.models.poem import PoemPage, public_poems
from poems.models.routed import RoutedPageMixin


class CollectionIndexPage(ListingPage):
    max_count = 1
    parent_page_types: ClassVar = ["poems.HomePage"]
    subpage_types: ClassVar = ["poems.CollectionPage"]
    template = "poems/index_page.html"

    def listed(self) -> Any:
        return CollectionPage.objects.child_of(self).live().public()


class CollectionPage(RoutedPageMixin, ListingPage):
    """Poems in an editor's order. A poem is listed, not moved, so it keeps its one address."""

    page_description = "An issue, a book or a sequence: poems in the order that you choose."
    parent_page_types: ClassVar = ["poems.CollectionIndexPage"]
    subpage_types: ClassVar[list[str]] = []
    content_panels: ClassVar = [
        *ListingPage.content_panels,
        MultipleChooserPanel("entries", heading="Poems", label="Poem", chooser_field_name="poem"),
    ]

    class Meta:
        verbose_name = "collection"

    def listed(self) -> Any:
        """The ids of the public poems, in order."""
        entries = self.entries.all()
        if not isinstance(entries, models.QuerySet):  # A preview's are not in the database.
            ids = dict.fromkeys(entry.poem_id for entry in entries)
            public = set(public_poems().filter(pk__in=ids).values_list("pk", flat=True))
            return [pk for pk in ids if pk in public]
        firsts = entries.filter(_is_public()).values("poem_id").annotate(place=Min("sort_order"))
        return firsts.order_by("place", "poem_id").values_list("poem_id", flat=True)

    def get_context(self, request: HttpRequest, *args: Any, **kwargs: Any) -> dict[str, Any]:
        context = super().get_context(request)
        batch = context["batch"]
        ids = list(batch.object_list)
        poems = public_poems().in_bulk(ids)
        batch.object_list = [poems[pk] for pk in ids if pk in poems]
        return context


class CollectionEntry(Orderable):
    collection = ParentalKey(CollectionPage, on_delete=models.CASCADE, related_name="entries")
    poem = models.ForeignKey(PoemPage, models.CASCADE, related_name="collection_entries")

    panels: ClassVar = ["poem"]

    class Meta(Orderable.Meta):
        indexes = (models.Index(fields=["collection", "sort_order"]),)


def _is_public() -> Exists:
    return Exists(public_poems().filter(pk=OuterRef("poem_id")))


def shelves_of(
    poem: PoemPage, collections: list[CollectionPage]
) -> list[tuple[CollectionPage, PoemPage | None, PoemPage | None]]:
    """Each collection, with the public poems before and after `poem` in it."""
    if not collections:
        return []
    others = CollectionEntry.objects.filter(_is_public(), collection=OuterRef("collection"))
    others = others.exclude(poem=poem.pk).values("poem_id")
    own = CollectionEntry.objects.filter(collection__in=collections, poem=poem.pk).annotate(
        before=Subquery(
            others.filter(sort_order__lt=OuterRef("sort_order")).order_by("-sort_order")[:1]
        ),
        after=Subquery(
            others.filter(sort_order__gt=OuterRef("sort_order")).order_by("sort_order")[:1]
        ),
    )
    rows = own.order_by("-sort_order").values_list("collection", "before", "after")
    around = {collection: pair for collection, *pair in rows}
    poems = PoemPage.objects.in_bulk([pk for pair in around.values() for pk in pair if pk])
    pairs = (around.get(each.pk, (None, None)) for each in collections)
    return [
        (each, poems.get(a), poems.get(b)) for each, (a, b) in zip(collections, pairs, strict=True)
    ]
