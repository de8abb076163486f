"""No public page names or links to a private one, or to an alias of it."""

import pytest
from wagtail.models import PageViewRestriction

from poems.actions.set_up_site import publish_under
from poems.loom.models import WalkIndexPage, WalkPage
from poems.models import AboutPage
from tests.magazine import make_essay, make_issue, publish
from tests.pages import make_collection, make_poem, make_poet

pytestmark = pytest.mark.usefixtures("site")


def test_no_kind_of_page_shows_through_its_alias(client, site):
    poem = make_poem()
    walks = publish_under(site, WalkIndexPage(title="Walks"))
    private = [
        make_collection("Secret shelf", [poem]),
        publish(make_issue([poem], "Secret issue")),
        make_poet("Secret poet"),
        make_essay(title="Secret essay"),
        publish_under(site, AboutPage(title="Secret page", show_in_menus=True)),
        publish_under(walks, WalkPage(title="Secret walk", nodes=[{}])),
    ]
    for page in private:
        alias = page.create_alias(update_slug=f"{page.slug}-alias")
        alias.create_alias(update_slug=f"{page.slug}-again")
    lists = ["/", "/collections/", "/poets/", "/essays/", "/walks/", "/feed/", "/sitemap.xml"]

    def showing():
        addresses = [*lists, poem.url, "/search/?q=secrets"]
        texts = {each: client.get(each).text.lower().replace("secrets", "") for each in addresses}
        return [address for address, text in texts.items() if "secret" in text]

    assert len(showing()) == len(lists) + 2
    for page in private:
        PageViewRestriction.objects.create(page=page, restriction_type="login")
    assert showing() == []


def test_a_credit_gives_a_private_poets_name_and_no_more(client):
    poem, poet = make_poem(poet="Quiet Poet"), make_poet("Quiet Poet")
    poet.introduction = "<p>Lives by a weir.</p>"
    poet.save_revision().publish()
    essay = make_essay(author=poet)
    pages = [poem, essay, publish(make_issue([poem, essay]))]
    assert all(poet.url in client.get(page.url).text for page in pages)
    PageViewRestriction.objects.create(page=poet, restriction_type="login")
    for page in pages:
        html = client.get(page.url).text
        assert ("Quiet Poet" in html, poet.url in html, "weir" in html) == (True, False, False)
