from django.urls import path, re_path
from django.views.generic import TemplateView
from wagtail.contrib.sitemaps.views import sitemap

from poems.hosting import is_guest
from poems.serving.media import HOLDER_KEY
from poems.views.cards import card_of_site
from poems.views.colours import colours
from poems.views.exports import export_selection, export_version, export_words
from poems.views.feed import PoemFeed
from poems.views.media import icon, picture, recording
from poems.views.proof import proof
from poems.views.saved import saved_remix
from poems.views.search import search
from poems.views.sitemap import PublicSitemap
from poems.views.tags import tagged
from poems.views.variorum import cite, cited_version, witness_image

_VERSION = r"^v/(?P<token>[0-9a-f]{20})/"
_HOLDER, _ID = rf"(?P<holder>{HOLDER_KEY})", "[0-9]{1,9}"

urlpatterns = [
    path("feed/", PoemFeed(), name="feed"),
    path("words.csv", export_words, name="site_words"),
    re_path(r"^r/(?P<token>[0-9a-f]{16})/$", saved_remix, name="saved_remix"),
    re_path(r"^r/(?P<token>[0-9a-f]{16})/(?:tei|export)/$", export_selection),
    re_path(_VERSION + "$", cited_version, name="cited_version"),
    re_path(_VERSION + rf"cite/(?P<page_id>{_ID})/$", cite, name="cite"),
    re_path(_VERSION + "(?:tei|export)/$", export_version),
    re_path(_VERSION + r"image/(?P<image_id>[0-9]{1,9})/(?P<size>small|large)/$", witness_image),
    re_path(r"^tags/(?P<slug>[-\w]+)/$", tagged, name="tag"),
    re_path(
        rf"^pictures/{_HOLDER}/(?P<image_id>{_ID})-(?P<width>{_ID})\.webp$", picture, name="picture"
    ),
    re_path(
        rf"^recordings/{_HOLDER}/(?P<document_id>{_ID})\.(?P<ending>\w+)$",
        recording,
        name="recording",
    ),
    re_path(rf"^icons/(?P<image_id>{_ID})-(?P<side>64|180)\.png$", icon, name="icon"),
    re_path(r"^colours/(?P<key>[0-9a-f]{36})\.css$", colours, name="colours"),
    path("card.png", card_of_site, name="site_card"),
    re_path(r"^proof/(?P<token>[0-9a-f]{32})/$", proof, name="proof"),
]
if not is_guest():  # A host has its own.
    robots = TemplateView.as_view(template_name="robots.txt", content_type="text/plain")
    urlpatterns += [
        path("search/", search, name="search"),
        path("sitemap.xml", sitemap, {"sitemaps": {"pages": PublicSitemap}}, name="sitemap"),
        path("robots.txt", robots),
    ]
