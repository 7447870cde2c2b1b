"""Operations, on real servers."""

from playwright.sync_api import expect

from tests.app.http.serving import said, serving


def test_lag_builds_without_a_worker_and_drains_with_one(rig, space, visitor):
    with serving(**{name.removeprefix("NUCLEATE_").lower(): each for name, each in rig.env.items()}) as site:
        site.client.send([said(space, f"Note {number}") for number in range(3)] + [said(space)])
        page = visitor.open(f"{site.url}/#operations?space={space}")
        expect(page.get_by_text("Up ·")).to_have_count(3)
        expect(page.get_by_text("None is running")).to_be_visible()
        expect(page.locator(".cell.behind")).to_have_count(1)
        lag = page.locator(".figure", has_text="Lag").locator("strong")
        expect(lag).to_have_text("4")

        rig.start_worker()
        expect(lag).to_have_text("0")
        expect(page.get_by_text("1 running")).to_be_visible()
        expect(page.get_by_text(f"{rig.prefix}.events: 0, 1")).to_be_visible()
        expect(page.get_by_text("Descale the kettle")).to_be_visible()
        page.close()
