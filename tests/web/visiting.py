"""Someone at a browser."""

import re
from urllib.parse import urlencode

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
        self._browser, self._contexts = browser, []
        self.faults = []
        self.expects_refusals = False
        """Chromium logs every request that fails, even one that the page handles."""

    def open(self, url, view=None, space=None, **device):
        context = self._browser.new_context(**DESKTOP | device)
        self._contexts.append(context)
        page = context.new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("console", self._logged)
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("dialog", lambda dialog: (self.faults.append(f"alert({dialog.message})"), dialog.dismiss()))
        home = url.partition("#")[0]
        page.on("request", lambda sent: sent.url.startswith(home) or self.faults.append(sent.url))
        page.goto(f"{url}/#{view}?{urlencode({'space': space})}" if view else url)
        return page

    def leave(self):
        for context in self._contexts:
            context.close()

    def _logged(self, message):
        refusal = message.text.startswith("Failed to load resource")
        if message.type == "error" and not (refusal and self.expects_refusals):
            self.faults.append(message.text)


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
