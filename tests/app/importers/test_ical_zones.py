import pytest

from tests.app.importers.calendars import calendar, entry, one, zone
from tests.app.importers.reading import events

AMERICAN = ("-0500", "-0400", "3;BYDAY=2SU", "11;BYDAY=1SU")


def placed(event):
    return event.start.isoformat().removeprefix("2025-06-09T"), event.zone, event.timezone


@pytest.mark.parametrize(
    ("tzid", "name", "offset"),
    [
        ("europe/oslo", "Europe/Oslo", "+02:00"),
        ('"Pacific Standard Time"', "America/Los_Angeles", "-07:00"),
        ("/mozilla.org/20050126_1/America/Argentina/Salta", "America/Argentina/Salta", "-03:00"),
        ("(UTC+01:00) Amsterdam, Berlin, Bern", "Europe/Amsterdam", "+02:00"),
        ('"(GMT-05:00) Eastern Time (US & Canada)"', "America/New_York", "-04:00"),
        ('"GMT+05:30"', None, "+05:30"),
    ],
)
def test_zone_names(tzid, name, offset):
    assert placed(one(f"DTSTART;TZID={tzid}:20250609T100000")) == (f"10:00:00{offset}", name, None)


@pytest.mark.parametrize(
    ("tzid", "rules", "name", "offset"),
    [
        ("Customized Time Zone", ("+0100", "+0200"), "Europe/Berlin", "+02:00"),
        ("Customized Time Zone", AMERICAN, "America/New_York", "-04:00"),
        ("EST", AMERICAN, "America/New_York", "-04:00"),
        ("Moon base", ("+0110", "+0210"), None, "+02:10"),
    ],
)
def test_a_defined_zone_is_matched_by_its_offsets(tzid, rules, name, offset):
    event = one(f"DTSTART;TZID={tzid}:20250609T100000", top=zone(tzid, *rules))
    assert placed(event) == (f"10:00:00{offset}", name, None)


def test_each_calendar_has_its_own_zones_wherever_it_defines_them():
    meeting = entry("DTSTART;TZID=Home:20250609T100000")
    both = calendar(meeting, zone("Home", "+0000", "+0100")) + calendar(zone("Home", *AMERICAN), meeting)
    assert [event.zone for event in events(both)] == ["Europe/London", "America/New_York"]


def test_a_floating_time_floats_until_a_zone_is_given():
    start, tokyo, own = "DTSTART:20250609T100000", "Asia/Tokyo", "X-WR-TIMEZONE:Europe/Oslo"
    assert placed(one(start)) == ("10:00:00", None, None)
    assert placed(one(start, timezone="asia/tokyo")) == ("10:00:00+09:00", tokyo, tokyo)
    assert placed(one(start, top=own, timezone=tokyo)) == ("10:00:00+02:00", "Europe/Oslo", "Europe/Oslo")


def test_a_utc_time_repeats_in_utc_unless_the_calendar_has_a_zone():
    start = "DTSTART:20250609T100000Z"
    assert placed(one(start, timezone="Asia/Tokyo")) == ("10:00:00+00:00", "UTC", "Asia/Tokyo")
    assert placed(one(start, top="X-WR-TIMEZONE:Europe/Oslo")) == (
        "12:00:00+02:00",
        "Europe/Oslo",
        "Europe/Oslo",
    )


def test_the_flag_stands_in_for_an_unknown_zone():
    assert one("DTSTART;TZID=Nowhere:20250609T100000", timezone="Asia/Tokyo").zone == "Asia/Tokyo"


def test_a_definition_whose_rules_are_not_yearly_is_not_expanded():
    endless = zone("CET", "+0100", "+0200").replace("YEARLY", "SECONDLY")
    assert one("DTSTART;TZID=CET:20250609T100000", top=endless).zone == "CET"


def test_an_impossible_definition_yields_to_the_zones_name():
    broken = zone("CET", "+0100", "+0200", autumn="12;BYDAY=53SU")
    assert one("DTSTART;TZID=CET:20250609T100000", top=broken).zone == "CET"
