from typing import ClassVar

from wagtail import blocks
from wagtail.fields import RichTextField, StreamField
from wagtail.models import Page

from poems.hosting import is_guest
from poems.models.blocks import ProseBlock, footnote_fault, pictures_in
from poems.models.drafts import FinishedToPublish
from poems.models.listing import TEXT_FEATURES
from poems.models.own_page import OwnPage
from poems.models.placing import parent_link
from poems.models.routed import RoutedPageMixin


def _latest(heading: str, count: int) -> blocks.StructBlock:
    return blocks.StructBlock(
        [
            ("heading", blocks.CharBlock(default=heading)),
            (
                "count",
                blocks.IntegerBlock(default=count, min_value=1, max_value=60, label="How many"),
            ),
        ],
        icon="list-ul",
    )


class HomeBlock(blocks.StreamBlock):
    """Each block is drawn by the template of its name in `poems/home/`."""

    featured_issue = blocks.StructBlock(
        [
            (
                "issue",
                blocks.PageChooserBlock(
                    "poems.CollectionPage",
                    required=False,
                    help_text="Leave it empty, and the newest issue is always the one shown.",
                ),
            )
        ],
        icon="pick",
    )
    featured_poem = blocks.StructBlock(
        [
            ("heading", blocks.CharBlock(default="Featured poem")),
            ("poem", blocks.PageChooserBlock("poems.PoemPage", required=False)),
        ],
        icon="pilcrow",
    )
    game = blocks.StructBlock(
        [
            ("heading", blocks.CharBlock(default="Which word did the poet write?")),
            (
                "poem",
                blocks.PageChooserBlock(
                    "poems.PoemPage",
                    required=False,
                    help_text="Leave it empty, and one of the latest poems is offered.",
                ),
            ),
        ],
        icon="help",
        label="Guessing game",
    )
    latest_poems = _latest("Latest poems", 6)
    latest_essays = _latest("Essays", 3)
    collections = _latest("Issues and collections", 6)
    prose = ProseBlock(icon="doc-full")


class HomePage(RoutedPageMixin, FinishedToPublish, OwnPage, Page):
    page_ptr = parent_link()
    introduction = RichTextField(blank=True, features=TEXT_FEATURES)
    sections = StreamField(
        HomeBlock(required=False),
        blank=True,
        help_text="With none, the page lists the latest poems and collections.",
    )

    max_count = 1
    is_creatable = not is_guest()
    parent_page_types: ClassVar = ["wagtailcore.Page"]
    content_panels: ClassVar = [*Page.content_panels, "introduction", "sections"]

    def lacks(self) -> dict[str, str]:
        faults = (
            footnote_fault(each.value) for each in self.sections if each.block_type == "prose"
        )
        fault = next(filter(None, faults), "")
        return {"sections": fault} if fault else {}

    @classmethod
    def featured_poem_ids(cls) -> list[int]:
        pages = cls.objects.values_list("sections", flat=True)
        sections = [each for sections in pages for each in sections.raw_data]
        return [each["value"]["poem"] for each in sections if each["type"] == "featured_poem"]

    def pictures(self) -> set[int]:
        return pictures_in(self.sections)
