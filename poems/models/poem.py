from typing import Any, ClassVar

from django.db import models
from django.http import HttpRequest, HttpResponse
from django.utils.text import get_text_list
from modelcluster.fields import ParentalKey
from wagtail.admin.panels import FieldPanel, InlinePanel, MultiFieldPanel
from wagtail.models import Orderable, Page
from wagtail.search import index

from poems.models.consent import Consent
from poems.models.fields import VerseEditor, VerseField
from poems.models.listing import ListingPage
from poems.models.poem_form import PoemForm, SteeringPanel
from poems.models.remixable import RemixablePage
from poems.models.routed import RoutedPageMixin
from poems.variorum.edition import MAX_ANNOTATIONS, MAX_WITNESSES, Particulars
from scoring.authorship import Span, carried_over


class PoemPage(RoutedPageMixin, RemixablePage):
    """A poem. Three origins of words are three attributes, and only the first is ever edited:

    `published_text`, `model_proposals` and `reader_selections`.
    """

    class TitleOrigin(models.TextChoices):
        POET = "poet", "The poet’s own"
        LATER = "later", "Added later"
        EDITOR = "editor", "The editor’s"
        FIRST_LINE = "first-line", "The first line of an untitled poem"

    title_origin = models.CharField(
        "whose title", max_length=20, choices=TitleOrigin, default=TitleOrigin.POET
    )
    epigraph = VerseField(blank=True)
    dedication = models.CharField(max_length=255, blank=True)
    date = models.CharField(
        max_length=100, blank=True, help_text="As it should appear: 1891, or about 1862."
    )
    rights = models.TextField(blank=True)
    source = models.TextField(
        "source of the text", blank=True, help_text="The edition or manuscript that it follows."
    )
    note = VerseField(blank=True, help_text="Shown under the poem.")
    import_key = models.CharField(max_length=64, blank=True, editable=False, db_index=True)
    authorship = models.JSONField(default=dict, blank=True, editable=False)
    """A `scoring.authorship.Authorship` of the text without marks, for a poem from the Loom."""

    base_form_class = PoemForm
    parent_page_types: ClassVar = ["poems.PoemIndexPage"]
    subpage_types: ClassVar[list[str]] = []
    content_panels: ClassVar = [
        *Page.content_panels,
        # Above the text, because a draft is scored soon after its first autosave.
        "remix_enabled",
        FieldPanel("published_text", widget=VerseEditor),
        InlinePanel("contributors", heading="Poet and translator", label="Contributor"),
        MultiFieldPanel(
            [
                "title_origin",
                "dedication",
                "epigraph",
                "date",
                "language",
                "source",
                "rights",
                "note",
            ],
            heading="About the poem",
        ),
        InlinePanel("witnesses", heading="Witnesses", label="Witness", max_num=MAX_WITNESSES),
        InlinePanel("annotations", heading="Notes on lines", label="Note", max_num=MAX_ANNOTATIONS),
        MultiFieldPanel(
            [
                "composed_alternatives",
                "budget",
                "score_any_language",
                "stall_map_is_public",
                SteeringPanel(),
            ],
            heading="Menus and scoring",
        ),
        MultiFieldPanel(
            ["consent", "consent_note", "allow_downloads"], heading="The poet’s wishes"
        ),
    ]
    preview_modes: ClassVar = [("", "Poem"), ("variorum", "Variorum")]
    preview_sizes: ClassVar = [
        {
            "name": "mobile",
            "icon": "mobile-alt",
            "device_width": 320,
            "label": "Preview on a small phone",
        },
        *Page.DEFAULT_PREVIEW_SIZES[1:],
    ]
    search_fields: ClassVar = [
        *Page.search_fields,
        index.SearchField("text"),
        index.SearchField("attribution"),
    ]

    class Meta:
        verbose_name = "poem"

    @classmethod
    def from_serializable_data(cls, data: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        """A revision may name a poet whose page has since been deleted; it must still open."""
        named = data.get("contributors", [])
        people = Page.objects.filter(pk__in=[each["person"] for each in named if each["person"]])
        existing = {None, *people.values_list("pk", flat=True)}
        kept = (
            {"contributors": [each for each in named if each["person"] in existing]}
            if named
            else {}
        )
        return super().from_serializable_data(data | kept, *args, **kwargs)

    def serve_preview(self, request: HttpRequest, mode_name: str) -> HttpResponse:
        """A refusal holds until it is lifted, whatever the unsaved form says."""
        if PoemPage.objects.filter(pk=self.pk, consent=Consent.REFUSED).exists():
            self.consent = Consent.REFUSED
        return super().serve_preview(request, mode_name)

    def get_sitemap_urls(self, request: HttpRequest | None = None) -> Any:
        is_private = self.alias_of_id and self.get_view_restrictions().exists()
        return [] if is_private else super().get_sitemap_urls(request)

    @property
    def first_line(self) -> str:
        return self.text.partition("\n")[0].strip()

    @property
    def authorship_spans(self) -> list[Span]:
        """Who wrote each stretch of the text as it now stands, if that was recorded."""
        return carried_over(self.authorship, self.text)

    @property
    def credits(self) -> list[tuple[str, list[Page]]]:
        """The poets and then the translators, each group after the words that introduce it."""
        # An autosaved draft may have a row whose poet is not chosen yet.
        everyone = [each for each in self.contributors.all() if each.person_id]
        groups = [
            (words, [each.person for each in everyone if each.role == role])
            for role, words in (
                (Contributor.Role.POET, ""),
                (Contributor.Role.TRANSLATOR, "translated by "),
            )
        ]
        return [(words, people) for words, people in groups if people]

    @property
    def attribution(self) -> str:
        return ", ".join(
            words + get_text_list([person.title for person in people], "and")
            for words, people in self.credits
        )

    @property
    def particulars(self) -> Particulars:
        names = {words: tuple(each.title for each in people) for words, people in self.credits}
        fields = ("language", "source", "rights", "date", "dedication", "epigraph", "note")
        return Particulars(
            **{name: getattr(self, name) for name in fields},
            composed=self.composed_alternatives,
            poets=names.pop("", ()),
            translators=next(iter(names.values()), ()),
            witnesses=self.transcribed_witnesses,
            annotations=tuple(each.as_data() for each in self.annotations.all()),
            authorship=tuple(self.authorship_spans),
        )


class Contributor(Orderable):
    class Role(models.TextChoices):
        POET = "poet"
        TRANSLATOR = "translator"

    poem = ParentalKey(PoemPage, on_delete=models.CASCADE, related_name="contributors")
    person = models.ForeignKey("poems.PoetPage", models.PROTECT, related_name="+")
    role = models.CharField(max_length=20, choices=Role, default=Role.POET)

    panels: ClassVar = ["person", "role"]


def public_poems() -> Any:
    """The poems that anyone may see, ready to be listed with their poets."""
    # An alias has its original's privacy, which Wagtail's `public()` overlooks.
    original = Page.objects.public().filter(alias_of=None, pk=models.OuterRef("alias_of"))
    aliases = Page.objects.filter(alias_of__gt=0)  # Unlike IS NOT NULL, this uses the index.
    hidden = aliases.exclude(models.Exists(original)).values("id")
    poems = PoemPage.objects.live().public().exclude(id__in=hidden)
    return poems.prefetch_related("contributors__person")


class PoemIndexPage(ListingPage):
    max_count = 1
    parent_page_types: ClassVar = ["poems.HomePage"]
    subpage_types: ClassVar = ["poems.PoemPage"]

    def listed(self) -> Any:
        return public_poems().child_of(self).order_by("title", "id")
