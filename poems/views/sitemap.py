from typing import Any

from wagtail.contrib.sitemaps import Sitemap

from poems.models.public import only_public


class PublicSitemap(Sitemap):
    def items(self) -> Any:
        return only_public(super().items())
