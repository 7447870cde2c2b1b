"""What is not a time is left alone, and no text is an error."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nucleate.language.times import find_times
from nucleate.language.times.words import LEXICON

NOW = datetime(2025, 6, 11, 10, 30, tzinfo=UTC)

LOOKALIKES = """
    you may go | these 5 may be wrong | we march on | I sat down | the sun is out | they wed in secret
    wait a second | the second time | the 3rd floor | good morning | April is my sister
    add 1/2 cup of rice | version 1.2.10 | python 3.11 | it costs $9.30 | we won 3-1 | I got 12/20
    at 80% | at 5 dollars each | look at 3 options | at 10 Downing Street | open 24/7 | room 2030
    for two days | it took 3 weeks | a 3h 20m flight | the weekly report | merry christmas | for now
    192.168.1.10 | https://example.org/2025/06/12/post | notes-2025-06-12.txt | ring 555-1234
    Feb 30 | 31/31/2025 | 25:00 | in 9999 years
"""


@pytest.mark.parametrize(
    "text", [cell.strip() for row in LOOKALIKES.strip().splitlines() for cell in row.split("|")]
)
def test_a_lookalike_is_not_a_time(text: str) -> None:
    assert find_times(text, NOW) == []


LINKS = (
    "at on in by the of to and from every other ago after before end now tonight noon easter , - / : . ( )"
)
FRAGMENTS = st.one_of(
    st.sampled_from(sorted(LEXICON)),
    st.sampled_from(LINKS.split()),
    st.integers(0, 32).map(str),
    st.sampled_from(["31st", "0930", "2024", "9999", "9" * 5000]),
    st.text(max_size=3),
)
TEXTS = st.lists(st.tuples(FRAGMENTS, st.sampled_from([" ", " ", ""])).map("".join), max_size=12).map("".join)
NOWS = st.datetimes(timezones=st.sampled_from([UTC, ZoneInfo("Pacific/Apia"), ZoneInfo("America/Havana")]))


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(TEXTS, NOWS, st.booleans())
def test_any_text_gives_ordered_mentions_and_no_error(text: str, now: datetime, looks_back: bool) -> None:
    reached = 0
    for mention in find_times(text, now, prefer="past" if looks_back else "future"):
        assert mention.span[0] >= reached
        assert mention.text == text[slice(*mention.span)]
        assert mention.start.timestamp() <= mention.end.timestamp()
        reached = mention.span[1]


def test_a_long_run_of_times_is_read_to_its_end() -> None:
    assert len(find_times("Friday at 5pm, " * 2000, NOW)) == 2000
