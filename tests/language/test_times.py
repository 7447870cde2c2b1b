"""Days, clock times and ranges, as said on Wednesday 11 June 2025 at 10:30 in London."""

from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import pytest

from nucleate.language.times import TimeMention, find_times

LONDON = ZoneInfo("Europe/London")
NOW = datetime(2025, 6, 11, 10, 30, tzinfo=LONDON)


def only(text: str, now: datetime = NOW, **options: Any) -> TimeMention:
    (mention,) = find_times(text, now, **options)
    return mention


def local(moment: str) -> datetime:
    return datetime.fromisoformat(moment if moment[4] == "-" else f"2025-{moment}").replace(tzinfo=LONDON)


def table(rows: str) -> list[tuple[str, ...]]:
    return [tuple(cell.strip() for cell in row.split("|")) for row in rows.strip().splitlines()]


DAYS = """
    bins out tmrw                      | 06-12
    the day after tomorrow             | 06-13
    on Friday                          | 06-13
    on Wednesday                       | 06-18
    this Wednesday                     | 06-11
    next fri                           | 06-20
    last Monday                        | 06-02
    this past Monday                   | 06-09
    see you Sat                        | 06-14
    wed works                          | 06-18
    Thursday next week                 | 06-19
    a week on Friday                   | 06-20
    Friday week                        | 06-20
    in a fortnight                     | 06-25
    in a couple of days                | 06-13
    in 3 business days                 | 06-16
    ten days ago                       | 06-01
    rent is due the 1st                | 07-01
    on the 31st                        | 07-31
    tuesday the 15th                   | 07-15
    Tue. June 17                       | 06-17
    the twenty-third of August         | 08-23
    5 May                              | 2026-05-05
    Feb 29                             | 2028-02-29
    on 27.5.                           | 2026-05-27
    7/27                               | 07-27
    2031-02-03                         | 2031-02-03
    9 Nov '27                          | 2027-11-09
    end of the month                   | 06-30
    eow                                | 06-13
    end of next week                   | 06-20
    mid March                          | 2026-03-15
    the first Monday of September      | 09-01
    end of August                      | 08-31
    on the 15                          | 06-15
    the third Tuesday                  | 06-17
    a week before the end of the month | 06-23
    Easter                             | 2026-04-05
    the Friday before Christmas        | 12-19
    tomorrow (Thursday)                | 06-12
"""


@pytest.mark.parametrize(("text", "day"), table(DAYS))
def test_a_day_runs_from_midnight_to_midnight(text: str, day: str) -> None:
    mention = only(text)
    assert (mention.start, mention.end) == (local(day), local(day) + timedelta(1))
    assert (mention.grain, mention.dated, mention.rule) == ("day", True, None)


CLOCKS = """
    remind me at 11                    | 06-11 11:00
    remind me at 9 to stretch          | 06-11 21:00
    9am                                | 06-12 09:00
    0930 hrs                           | 06-12 09:30
    half past six                      | 06-11 18:30
    half six                           | 06-11 18:30
    quarter to five                    | 06-11 16:45
    noon                               | 06-11 12:00
    5ish                               | 06-11 17:00
    18h30                              | 06-11 18:30
    3pm UTC                            | 06-11 16:00
    3pm EST                            | 06-11 21:00
    3pm ET                             | 06-11 20:00
    2025-07-01T09:30+02:00             | 07-01 08:30
    tomorrow at 3                      | 06-12 15:00
    at 8 tomorrow                      | 06-12 08:00
    dinner tomorrow at 8               | 06-12 20:00
    9am sharp on thurs                 | 06-12 09:00
    Wednesday at 5                     | 06-11 17:00
    Wednesday 9am                      | 06-18 09:00
    tonite at 10                       | 06-11 22:00
    Friday night at 1                  | 06-14 01:00
    midnight on Friday                 | 06-14 00:00
    cob tomorrow                       | 06-12 17:00
    eod Friday                         | 06-13 23:59:59
    in half an hour                    | 06-11 11:00
    in an hour and a half              | 06-11 12:00
    in 2h30m                           | 06-11 13:00
    this time tomorrow                 | 06-12 10:30
    30 minutes before 5pm              | 06-11 16:30
"""


@pytest.mark.parametrize(("text", "moment"), table(CLOCKS))
def test_a_clock_time_is_one_moment(text: str, moment: str) -> None:
    mention = only(text)
    assert (mention.start, mention.end, mention.grain) == (local(moment), local(moment), "time")
    assert mention.start.tzinfo is LONDON


SPANS = """
    tomorrow morning                   | 06-12 08:00 | 06-12 12:00 | part
    first thing Monday                 | 06-16 08:00 | 06-16 09:00 | part
    tonight                            | 06-11 20:00 | 06-12 00:00 | part
    this weekend                       | 06-14       | 06-16       | week
    next week                          | 06-16       | 06-23       | week
    early next week                    | 06-16       | 06-18       | week
    in March                           | 2026-03-01  | 2026-04-01  | month
    next year                          | 2026-01-01  | 2027-01-01  | year
    tomorrow 2-4                       | 06-12 14:00 | 06-12 16:00 | time
    11-1pm                             | 06-11 11:00 | 06-11 13:00 | time
    10pm to 2am                        | 06-11 22:00 | 06-12 02:00 | time
    between 2 and 4pm on Friday        | 06-13 14:00 | 06-13 16:00 | time
    noon to 2pm tomorrow               | 06-12 12:00 | 06-12 14:00 | time
    June 20-25                         | 06-20       | 06-26       | day
    from Monday to Friday              | 06-16       | 06-21       | day
    28 December to 3 January 2027      | 2026-12-28  | 2027-01-04  | day
"""


@pytest.mark.parametrize(("text", "start", "end", "grain"), table(SPANS))
def test_a_span_has_an_exclusive_end(text: str, start: str, end: str, grain: str) -> None:
    mention = only(text)
    assert (mention.start, mention.end, mention.grain) == (local(start), local(end), grain)


RECURRENCES = """
    every other Tuesday                | 06-17       | FREQ=WEEKLY;INTERVAL=2;BYDAY=TU
    every weekday at 7                 | 06-12 07:00 | FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR
    on Mondays and Thursdays           | 06-12       | FREQ=WEEKLY;BYDAY=MO,TH
    every Mon, Wed and Fri at 6pm      | 06-11 18:00 | FREQ=WEEKLY;BYDAY=MO,WE,FR
    first Monday of each month         | 07-07       | FREQ=MONTHLY;BYDAY=1MO
    monthly on the 1st                 | 07-01       | FREQ=MONTHLY;BYMONTHDAY=1
    the last day of every month        | 06-30       | FREQ=MONTHLY;BYMONTHDAY=-1
    every 3 weeks                      | 07-02       | FREQ=WEEKLY;INTERVAL=3
    every 2 hours                      | 06-11 12:30 | FREQ=HOURLY;INTERVAL=2
    at 10 every night                  | 06-11 22:00 | FREQ=DAILY
    every year on 3 March              | 2026-03-03  | FREQ=YEARLY;BYMONTH=3;BYMONTHDAY=3
    every Friday at 9pm PST            | 06-14 06:00 | FREQ=WEEKLY;BYDAY=SA
"""


@pytest.mark.parametrize(("text", "first", "rule"), table(RECURRENCES))
def test_a_recurrence_starts_at_its_first_occurrence(text: str, first: str, rule: str) -> None:
    mention = only(text)
    assert (mention.start, mention.rule) == (local(first), rule)


ROLES = """
    on Friday                          | at
    the ladder can wait till Saturday  | by
    due on the 30th                    | by
    no later than noon                 | by
    within 3 days                      | by
    tomorrow by 5pm                    | by
    Friday at the latest               | by
    starting next week                 | from
    not before Monday                  | from
"""


@pytest.mark.parametrize(("text", "role"), table(ROLES))
def test_the_words_around_a_time_give_its_role(text: str, role: str) -> None:
    assert only(text).role == role


PAST = """
    on Friday                          | 06-06
    on the 20th                        | 05-20
    in September                       | 2024-09-01
    at 9                               | 06-11 09:00
    at the weekend                     | 06-07
    next Friday                        | 06-20
"""


@pytest.mark.parametrize(("text", "start"), table(PAST))
def test_preferring_the_past_turns_only_undirected_times(text: str, start: str) -> None:
    assert only(text, prefer="past").start == local(start)


def test_day_first_settles_only_ambiguous_numbers() -> None:
    assert only("on 3/4/2026").start == local("2026-03-04")
    assert only("on 3/4/2026", day_first=True).start == local("2026-04-03")
    assert only("on 7/27", day_first=True).start == local("07-27")


def test_a_bare_hour_is_not_put_in_the_night() -> None:
    assert only("at 3", local("06-11 16:00")).start == local("06-12 15:00")


def test_a_clock_time_alone_is_undated() -> None:
    assert not only("at 5pm").dated
    assert only("today at 5pm").dated


def test_a_clock_time_assumes_the_day_named_earlier_in_its_clause() -> None:
    _, clock = find_times("remind me tomorrow to ring the vet at 5", NOW)
    assert (clock.start, clock.dated) == (local("06-12 17:00"), False)
    _, clock = find_times("the vet is on Friday, so remind me at 5", NOW)
    assert clock.start == local("06-11 17:00")


def test_a_move_is_two_times_and_not_a_range() -> None:
    old, new = find_times("move the vet from Thursday to Friday", NOW)
    assert (old.start, old.role, new.start) == (local("06-12"), "from", local("06-13"))


def test_alternatives_share_their_week() -> None:
    starts = [mention.start for mention in find_times("Thu or Fri next week", NOW)]
    assert starts == [local("06-19"), local("06-20")]


def test_the_day_before_counts_from_the_time_before_it() -> None:
    assert find_times("We fly on the 20th. Remind me the day before", NOW)[1].start == local("06-19")
    assert find_times("Vet at 3pm, remind me 10 minutes before", NOW)[1].start == local("06-11 14:50")
    assert find_times("remind me the day before", NOW) == []


def test_a_count_beside_a_day_is_not_its_hour() -> None:
    assert only("book a table for 4 tonight").text == "tonight"


def test_a_span_points_into_the_original_text() -> None:
    text = "\u0130zmir was lovely \N{SUN WITH FACE} thanks. Back on New Year\u2019s Eve at 9pm!"
    mention = only(text)
    assert mention.text == text[slice(*mention.span)] == "New Year\u2019s Eve at 9pm"
