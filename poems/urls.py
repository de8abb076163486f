from django.urls import path, re_path
from django.views.generic import TemplateView
from wagtail.contrib.sitemaps.views import sitemap

from poems.views.exports import export_selection, export_version
from poems.views.feed import PoemFeed
from poems.views.proof import proof
from poems.views.saved import saved_remix
from poems.views.search import search
from poems.views.variorum import cited_version, witness_image

_VERSION = r"^v/(?P<token>[0-9a-f]{20})/"

urlpatterns = [
    path("search/", search, name="search"),
    path("feed/", PoemFeed(), name="feed"),
    path("sitemap.xml", sitemap, name="sitemap"),
    path("robots.txt", TemplateView.as_view(template_name="robots.txt", content_type="text/plain")),
    re_path(r"^r/(?P<token>[0-9a-f]{16})/$", saved_remix, name="saved_remix"),
    re_path(r"^r/(?P<token>[0-9a-f]{16})/(?:tei|export)/$", export_selection),
    re_path(_VERSION + "$", cited_version, name="cited_version"),
    re_path(_VERSION + "(?:tei|export)/$", export_version),
    re_path(_VERSION + r"image/(?P<image_id>[0-9]+)/(?P<size>small|large)/$", witness_image),
    re_path(r"^proof/(?P<token>[0-9a-f]{32})/$", proof, name="proof"),
]
