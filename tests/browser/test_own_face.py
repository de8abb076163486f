import pytest

from poems.models import SiteSettings
from scoring.engine.core.model import Models
from tests.browser.test_accessibility import needs_axe, problems
from tests.magazine import make_picture
from tests.poems.views.test_stall_maps import mapped


@needs_axe
@pytest.mark.parametrize(("scheme", "paper"), [("light", "255, 255, 255"), ("dark", "0, 0, 0")])
def test_the_palest_colours_and_a_crowded_masthead_pass_at_320_pixels(
    visit, poem, tiny, scheme, paper
):
    site = SiteSettings.load()
    site.name, site.tagline = "The Northumberland Quarterly Review", "Poems and prose " * 5
    site.logo, site.favicon = make_picture(900, 100), make_picture()
    site.light_paper, site.light_ink, site.light_accent = "#ffffff", "#767676", "#d83a00"
    site.dark_paper, site.dark_ink, site.dark_accent = "#000000", "#757575", "#6060ff"
    assert site.palette(scheme).faults() == {}
    link = ("elsewhere", {"label": "Send us poems", "address": "https://example.org"})
    site.menu, site.footer_links = [link] * 5, [link] * 3
    site.footer_text = '<p>Printed in <a href="https://example.org">Leith</a></p>'
    site.save()
    reader = visit(poem.url, width=320, height=2500, color_scheme=scheme)
    tab = reader.tab
    assert tab.evaluate("getComputedStyle(document.body).backgroundColor") == f"rgb({paper})"
    assert tab.locator(".masthead img").evaluate("logo => logo.naturalWidth") > 0
    reader.press("Remix Mode")
    reader.choose(1, 1)
    reader.word(2).click()
    assert problems(reader) == []
    mapped(poem, Models(tiny.load("gpt2"), tiny.load()))
    assert problems(visit(f"{poem.url}stalls/", width=320, color_scheme=scheme)) == []
