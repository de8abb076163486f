from typing import Any, ClassVar

from django.db import models
from django.db.models import Case, Exists, Min, OuterRef, Subquery, When
from django.utils.formats import date_format
from modelcluster.fields import ParentalKey
from wagtail.admin.panels import (
    FieldRowPanel,
    MultiFieldPanel,
    MultipleChooserPanel,
    PageChooserPanel,
)
from wagtail.fields import StreamField
from wagtail.models import Orderable, Page
from wagtail.rich_text import get_text_for_indexing
from wagtail.search import index

from poems.models.blocks import ProseBlock, footnote_fault, pictures_in, words_in
from poems.models.drafts import FinishedToPublish
from poems.models.listing import ListingPage
from poems.models.media import picture_field
from poems.models.placing import parent_link, under
from poems.models.public import only_public
from poems.models.routed import RoutedPageMixin
from poems.models.search_index import Searched
from poems.searching.matching import Field, Searchable


class CollectionIndexPage(ListingPage):
    page_ptr = parent_link()
    max_count = 1
    parent_page_types: ClassVar = under("poems.HomePage")
    subpage_types: ClassVar = ["poems.CollectionPage"]

    def listed(self) -> Any:
        return public_collections().child_of(self)


class CollectionPage(RoutedPageMixin, FinishedToPublish, Searched, ListingPage):
    """Poems and essays in an editor's order. Each is listed, not moved, so it keeps one address."""

    page_ptr = parent_link()
    is_issue = models.BooleanField(
        "this is an issue",
        default=False,
        help_text="Publishing or scheduling an issue does the same for its new poems, essays and "
        "poets.",
    )
    number = models.CharField(max_length=50, blank=True, help_text="Such as 7, or Volume 2, No. 1.")
    date = models.DateField(
        null=True, blank=True, help_text="Readers see the month and year. Issues go in this order."
    )
    cover = picture_field()
    letter = StreamField(ProseBlock(required=False), verbose_name="editor’s letter", blank=True)

    page_description = "An issue, a book or a sequence: poems and essays in the order you choose."
    parent_page_types: ClassVar = ["poems.CollectionIndexPage"]
    subpage_types: ClassVar[list[str]] = []
    content_panels: ClassVar = [
        *ListingPage.content_panels,
        MultiFieldPanel(["is_issue", FieldRowPanel(["number", "date"]), "cover"], heading="Issue"),
        "letter",
        MultipleChooserPanel(
            "entries", heading="Contents", label="Poem or essay", chooser_field_name="poem"
        ),
    ]
    preview_modes: ClassVar = [("", "Contents"), ("whole", "Everything, in order")]
    search_fields: ClassVar = [*Page.search_fields, index.SearchField("text")]

    class Meta:
        verbose_name = "collection"

    def lacks(self) -> dict[str, str]:
        faults = {"letter": footnote_fault(self.letter)}
        if self.is_issue and not self.date:
            faults["date"] = "An issue needs a date, which puts it in order among the others."
        return {field: fault for field, fault in faults.items() if fault}

    def pictures(self) -> set[int]:
        return pictures_in(self.letter) | ({self.cover_id} if self.cover_id else set())

    @property
    def text(self) -> str:
        return f"{get_text_for_indexing(self.introduction)}\n{words_in(self.letter)}".strip()

    @property
    def searchable(self) -> Searchable:
        return Searchable((self.title,), fields=(Field(self.text),))

    @property
    def dateline(self) -> str:
        """Such as "Issue 7 · March 2027"."""
        number = f"Issue {self.number}" if self.number[:1].isdigit() else self.number
        month = date_format(self.date, "F Y") if self.date else ""
        return " · ".join(filter(None, [number, month]))

    def listed(self) -> Any:
        """The ids of the public poems and essays, in order."""
        entries = self.entries.all()
        if not isinstance(entries, models.QuerySet):  # A preview's are not in the database.
            ids = dict.fromkeys(entry.poem_id for entry in entries)
            public = set(only_public(Page.objects).filter(pk__in=ids).values_list("pk", flat=True))
            return [pk for pk in ids if pk in public]
        firsts = entries.filter(_is_public()).values("poem_id").annotate(place=Min("sort_order"))
        return firsts.order_by("place", "poem_id").values_list("poem_id", flat=True)


class CollectionEntry(Orderable):
    collection = ParentalKey(CollectionPage, on_delete=models.CASCADE, related_name="entries")
    poem = models.ForeignKey(
        Page, models.CASCADE, related_name="collection_entries", verbose_name="poem or essay"
    )
    """An essay may stand here too. Stored revisions know the field by this name."""
    section = models.CharField("starts a section named", max_length=120, blank=True)

    panels: ClassVar = [
        FieldRowPanel([PageChooserPanel("poem", ["poems.PoemPage", "poems.EssayPage"]), "section"])
    ]

    class Meta(Orderable.Meta):
        indexes = (models.Index(fields=["collection", "sort_order"]),)


def public_collections() -> Any:
    """The issues, newest first, and then the other collections."""
    issue_date = Case(When(is_issue=True, then="date"))
    return only_public(CollectionPage.objects).order_by(
        issue_date.desc(nulls_last=True),
        Case(When(is_issue=True, then="first_published_at")).desc(),
        "path",
    )


def _is_public() -> Exists:
    return Exists(only_public(Page.objects).filter(pk=OuterRef("poem_id")))


def shelves_of(piece: Page) -> list[tuple[CollectionPage, Page | None, Page | None]]:
    """Each public collection that lists a poem or an essay, with what is before and after it."""
    listing = CollectionEntry.objects.filter(poem=piece.pk or 0).values("collection")
    collections = list(public_collections().filter(pk__in=listing).defer("letter"))
    if not collections:
        return []
    others = CollectionEntry.objects.filter(_is_public(), collection=OuterRef("collection"))
    others = others.exclude(poem=piece.pk).values("poem_id")
    own = CollectionEntry.objects.filter(collection__in=collections, poem=piece.pk).annotate(
        before=Subquery(
            others.filter(sort_order__lt=OuterRef("sort_order")).order_by("-sort_order")[:1]
        ),
        after=Subquery(
            others.filter(sort_order__gt=OuterRef("sort_order")).order_by("sort_order")[:1]
        ),
    )
    rows = own.order_by("-sort_order").values_list("collection", "before", "after")
    around = {collection: pair for collection, *pair in rows}
    pages = Page.objects.in_bulk([pk for pair in around.values() for pk in pair if pk])
    pairs = (around.get(each.pk, (None, None)) for each in collections)
    return [
        (each, pages.get(a), pages.get(b)) for each, (a, b) in zip(collections, pairs, strict=True)
    ]
