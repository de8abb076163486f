import pytest
from django.contrib.auth.models import User
from playwright.sync_api import expect

from poems.models import Witness
from tests.browser.editor import log_in, publish
from tests.browser.reader import before_scripts
from tests.browser.test_accessibility import needs_axe, problems
from tests.editions import DRAFT, PROOF, TEXT
from tests.pages import give_table, make_poem
from tests.poems.views.test_variorum import MENUS, witnesses
from tests.processes import PASSWORD


@pytest.fixture
def poem(site):
    page = make_poem(TEXT, poet="The Poet", witnesses=witnesses(A=DRAFT, B=PROOF, C=TEXT))
    give_table(page, MENUS)
    return page


def test_a_scholar_filters_by_keyboard_and_downloads_what_is_shown(visit, poem):
    scholar = visit(poem.url)
    scholar.tab.get_by_role("link", name="Variorum").click()
    expect(scholar(".entries")).to_contain_text("walking] running B")
    expect(scholar("#line-2 mark.substantive")).to_have_text(["[snow / sleet]", "running"])
    box = scholar.tab.get_by_label("A model’s proposals")
    box.focus()
    scholar.tab.keyboard.press("Space")
    expect(scholar(".entries")).not_to_contain_text("falling")
    expect(box).to_be_focused()
    scholar.tab.get_by_label("B", exact=True).uncheck()
    expect(scholar("thead .siglum")).to_have_text(["A", "C"])
    with scholar.tab.expect_download() as download:
        scholar.tab.get_by_role("link", name="TEI").click()
    xml = download.value.path().read_text()
    assert [word in xml for word in ("sleet", "running", "falling")] == [True, False, False]


def test_a_filter_ticked_before_the_script_came_is_applied(new_tab, poem, live_server):
    tab = new_tab()
    with before_scripts(tab, f"{live_server.url}{poem.url}variorum/"):
        tab.get_by_label("B", exact=True).uncheck()
    expect(tab.locator("thead .siglum")).to_have_text(["A", "C"])


def test_a_scholar_cites_a_long_poem_and_an_address_finds_its_line(visit):
    lines = [f"the heron of pool {n}" for n in range(1, 231)]
    page = make_poem("\n".join(lines), witnesses=witnesses(A="\n".join(lines[:-1])))
    scholar = visit(f"{page.url}variorum/")
    scholar.press("Get a permanent address")
    scholar.tab.goto(scholar("#citation a").inner_text() + "#line-225")
    expect(scholar("tr:target")).to_contain_text("pool 225")
    expect(scholar("tr:target")).to_be_in_viewport()
    expect(scholar(".entries")).to_contain_text("230 line omitted A")


def test_an_editor_adds_a_line_and_a_fragment_stays_on_its_own(site, new_tab, live_server):
    User.objects.create_superuser("admin", password=PASSWORD)
    scrap = Witness(siglum="F", transcription="the heron waits", extent="2")
    page, tab = make_poem("low water\nthe heron stands", witnesses=[scrap]), new_tab()
    log_in(tab, live_server.url)
    tab.goto(f"{live_server.url}/admin/pages/{page.pk}/edit/")
    verse = tab.locator("#id_published_text")
    verse.press("Control+Home")
    verse.press_sequentially("dusk\n")
    expect(tab.locator("#id_witnesses-0-extent")).to_have_value("3")
    verse.press_sequentially("and then\n")
    publish(tab)
    tab.goto(f"{live_server.url}{page.url}variorum/")
    expect(tab.locator(".entries > li")).to_have_text(["4 stands] waits F"])


def test_a_menu_labels_a_witnesss_reading_by_siglum(reader):
    assert [(word, origin) for word, origin, _ in reader.menu(0)] == [
        ("cools", "the poet’s word and the reading of B, C"),
        ("waits", "the reading of A and the model’s proposal"),
        ("hums", "the model’s proposal"),
    ]


@needs_axe
@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 320)])
def test_the_variorum_is_accessible_and_fits_a_printed_page(visit, poem, scheme, width):
    scholar = visit(f"{poem.url}variorum/", width=width, color_scheme=scheme)
    assert problems(scholar) == []
    scholar.press("Get a permanent address")
    expect(scholar("#citation")).to_be_visible()
    scholar.tab.set_viewport_size({"width": 640, "height": 900})
    scholar.tab.emulate_media(media="print")
    assert scholar(".collation").evaluate("table => table.scrollWidth <= table.clientWidth")
    expect(scholar("#citation")).to_be_visible()
    expect(scholar("#filters")).to_be_hidden()
