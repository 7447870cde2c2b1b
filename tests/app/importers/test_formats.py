import gzip
import json
import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nucleate.importers import SourceError
from tests.app.importers.calendars import calendar, entry, zone
from tests.app.importers.reading import chat, read

SAMPLES = [
    f"{chat('a')}\n{chat('b')}\n",
    json.dumps({"timezone": "UTC", "events": [json.loads(chat("a"))] * 2}, indent=1),
    json.dumps(
        {"timeline_id": "t", "events": [{"event_id": 1, "timestamp": "2025-06-09T10:00Z", "title": "a"}]}
    ),
    calendar(
        zone("Home", "+0100", "+0200"),
        entry(
            "DTSTAMP:20250601T100000Z",
            "DTSTART;TZID=Home:20250609T100000",
            "DURATION:PT1H",
            "RRULE:FREQ=WEEKLY;BYDAY=MO;UNTIL=20251001T000000Z",
            "EXDATE:20250616",
            'ATTENDEE;CN="Bo":mailto:bo@example.org',
        ),
    ),
]


@pytest.mark.parametrize(
    "content", ["", "\n \n", "\ufeff", "\ufeff".encode("utf-16-le"), "[]", '{"events": []}']
)
def test_an_empty_file_yields_nothing(content):
    assert read(content) == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("when,what\nmonday,tea\n", "unknown format"),
        ('[{"name": "Ada"}]', "unknown format"),
        ('{\n"name": "Ada"\n}', "unknown format"),
        ('{\n"type": "chat",\n"te', "cut off"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        (gzip.compress(chat("a").encode(), mtime=0), "gzip"),
    ],
)
def test_an_unreadable_file_is_named_with_the_cause(content, cause):
    with pytest.raises(SourceError, match=f"^sample: .*{cause}"):
        read(content)


@pytest.mark.parametrize(("option", "value"), [("timezone", "Mars/Olympus"), ("space", "x" * 129)])
def test_a_bad_option_is_refused_once(option, value):
    with pytest.raises(SourceError, match=f"--{option}"):
        read(chat("a"), **{option: value})


def test_icalendar_is_not_imported_until_a_calendar_is_read():
    check = "import sys, nucleate.importers; assert 'icalendar' not in sys.modules"
    subprocess.run([sys.executable, "-c", check], check=True)


@settings(deadline=None, max_examples=300, derandomize=True)
@given(st.sampled_from(SAMPLES), st.integers(0, 700), st.integers(0, 30), st.binary(max_size=3))
def test_damage_is_reported_and_never_a_crash(sample, position, lost, added):
    data = sample.encode()
    position %= len(data)
    with suppress(SourceError):
        read(data[:position] + added + data[position + lost :])
