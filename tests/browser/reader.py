"""What a reader does on a poem's page, and the figures that a table implies."""

from contextlib import contextmanager

import numpy as np

from poems.rendering.wording import percent
from scoring.arithmetic import menu_shares
from scoring.document import shape


class Reader:
    def __init__(self, tab):
        self.tab = tab

    def __call__(self, selector):
        return self.tab.locator(selector)

    def press(self, name):
        self.tab.get_by_role("button", name=name, exact=True).click()

    def word(self, index):
        return self("#poem-text .word.underlined").nth(index)

    @property
    def words(self):
        return self("#poem-text .word.underlined").all_text_contents()

    def choose(self, index, option):
        self.word(index).click()
        self(f'.option[data-option="{option}"]').click()

    def menu(self, index):
        """The word, origin and share of each option that the menu shows."""
        self.word(index).click()
        rows = self(".option").evaluate_all(
            """rows => rows.map(row => [
                row.querySelector(".text").textContent,
                row.parentElement.ariaLabel,
                row.querySelector(".share")?.textContent,
            ])"""
        )
        self.notes = self("#menu-notes").inner_text()
        self.tab.keyboard.press("Escape")
        return [tuple(filter(None, row)) for row in rows]

    def shares(self, index):
        return [share for _, _, share in self.menu(index)]

    def open_desk(self):
        if self("#desk[hidden]").count():
            self.press("More")

    def unfold(self, instrument):
        self.open_desk()
        self(f"#{instrument} summary").click()

    def unfold_all(self):
        self.open_desk()
        for summary in self("details:not([open]) summary").element_handles():
            summary.click()

    def share(self):
        """The link that Share gives."""
        self.press("Share")
        return self("#shared a").get_attribute("href")


def scores_of(document):
    (table,) = document["passages"]
    return np.array(table["scores"], dtype=float).reshape(shape(table["menus"]))


def as_percentages(shares):
    """A menu gives its least shares as odds."""
    return ["<0.1%" if share.startswith("1 in") else share for share in shares]


def implied(document, selection, menu, temperature=1):
    return [
        percent(share) for share in menu_shares(scores_of(document), selection, menu, temperature)
    ]


@contextmanager
def before_scripts(tab, address):
    """Open a page as on a slow connection: its scripts arrive only as the block ends."""
    held = []
    tab.route("**/*.js*", lambda route: held.append(route))
    tab.goto(address, wait_until="commit")
    yield
    for route in held:
        route.continue_()
    tab.unroute("**/*.js*")
    tab.wait_for_load_state()
