from typing import Any, ClassVar

from django.db import models
from django.http import HttpRequest
from wagtail.contrib.settings.models import BaseGenericSetting, register_setting
from wagtail.fields import RichTextField
from wagtail.models import Page

from poems.models.collections import CollectionPage
from poems.models.listing import TEXT_FEATURES
from poems.models.poem import public_poems


@register_setting(icon="cog")
class SiteSettings(BaseGenericSetting):
    name = models.CharField(
        "site name", max_length=120, default="RemixCMS", help_text="Shown on every page."
    )

    class Meta:
        verbose_name = "site settings"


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
