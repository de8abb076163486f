"""What an editor does in the admin."""

from playwright.sync_api import expect

from tests.processes import PASSWORD


def log_in(tab, address):
    tab.goto(f"{address}/admin/")
    tab.get_by_label("Username").fill("admin")
    tab.get_by_label("Password").fill(PASSWORD)
    tab.get_by_role("button", name="Sign in").click()


def publish(tab):
    tab.get_by_role("button", name="More actions").click()
    tab.get_by_role("button", name="Publish", exact=True).click()
    expect(tab.locator(".messages")).to_contain_text("published")
