"""A lesson from setting to CSV, on a teacher's screen and three phones."""

import pytest
from django.conf import settings
from django.contrib.auth.models import Permission, User
from django.test import Client
from playwright.sync_api import expect

from poems.classroom.models import Student
from poems.models import Job
from poems.worker.runner import Runner
from tests.browser.reader import Reader
from tests.browser.test_accessibility import needs_axe, problems
from tests.pages import give_table, make_poem, run_jobs
from tests.poems.classroom.people import POEM, rows_in

pytestmark = needs_axe


def press(tab, name):
    tab.get_by_role("button", name=name, exact=True).click()


def assert_accessible(*tabs):
    for tab in tabs:
        assert problems(Reader(tab)) == [], tab.url


def catch_up(*phones):
    """As when a phone is picked up again, which spares the test the wait for its next look."""
    for phone in phones:
        phone.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


@pytest.fixture
def desk(new_tab, live_server, site):
    """A teacher's tab, at the form for a scored poem."""
    give_table(make_poem(POEM, "Evening", poet="Anon"))
    Job.objects.all().delete()
    user = User.objects.create_user("teacher")
    user.user_permissions.set(
        Permission.objects.filter(codename__in=["access_admin", "add_exercise"])
    )
    (client := Client()).force_login(user)
    tab, name = new_tab(width=320, height=2400), settings.SESSION_COOKIE_NAME
    tab.context.add_cookies(
        [{"name": name, "value": client.cookies[name].value, "url": live_server.url}]
    )
    tab.goto(f"{live_server.url}/admin/")
    tab.get_by_role("link", name="Set an exercise").click()
    assert_accessible(tab)
    tab.get_by_role("link", name="Evening").click()
    return tab


def joined(new_tab, link, nickname, **options):
    phone = new_tab(width=320, height=1000, **options)
    phone.goto(link)
    phone.get_by_label("Choose a nickname").fill(nickname)
    press(phone, "Join")
    expect(phone.locator("#sheet")).to_be_visible()
    phone.wait_for_load_state()
    return phone


def test_a_lesson_from_setting_to_csv(desk, new_tab, live_server, tiny):
    press(desk, "Take the most surprising")
    expect(desk.locator("#chosen")).to_contain_text("5 words chosen")
    for box in desk.locator(".classroom-poem input").all():
        box.set_checked(
            box.evaluate("box => ['cools', 'rain'].includes(box.parentElement.textContent)")
        )
    desk.get_by_label("Questions").fill("Why does rain walk?")
    assert_accessible(desk)
    press(desk, "Set the exercise")
    code, link = desk.locator("#code").text_content(), desk.locator("#link").text_content()
    with desk.expect_popup() as opened:
        desk.get_by_role("link", name="Open the projector").click()
    wall = opened.value
    expect(wall.locator(".big-code")).to_have_text(code)

    # One student uses the keyboard alone, and types the code.
    keys, sent = new_tab(width=320, height=1000), []
    keys.on("response", lambda reply: sent.append(reply) if "/class/" in reply.url else None)
    keys.goto(f"{live_server.url}/class")
    assert_accessible(keys, wall)
    expect(keys.locator("#code")).to_be_focused()
    keys.keyboard.type(f"{code.lower()}\n")
    expect(keys.get_by_label("Choose a nickname")).to_be_focused()
    assert_accessible(keys)
    keys.keyboard.type("Kit\n")
    keys.wait_for_selector("#sheet")
    keys.wait_for_load_state()
    keys.keyboard.press("Tab")
    keys.keyboard.type("sings\nSnow\nIt is slow.")
    keys.keyboard.press("Tab")
    keys.keyboard.press("Enter")
    expect(keys.locator("#handed-in")).to_be_focused()
    assert "rain" not in keys.content() + sent[-1].text()

    # One reloads, and one loses the connection and closes the page before it is back.
    wren = joined(new_tab, link, "Wren", color_scheme="dark")
    held = []  # She types before the page's script has arrived.
    wren.route("**/student.js", lambda route: held.append(route), times=1)
    wren.reload(wait_until="commit")
    wren.get_by_label("Gap 2").fill(" snow")
    held[0].continue_()
    expect(wren.locator("#saving")).to_have_text("Saved")
    wren.reload()
    expect(wren.get_by_label("Gap 2")).to_have_value("snow")
    moth = joined(new_tab, link, "Moth")
    # Not `set_offline`, under which a page that is being left can still get a request through.
    moth.context.route("**/answers/*", lambda route: route.abort())
    moth.get_by_label("Gap 1").fill("rude")
    moth.get_by_label("Gap 2").fill("snwo")
    expect(moth.locator("#saving")).to_contain_text("Not sent yet")
    moth.goto("about:blank")
    moth.context.unroute("**/answers/*")
    moth.goto(link)
    expect(moth.get_by_label("Gap 2")).to_have_value("snwo")
    expect(moth.locator("#saving")).to_have_text("Saved")

    expect(wall.locator("#joined")).to_have_text("3 joined, 1 handed in")
    press(wall, "Begin")
    expect(wall.locator("#answered")).to_have_text("2 of 3 answered")
    desk.get_by_label("rude").check()
    desk.locator("#gap-1").get_by_role("button", name="Hide").click()
    for word in ("snow", "snwo"):
        desk.get_by_label(word).check()
    desk.locator("#gap-2").get_by_role("button", name="Merge").click()
    expect(desk.locator("#gap-2")).to_contain_text("with snwo")
    assert_accessible(desk, wall, wren)

    words = wall.locator("#bars tbody bdi")
    wren.get_by_label("Why does").press_sequentially("It is ")
    press(wall, "Show the guesses")
    expect(words).to_have_text(["sings"])
    wall.keyboard.press("ArrowRight")
    expect(words).to_have_text(["sings", "cools"])
    catch_up(wren)
    expect(wren.locator(".revealed")).to_have_text(["cools"])
    wren.keyboard.type("late.")  # The reveal has not taken the cursor away.
    expect(wren.get_by_label("Why does")).to_have_value("It is late.")
    press(wall, "Gap 2 3 answers")
    for step in ("Show the guesses", "Reveal the word", "Ask the model"):
        press(wall, step)
    expect(wall.locator("#method")).to_contain_text("No worker")
    run_jobs(Runner("test", tiny.pair()))
    expect(wall.locator("td.of-model")).to_have_count(2)
    expect(wall.locator(".is-published th")).to_have_text("rain the poet’s word")
    catch_up(keys, wren)
    expect(keys.get_by_label("Why does rain walk?")).to_have_value("It is slow.")
    expect(keys.locator("#poem-heading")).to_contain_text("Evening")
    assert_accessible(wall, keys)

    with desk.expect_download() as download:
        desk.get_by_role("link", name="Counts as CSV").click()
    rows = rows_in(download.value.path().read_bytes())
    assert [
        (row["guess"], row["count"], row["cloze_probability"], bool(row["model_share"]))
        for row in rows
    ] == [
        ("rude", "1", "0.5", False),
        ("sings", "1", "0.5", False),
        ("snow", "3", "1.0", True),
    ]
    desk.get_by_role("link", name="Read the hand-ins").click()
    expect(desk.locator(".written")).to_have_text(["It is slow.", "It is late."])
    assert_accessible(desk)


def test_menus_in_a_cloze_study_and_a_close_reading(desk, new_tab):
    form = desk.url
    desk.get_by_label("Chosen from a menu").check()
    desk.get_by_label("only up to each gap").check()
    for word in ("cools", "rain"):
        desk.get_by_role("checkbox", name=word, exact=True).check()
    desk.get_by_label("Your words beside “cools”").fill("hums")
    press(desk, "Set the exercise")
    phone = joined(new_tab, desk.locator("#link").text_content(), "Wren")
    asked = []
    phone.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    press(phone, "Read on")
    assert "without a guess" in asked[0]
    phone.get_by_label("Gap 1").select_option("hums")
    expect(phone.locator("#poem")).not_to_contain_text("beside")
    press(phone, "Read on")
    expect(phone.get_by_label("Gap 2")).to_be_focused()
    expect(phone.get_by_label("Gap 2")).to_have_value("")
    assert_accessible(phone)
    assert Student.objects.get().answers == {"gap-1": "hums"}

    desk.goto(form)
    desk.get_by_label("Change a word").check()
    press(desk, "Set the exercise")
    phone = joined(new_tab, desk.locator("#link").text_content(), "Wren")
    phone.get_by_role("radio", name="door").check()
    phone.get_by_label("In place of “door”").fill("sea")
    expect(phone.locator("#poem-text .line").first).to_have_text(
        "The kettle cools beside the sea,", use_inner_text=True
    )
    press(phone, "Hand in")
    expect(phone.locator("#refusals")).to_contain_text("Say what is lost")
    phone.get_by_label("What is lost?").fill("The house")
    phone.get_by_label("What is gained?").fill("Room")
    press(phone, "Hand in")
    expect(phone.locator("#handed-in")).to_be_visible()
    phone.get_by_role("radio", name="kettle").check()
    expect(phone.get_by_label("In place of “kettle”")).to_have_value("")
    assert_accessible(phone)
    desk.get_by_role("link", name="Read the hand-ins").click()
    expect(desk.locator(".hand-in .chosen")).to_have_text("sea")
