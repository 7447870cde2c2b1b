"""Someone at a browser."""

import re

from playwright.sync_api import expect

PATIENCE_MS = 20_000
DESKTOP = {"viewport": {"width": 1280, "height": 800}, "reduced_motion": "reduce"}
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
VIEWS = {
    "Now": ".bands",
    "Star map": ".label.core",
    "Replay": ".label.core",
    "Decisions": "h2:text-is('Rewrites')",
    "Operations": "h2:text-is('Rejects')",
}
"""What each draws last."""


class Visitor:
    def __init__(self, browser):
        self._browser, self._kept = browser, None
        self._pages, self._faults = [], []
        self.expects_refusals = False
        """Chromium logs every request that fails, even one that the page handles."""

    def open(self, address, **device):
        page, home = self._browser.new_page(**DESKTOP | device), address.partition("#")[0]
        self._pages.append(page)
        page.set_default_timeout(PATIENCE_MS)
        page.on("console", self._logged)
        page.on("pageerror", lambda error: self._faults.append(error.stack))
        page.on("dialog", lambda dialog: (self._faults.append(f"alert({dialog.message})"), dialog.dismiss()))
        page.on("request", lambda sent: sent.url.startswith(home) or self._faults.append(sent.url))
        page.goto(address)
        return page

    def return_to(self, address):
        """Tests share this tab, since starting one takes about as long as a test."""
        if self._kept:
            self._kept.goto(address)
        else:
            self._kept = self.open(address)
            self._pages.remove(self._kept)
        return self._kept

    def leave(self):
        """Returns what went wrong."""
        while self._pages:
            self._pages.pop().close()
        if self._kept:
            self._kept.evaluate("location.hash = 'now?space=nobody'")
            self._kept.locator(".notice, dialog").evaluate_all("all => all.forEach((each) => each.remove())")
            expect(self._kept.locator(".placeholder")).to_contain_text("nobody")
        faults, self._faults, self.expects_refusals = self._faults, [], False
        return faults

    def _logged(self, message):
        refusal = message.text.startswith("Failed to load resource")
        if message.type == "error" and not (refusal and self.expects_refusals):
            self._faults.append(message.text)


def go(page, view):
    page.get_by_role("link", name=view).click()
    expect(page).to_have_title(re.compile(f"^{view} ·"))
    expect(page.locator(VIEWS[view])).to_be_visible()


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def label(page, text):
    return button(page.locator(".labels"), text)


def panel(page):
    return page.get_by_role("complementary", name="Details")


def entry(page, text):
    return panel(page).locator(".entry").filter(has_text=text).first


def drill(page, galaxy, *entries):
    button(page, "Show the whole").click()
    label(page, galaxy).click()
    for text in entries:
        entry(page, text).click()


def confirm(page, verb):
    button(page.get_by_role("dialog"), verb).click()
    expect(page.get_by_role("dialog")).to_have_count(0)
