"""The reader's main path in Firefox and in WebKit, which Playwright drives only in its own builds."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.pages import WORDS, give_table, make_poem


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.skip(f"{names[0]} is not installed")


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = os.path.realpath(program("firefox-esr", "firefox"))
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit():
    """It has no headless mode, so it gets a screen of its own."""
    path, options = program("WebKitWebDriver"), webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    command = [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            variables = {**os.environ, "DISPLAY": f":{screen.stdout.readline().strip()}"}
            with webdriver.WebKitGTK(
                options, webdriver.WebKitGTKService(path, env=variables)
            ) as driver:
                yield driver
        finally:
            screen.terminate()


@pytest.mark.parametrize("launch", [firefox, webkit])
def test_a_reader_plays_the_game_changes_a_word_and_shares_it(site, live_server, launch):
    page = make_poem("The kettle cools beside the door,\nand rain is on the hill.", title="Evening")
    scores = [-3.0 * first * second for first in (0, 1) for second in (0, 1)]
    give_table(page, {"cools": ["sings"], "rain": ["snow"]}, scores, words=WORDS)
    with launch() as driver:
        wait = WebDriverWait(driver, 30, 0.1, [StaleElementReferenceException])

        def seen(selector, text=""):
            def find(_):
                found = driver.find_elements(By.CSS_SELECTOR, selector)
                return next((e for e in found if e.is_displayed() and text in e.text), None)

            return wait.until(find, f"{selector} with {text!r}")

        driver.get(live_server.url + page.url)
        seen("#game").click()
        for number in "123":
            seen("#question", f"{number} of 3")
            seen('.guesses [data-option="0"]').click()
            seen("#answer", "You found it")
            seen("#next").click()
        seen("#tally", "You found 3")
        seen("#ending a").click()
        seen("#poem-text .underlined", "cools").click()
        seen(".option", "sings").click()
        seen("#poem-text .shifted", "rain")
        seen("#ripple li", "50% → 95%")
        seen("#more").click()
        seen("#standing td", "32.8%")
        seen("#share").click()
        driver.get(seen("#shared a").get_attribute("href"))
        seen(".apparatus .selected", "sings")
