import pytest

from nucleate.importers import SourceError, SpaceDefaults
from tests.app.importers.reading import imported


def days(*dates, **hints):
    chat = "".join(f"{date}, 10:00 - Bo: message {number}\n" for number, date in enumerate(dates))
    return [event if isinstance(event, str) else str(event.at.date()) for event in imported(chat, **hints)]


@pytest.mark.parametrize(
    "lead",
    [
        "6/19/25, 9:05\u202fPM - ",
        "19/06/2025, 21:05 - ",
        "19/6/25, 9:05 p.\u00a0m. - ",
        "19.06.25, 9:05 abends - ",
        "19/06/2025 à 21:05 - ",
        "19/06/2025 9:05 da noite - ",
        "19-06-2025 21:05 - ",
        "19.6.2025 klo 21.05 - ",
        "19/06/25 21.05 - ",
        "19.06.2025 г., 21:05 ч. - ",  # noqa: RUF001
        "19.06.2025 ÖS 9:05 - ",
        "2025-06-19, 9:05 p.m. - ",
        "2025-06-19 21 h 05 - ",
        "2025. 6. 19. 오후 9:05 - ",
        "2025/6/19 晚上9:05 - ",
        "2025年6月19日 21:05 - ",
        "21:05, 19/06/2025 - ",
        "19/6/68 21:05 - ",
        "19/6/2568 21:05 น. - ",
        "\u200f١٩\u200f/٦\u200f/٢٠٢٥، ٩:٠٥ م - ",  # noqa: RUF001
        "۱۴۰۴/۳/۲۹، ۲۱:۰۵ - ",  # noqa: RUF001
        "[19.06.25, 21:05:00] ",
        "\u200e[6/19/25, 9:05:00\u202fPM] ",
        "[2025-06-19 21:05:00] ",
        "[21:05, 19/06/2025] ",
        "19/06/2025 21:05:00: ",
    ],
)
def test_any_locales_stamp_is_read(lead):
    (event,) = imported(f"{lead}Bo: hello: you\n")
    assert (event.at.isoformat(), event.speaker, event.text) == (
        "2025-06-19T21:05:00+00:00",
        "Bo",
        "hello: you",
    )


@pytest.mark.parametrize(
    ("clock", "hour"),
    [("12:30 AM", 0), ("12:30 PM", 12), ("1:30 nachts", 1), ("中午12:30", 12), ("晚上12:30", 0)],
)
def test_the_hours_around_noon_and_midnight(clock, hour):
    assert imported(f"19/06/25, {clock} - Bo: hi")[0].at.hour == hour


def test_one_late_date_settles_the_whole_file():
    assert days(*["3/4/25"] * 2000, "3/13/25")[0] == "2025-03-04"
    assert days("3/4/25", "13/4/25")[0] == "2025-04-03"


def test_time_runs_forwards():
    assert days("5/1/25", "11/1/25", "2/2/25") == ["2025-01-05", "2025-01-11", "2025-02-02"]
    assert days("1/5/25", "1/11/25", "2/2/25") == ["2025-01-05", "2025-01-11", "2025-02-02"]


def test_dots_and_symmetric_dates_need_no_flag():
    assert days("03.04.25") + days("4/4/25") == ["2025-04-03", "2025-04-04"]


def test_a_short_year_may_come_first():
    assert days("25/03/14", "25/03/15", "25/03/17")[0] == "2025-03-14"
    with pytest.raises(SourceError, match="--year-first"):
        days("25/03/14", "25/03/15")
    assert days("25/03/14", "25/03/15", date_order="year")[0] == "2025-03-14"


def test_an_ambiguous_file_is_refused_with_the_flags():
    with pytest.raises(SourceError, match=r"'3/4/25, 10:00' on line 1 .* --day-first or --month-first"):
        days("3/4/25", "3/5/25")
    assert days("3/4/25", date_order="day") + days("3/4/25", date_order="month") == [
        "2025-04-03",
        "2025-03-04",
    ]


def test_the_file_overrules_a_flag_that_cannot_be_right():
    notes = []
    assert days("13/4/25", date_order="month", on_note=notes.append) == ["2025-04-13"]
    assert "--month-first does not fit" in notes[0]


def test_dates_that_disagree_are_named():
    with pytest.raises(SourceError, match=r"disagree: '13/4/25.* '4/14/25"):
        days("13/4/25", "4/14/25")


def test_an_impossible_stamp_rejects_only_its_message():
    assert days("13/4/25", "31/2/25") == [
        "'31/2/25, 10:00' is no time with the day first; correct it",
        "2025-04-13",
    ]
    assert "'zz' means" in imported("13/4/25, 9:00 am - Bo: a\n13/4/25, 9:00 zz - Bo: b")[0]


def test_the_zone_is_the_option_or_the_spaces_or_utc_and_never_changes_an_id():
    chat, notes = "19/06/25, 12:00 - Bo: hi", []
    lisbon = {"load_defaults": lambda: SpaceDefaults(timezone="Europe/Lisbon")}
    events = imported(chat, timezone="asia/tokyo", **lisbon) + imported(chat, timezone=None, **lisbon)
    events += imported(chat, timezone=None, on_note=notes.append)
    assert [event.at.hour for event in events] == [3, 11, 12]
    assert len({event.id for event in events}) == 1
    assert "--timezone" in notes[0]


def test_the_hour_that_autumn_repeats_keeps_its_order():
    chat = "".join(f"26/10/25, {clock} - Bo: up\n" for clock in ("02:50", "02:10", "02:20", "03:00"))
    times = [f"{event.at:%H:%M}" for event in imported(chat, timezone="Europe/Berlin")]
    assert times == ["00:50", "01:10", "01:20", "02:00"]
