"""Now, Decisions and Operations, and the shell around every view."""

import json
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.app.http.serving import KETTLE, said, serving
from tests.app.web.visiting import PHONE, VIEWS, button, confirm, go
from tests.commands import eventually


def card(page, title):
    return page.get_by_role("article", name=title)


def statuses(site, space):
    return sorted(each.status for each in site.client.intents(space, status="all"))


def test_an_intent_appears_without_a_reload_and_is_marked_done(site, space, visit):
    page = visit("now", space)
    expect(page.locator(".placeholder")).to_contain_text(f"--space {space}")
    page.evaluate("window.unreloaded = true")
    site.client.publish(said(space, "Lovely morning"))
    expect(page.locator("h1")).to_have_text("Nothing is open")

    site.client.publish(said(space))
    kettle = card(page, "Descale the kettle")
    expect(kettle.locator("blockquote")).to_contain_text(KETTLE)
    expect(kettle).to_contain_text(site.client.intents(space)[0].why)
    expect(kettle.get_by_role("img", name="Density rose")).to_be_visible()

    button(kettle, "Done").click()
    expect(kettle).to_have_count(0)
    assert statuses(site, space) == ["done"]
    button(page, "Undo").click()
    expect(kettle).to_be_visible()
    assert page.evaluate("window.unreloaded")


def test_snoozing_waking_and_dismissing(site, space, visit):
    site.client.publish([said(space), said(space, "I need to renew my passport")])
    page = visit("now", space)
    button(card(page, "passport"), "Dismiss").click()
    expect(page.locator("h1")).to_have_text("1 open intent")
    button(card(page, "kettle"), "Snooze").click()
    confirm(page, "Snooze")
    assert statuses(site, space) == ["dismissed", "snoozed"]
    button(page, "Wake").click()
    expect(card(page, "kettle")).to_be_visible()


def test_a_recurring_trouble_shows_each_rise_to_its_threshold(demo, visit):
    knee = card(visit("now", demo), "knee")
    expect(knee).to_contain_text("Emergent")
    heights = knee.locator("circle").evaluate_all("all => all.map((each) => each.cy.baseVal.value)")
    threshold = knee.locator(".threshold").evaluate("each => each.getBBox().y")
    assert len(heights) > 2
    assert heights[-1] <= threshold < min(heights[:-1])


def test_a_topic_shows_its_chain_and_a_merge_is_accepted(site, space, visit):
    client = site.client
    client.publish(said(space, "We decided to use SQLite for Project Harbour, because it needs no server"))
    page = visit("decisions", space)
    expect(page.locator(".chain li")).to_contain_text(["In force"])
    client.publish(said(space, "We decided to use Postgres instead of SQLite for Project Harbour"))
    expect(page.locator(".chain li")).to_contain_text(["Reversed", "In force"])

    yesterday = datetime.now(UTC) - timedelta(days=1)
    client.publish(said(space, "I had lunch with my friend Sofia", at=yesterday))
    client.publish(said(space, "I met Sofia Mendes at the bakery"))
    button(page, "Merge").click()
    expect(page.locator(".debt").filter(has_text="merged")).to_be_visible()
    assert client.browse(space, "proposals") == []


def test_a_reject_is_mended_and_resent(site, space, visit):
    site.client.publish(said(space, id="e1"))
    page = visit("operations", space)
    expect(page.get_by_text("Up ·")).to_be_visible()
    (reject,) = site.client.publish(said(space, "I need to buy milk", id="e1")).rejected
    expect(page.get_by_text(reject.reason)).to_be_visible()

    button(page, "Resend…").click()
    record = page.get_by_role("dialog").get_by_role("textbox")
    button(page, "Resend").click()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_have_text(reject.reason)
    record.fill(json.dumps(json.loads(record.input_value()) | {"id": "e2"}))
    confirm(page, "Resend")
    expect(page.get_by_text("2 in the last minute")).to_be_visible()
    expect(page.get_by_text("Buy milk", exact=True)).to_be_visible()


def test_it_says_when_the_server_is_away_and_catches_up(visitor, tmp_path):
    visitor.expects_refusals = True
    with serving(data=tmp_path) as first:
        first.client.publish(said("ada"))
        page = visitor.open(first.url)
        expect(card(page, "kettle")).to_be_visible()
        expect(page.locator("#link")).to_have_text("Live")
    expect(page.locator("#link")).to_have_text("Reconnecting")
    expect(page.locator("#error-banner")).to_contain_text("out of date")
    with first.memory() as memory:
        memory.publish(said("ada", "I need to renew my passport"))
    with serving(int(first.url.rpartition(":")[2]), data=tmp_path):
        expect(card(page, "passport")).to_be_visible()
        expect(page.locator("#link")).to_have_text("Live")
        expect(page.locator("#error-banner")).to_be_hidden()


def test_a_key_signs_in_to_its_own_spaces_until_it_is_revoked(visitor, tmp_path):
    visitor.expects_refusals = True
    with serving(data=tmp_path) as site:
        site.client.publish([said("ada"), said("bob", "I need to renew my passport"), said("eve")])
        key = site.key("read", "ada", "bob")
        eventually(lambda: site.http.get("/v1/spaces").status_code == 401)
        page = visitor.open(site.url)
        for tried in ("nk_wrong", key):
            page.get_by_label("Key").fill(tried)
            page.keyboard.press("Enter")
            expect(page.locator("main")).to_contain_text(KETTLE if tried == key else "unknown or revoked")
        expect(button(page, "Done")).to_have_count(0)
        expect(page.get_by_label("Space").locator("option")).to_have_text(["ada", "bob"])
        page.get_by_label("Space").select_option("bob")
        expect(page.get_by_role("article")).to_contain_text(["passport"])
        expect(page.locator("main")).not_to_contain_text("kettle")
        go(page, "Operations")
        site.revoke(key)
        expect(page.locator("h1")).to_have_text("Sign in")


def test_every_view_fits_a_phone_and_the_theme_is_kept(demo, visit):
    page = visit("now", demo, color_scheme="dark", **PHONE)
    for view in VIEWS:
        go(page, view)
        widths = page.locator("html, main").evaluate_all("all => all.map((each) => each.scrollWidth)")
        assert max(widths) == PHONE["viewport"]["width"], view
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    button(page, "Switch between light and dark").tap()
    page.reload()
    expect(page.locator("html[data-theme]")).to_have_css("color-scheme", "light")
