from typing import Any, ClassVar

from django.db import models
from django.http import HttpRequest, HttpResponse
from django.utils.module_loading import import_string
from django.utils.text import get_text_list
from modelcluster.fields import ParentalKey
from wagtail.admin.panels import FieldPanel, InlinePanel, MultiFieldPanel
from wagtail.contrib.routable_page.models import RoutablePageMixin, path, re_path
from wagtail.models import Orderable, Page
from wagtail.search import index

from poems.languages import language_name, model_is_set_up_for, validate_tag
from poems.models.fields import VerseField
from poems.models.listing import ListingPage
from poems.models.poem_form import PoemForm
from poems.models.proposals import ModelProposal
from scoring.markup import Body, parse
from scoring.recipe import AUTOMATIC, Request
from scoring.text import checksum, normalise


class PoemPage(RoutablePageMixin, Page):
    """A poem. Three origins of words are three attributes, and only the first is ever edited:

    `published_text`, `model_proposals` and `reader_selections`.
    """

    class TitleOrigin(models.TextChoices):
        POET = "poet", "The poet’s own"
        LATER = "later", "Added later"
        EDITOR = "editor", "The editor’s"
        FIRST_LINE = "first-line", "The first line of an untitled poem"

    class Budget(models.TextChoices):
        AUTO = AUTOMATIC, "Automatic: standard, or full where there is a graphics card"
        QUICK = "quick", "Quick: up to three words, the shortest wait"
        STANDARD = "standard", "Standard: up to five words, as time allows"
        FULL = "full", "Full: five words, however long it takes"

    title_origin = models.CharField(
        "whose title", max_length=20, choices=TitleOrigin, default=TitleOrigin.POET
    )
    epigraph = VerseField(blank=True)
    dedication = models.CharField(max_length=255, blank=True)
    date = models.CharField(
        max_length=100, blank=True, help_text="As it should appear: 1891, or about 1862."
    )
    language = models.CharField(max_length=35, default="en", validators=[validate_tag])
    rights = models.CharField(max_length=255, blank=True)
    note = VerseField(blank=True, help_text="Shown under the poem.")
    published_text = VerseField(
        "poem",
        help_text="Spaces and blank lines stay as you type them. "
        "*Asterisks* make italics, and a line that starts with # is a heading.",
    )
    remix_enabled = models.BooleanField(
        "Remix Mode",
        default=True,
        help_text="Let a language model propose other words. When off, no model sees the poem.",
    )
    budget = models.CharField(max_length=20, choices=Budget, default=Budget.AUTO)
    score_any_language = models.BooleanField(
        "score it in any language",
        default=False,
        help_text="Score this poem even if the model is not set up for its language.",
    )
    import_key = models.CharField(max_length=64, blank=True, editable=False, db_index=True)

    base_form_class = PoemForm
    parent_page_types: ClassVar = ["poems.PoemIndexPage"]
    subpage_types: ClassVar[list[str]] = []
    content_panels: ClassVar = [
        *Page.content_panels,
        "published_text",
        InlinePanel("contributors", heading="Poet and translator", label="Contributor"),
        MultiFieldPanel(
            ["title_origin", "dedication", "epigraph", "date", "language", "rights", "note"],
            heading="About the poem",
        ),
        MultiFieldPanel(
            [FieldPanel("remix_enabled"), "budget", "score_any_language"], heading="Remix Mode"
        ),
    ]
    search_fields: ClassVar = [
        *Page.search_fields,
        index.SearchField("text"),
        index.SearchField("attribution"),
    ]

    class Meta:
        verbose_name = "poem"

    def save(self, *args: Any, **kwargs: Any) -> Any:
        self.published_text = normalise(self.published_text)
        return super().save(*args, **kwargs)

    def serializable_data(self) -> Any:
        return {**super().serializable_data(), "published_text": normalise(self.published_text)}

    @property
    def body(self) -> Body:
        return parse(self.published_text)

    @property
    def text(self) -> str:
        """The published text without its marks."""
        return self.body.text

    @property
    def checksum(self) -> str:
        return checksum(self.text)

    @property
    def first_line(self) -> str:
        return self.text.partition("\n")[0].strip()

    @property
    def credits(self) -> list[tuple[str, list[Page]]]:
        """The poets and then the translators, each group after the words that introduce it."""
        everyone = list(self.contributors.all())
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
    def model_proposals(self) -> models.QuerySet[ModelProposal]:
        """Every complete result for this text, newest first; none for any other text."""
        return ModelProposal.objects.filter(checksum=self.checksum)

    @property
    def why_unscored(self) -> str:
        """Why a poem with Remix Mode on is kept from the model, or nothing."""
        if self.score_any_language or model_is_set_up_for(self.language):
            return ""
        return f"This site’s language model is not set up for {language_name(self.language)}."

    @property
    def scoring_request(self) -> Request | None:
        """What this version of the poem asks of a worker, if a model may see it."""
        if not self.remix_enabled or self.why_unscored or not self.text:
            return None
        return Request(self.text, self.language, self.budget)

    @property
    def current_proposal(self) -> ModelProposal | None:
        """The newest result for this request or, until there is one, for the same text."""
        request = self.scoring_request
        if request is None:
            return None
        exact = models.Q(request_key=request.key)
        ranked = self.model_proposals.alias(exact=exact).order_by("-exact", "-id")
        return ranked.select_related("precision").first()

    # Sub-routes obey the page's privacy, which ordinary addresses do not. Their views are named,
    # not imported, because views import models.

    @path("")
    def index_route(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self._view("poem", request)

    @re_path(r"^(?P<name>remix|status|save|embed|download)/$")
    def part(self, request: HttpRequest, name: str) -> HttpResponse:
        return self._view(name, request)

    def serve_preview(self, request: HttpRequest, mode_name: str) -> HttpResponse:
        return self._view("poem", request)

    def _view(self, name: str, request: HttpRequest) -> HttpResponse:
        response: HttpResponse = import_string(f"poems.views.poem.{name}")(request, self)
        return response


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
    return PoemPage.objects.live().public().prefetch_related("contributors__person")


class PoemIndexPage(ListingPage):
    max_count = 1
    parent_page_types: ClassVar = ["poems.HomePage"]
    subpage_types: ClassVar = ["poems.PoemPage"]

    def listed(self) -> Any:
        return public_poems().child_of(self).order_by("title", "id")
