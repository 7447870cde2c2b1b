"""The star map and its replay."""

import re
import subprocess
from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.app.http.serving import said
from tests.app.web.visiting import PHONE, VIEWS, button, confirm, drill, entry, go, label, panel
from tests.commands import eventually, nucleate, spawn

SISTER = "My sister Clara lives in Porto"
MARKUP = "<img src=x onerror=alert(1)>"
KEEP_FLASH = """() => {
    const keep = () => (window.flashing ??= document.querySelector("canvas").toDataURL());
    const look = () => document.querySelector(".news") && requestAnimationFrame(keep);
    new MutationObserver(look).observe(document.querySelector(".caption"), { childList: true });
}"""
"""In the page, since a busy machine might ask only after the flash is over."""


def boxes(page):
    script = "all => all.map((each) => [each.textContent, each.getBoundingClientRect().toJSON()])"
    return page.locator(".label").evaluate_all(script)


def overlap(one, other):
    return all(one[a] < other[b] and other[a] < one[b] for a, b in (("left", "right"), ("top", "bottom")))


def tab_to(page, text):
    eventually(lambda: page.keyboard.press("Tab") or page.locator("button:focus", has_text=text).count())


def picture(page):
    return page.locator("canvas").evaluate("each => each.toDataURL()")


def test_drilling_from_a_galaxy_to_a_message(demo, visit):
    page = visit("map", demo, reduced_motion="no-preference")
    expect(label(page, "Ines")).to_be_visible()
    expect(page.locator(".label.galaxy")).to_have_count(5)
    label(page, "People").click()
    label(page, "Clara").click()
    for part in ("Clara lives in Porto", "Facts", "Episodes", "Bridges", "History"):
        expect(panel(page).get_by_text(part, exact=True)).to_be_visible()
    page.locator(".label.quote").filter(has_text="Clara brought her guitar").click()
    expect(panel(page).locator(".whole")).to_have_text("Clara brought her guitar and taught me three chords")


def test_the_keyboard_alone_reaches_a_message(demo, visit):
    page = visit("map", demo)
    label(page, "Places").wait_for()
    for wanted in ("Places", "Sintra", "took us five hours"):
        tab_to(page, wanted)
        page.keyboard.press("Enter")
    expect(panel(page).locator("h2")).to_have_text("Nuno")
    for key in ("Escape", "0"):
        page.keyboard.press(key)
    expect(panel(page)).to_be_hidden()
    left = label(page, "Ines").bounding_box()["x"]
    page.keyboard.press("ArrowLeft")
    eventually(lambda: label(page, "Ines").bounding_box()["x"] > left)


@pytest.mark.parametrize("device", [{}, PHONE], ids=["desktop", "phone"])
def test_labels_do_not_collide(demo, visit, device):
    page = visit("map", demo, **device)
    label(page, "Ines").wait_for()
    whole = boxes(page)
    drill(page, "Interests", "Kyoto")
    page.locator(".label.quote", has_text="Kyoto").first.wait_for()
    for shown in (whole, boxes(page)):
        assert len(shown) > 4
        assert [(a, b) for (a, one), (b, other) in combinations(shown, 2) if overlap(one, other)] == []


def test_a_crystallization_flashes_and_moves_nothing(site, space, visit):
    site.client.publish([said(space, SISTER), said(space)])
    page = visit("map", space)
    label(page, "Clara").wait_for()
    button(page, "Zoom out").click()
    label(page, "Projects").click(trial=True)
    before = {text: box for text, box in boxes(page) if text in ("Clara", "Porto", "You")}
    page.evaluate(KEEP_FLASH)
    site.client.publish(said(space, "I need to visit my brother Hugo in Madrid"))
    expect(page.locator(".news")).to_contain_text("Intent crystallized: Visit")
    flashing = eventually(lambda: page.evaluate("window.flashing"))
    eventually(lambda: picture(page) != flashing)
    expect(page.locator(".caption")).to_contain_text("3 events")
    assert len(before) == 3
    assert {text: box for text, box in boxes(page) if text in before} == before


def test_a_search_lights_its_hits_and_their_paths(demo, visit):
    page = visit("map", demo)
    label(page, "Tomato seedlings").wait_for()
    page.get_by_role("searchbox").fill("trip to Japan")
    page.keyboard.press("Enter")
    expect(panel(page).locator(".path").first).to_contain_text("via")
    expect(page.locator(".label.figure:not(.faint)", has_text="Japan").first).to_be_visible()
    expect(page.locator(".label.figure:not(.faint)", has_text="Tomato")).to_have_count(0)
    entry(page, "two weeks in Japan").click()
    expect(panel(page).locator(".whole")).to_contain_text("two weeks in Japan")


def test_the_panel_corrects_merges_unlinks_and_forgets(site, space, visit):
    client, secret = site.client, "Clara hides the key under the mat"
    client.publish([said(space, text) for text in (SISTER, secret, "I had lunch with my friend Sofia")])
    page = visit("map", space)
    drill(page, "People", "Clara")
    button(panel(page).get_by_role("listitem").filter(has_text="lives in Porto"), "Correct…").click()
    page.get_by_role("dialog").get_by_role("textbox").fill("Clara lives in Braga")
    confirm(page, "Correct")
    assert [each.object for each in client.facts(space) if each.subject == "Clara"] == ["Braga"]

    button(page, "Merge…").click()
    page.get_by_role("dialog").get_by_role("combobox").select_option(label="Sofia")
    confirm(page, "Merge")
    expect(panel(page)).to_contain_text("Also called Sofia")

    entry(page, "lunch with").click()
    button(page, "Unlink…").click()
    confirm(page, "Unlink")
    expect(panel(page).locator("h2")).to_have_text("Clara")
    expect(entry(page, "lunch with")).to_have_count(0)

    entry(page, secret).click()
    button(page, "Forget…").click()
    confirm(page, "Forget")
    assert secret not in str(client.export(space))
    drill(page, "People", "Clara")
    expect(entry(page, SISTER)).to_be_visible()
    expect(page.locator("main")).not_to_contain_text("under the mat")


def test_a_replay_shows_only_what_had_appeared(demo, visit):
    page = visit("replay", demo)
    today = label(page, "Dentist").bounding_box()
    expect(label(page, "Clara")).to_be_visible()
    page.get_by_role("slider").fill("420")
    expect(label(page, "Clara")).to_have_count(0)
    assert label(page, "Dentist").bounding_box() == today
    drill(page, "Projects")
    expect(entry(page, "ladder")).to_contain_text("open")
    page.get_by_role("slider").fill("900")
    expect(entry(page, "ladder")).to_contain_text("done")
    button(page, "Play").click()
    expect(entry(page, "electricity")).to_be_visible()


def test_markup_stays_text_in_every_view_and_in_the_replay_file(site, visitor, visit, tmp_path):
    words = f"Remind me to descale the kettle. It says </script><!-- {MARKUP}"
    sent = said(MARKUP, words, speaker=MARKUP, id="e1")
    site.client.publish([sent, sent | {"text": MARKUP}])
    site.client.rename(MARKUP, site.client.browse(MARKUP, "entities")[0].id, MARKUP)
    site.client.decide(MARKUP, MARKUP, topic=MARKUP)
    assert "default-src 'self';" in site.http.get("/").headers["Content-Security-Policy"]
    page = visit("now", MARKUP)
    expect(page.get_by_label("Space")).to_have_value(MARKUP)
    for view in VIEWS:
        go(page, view)
        if view in ("Star map", "Replay"):
            drill(page, "Projects", "kettle", words)
        expect(page.locator("main")).to_contain_text(MARKUP)
        expect(page.locator("main img")).to_have_count(0)

    nucleate("replay", file := tmp_path / "replay.html", "--space", MARKUP, "--data", site.settings.data)
    page = visitor.open(file.as_uri(), offline=True)
    expect(page).to_have_title(f"{MARKUP} · Nucleate replay")
    drill(page, "Projects", "kettle", words)
    expect(panel(page).locator("h2")).to_have_text(MARKUP)
    expect(panel(page).locator(".whole")).to_have_text(words)
    expect(page.locator("img")).to_have_count(0)
    expect(page.locator("meta[http-equiv]")).to_have_attribute("content", re.compile("^default-src 'none';"))


def test_the_demo_plays_in_the_dashboard(visitor):
    visitor.expects_refusals = True
    with spawn("demo", "--serve", stderr=subprocess.PIPE, text=True) as demo:
        try:
            page = visitor.open(re.search(r"http://\S+", demo.stderr.readline())[0])
            expect(label(page, "Ines")).to_be_visible()
            expect(page.locator(".caption")).to_contain_text(" events")
        finally:
            demo.terminate()
        assert (demo.wait(), demo.stderr.read().count("Traceback")) == (0, 0)
