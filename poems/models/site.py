from functools import lru_cache
from typing import Any, ClassVar

from django.db import models
from django.http import HttpRequest
from wagtail.contrib.settings.models import BaseGenericSetting, register_setting
from wagtail.fields import RichTextField
from wagtail.models import Page

from poems.models.collections import CollectionPage
from poems.models.listing import TEXT_FEATURES
from poems.models.poem import public_poems
from scoring.language.english import NEVER_PROPOSED
from scoring.language.words import find_words, fold
from scoring.text import normalise


def default_blocked_words() -> str:
    return ", ".join(sorted(NEVER_PROPOSED))


@lru_cache(maxsize=2)
def _words_of(listed: str) -> frozenset[str]:
    return frozenset(fold(word.text) for word in find_words(normalise(listed)))


@register_setting(icon="cog")
class SiteSettings(BaseGenericSetting):
    name = models.CharField(
        "site name", max_length=120, default="RemixCMS", help_text="Shown on every page."
    )

    hold_for_approval = models.BooleanField(
        "hold proposals for approval",
        default=False,
        help_text="Readers see a poem’s proposals only once someone who may publish it has "
        "approved them. This includes poems that are already scored.",
    )
    blocked_words = models.TextField(
        "words never to propose",
        blank=True,
        default=default_blocked_words,
        help_text="Single words, apart by spaces, commas or lines; regular plurals are covered. "
        "They leave every menu and saved remix at once. A poet’s own words are never hidden.",
    )

    class Meta:
        verbose_name = "site settings"

    @property
    def blocked(self) -> frozenset[str]:
        return _words_of(self.blocked_words)


class HomePage(Page):
    introduction = RichTextField(blank=True, features=TEXT_FEATURES)

    max_count = 1
    parent_page_types: ClassVar = ["wagtailcore.Page"]
    content_panels: ClassVar = [*Page.content_panels, "introduction"]

    def get_context(self, request: HttpRequest, *args: Any, **kwargs: Any) -> dict[str, Any]:
        return {
            **super().get_context(request),
            "poems": public_poems().order_by("-first_published_at")[:12],
            "collections": CollectionPage.objects.live()
            .public()
            .order_by("-first_published_at")[:8],
        }


class AboutPage(Page):
    body = RichTextField(blank=True, features=TEXT_FEATURES)

    page_description = "A page of prose, such as About or Submissions."
    parent_page_types: ClassVar = ["poems.HomePage"]
    subpage_types: ClassVar[list[str]] = []
    content_panels: ClassVar = [*Page.content_panels, "body"]

    class Meta:
        verbose_name = "text page"
