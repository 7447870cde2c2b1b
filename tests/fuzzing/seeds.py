"""Where the fuzzer starts: the strings of the parsers' own tests, and a sample of each format."""

import ast
import json
from pathlib import Path
from zipfile import ZIP_STORED

from tests.app.importers import calendars, exports
from tests.app.importers.reading import chat, zipped

TESTS = Path(__file__).parents[1]
PAGES = {
    "dates": ["language/test_times*.py"],
    "cues": ["language/test_claims.py", "language/test_names.py", "language/test_stances.py"],
    "files": ["app/importers/test_*.py"],
}
ENTRY = [
    *("UID:a1", "SUMMARY:Choir\\, altos", "DTSTART;TZID=Home:20250609T190000", "DURATION:PT1H30M"),
    *(
        "RRULE:FREQ=WEEKLY;BYDAY=MO,TH;UNTIL=20251231T000000Z",
        "EXDATE;TZID=Home:20250616T190000,20250619T190000",
    ),
    *(
        "RDATE;VALUE=DATE:20250701",
        'ATTENDEE;CN="Lind, Bo":mailto:bo@example.org',
        "DESCRIPTION:bring\r\n  tea",
    ),
]


def _strings(target):
    pages = sorted(page for pattern in PAGES[target] for page in TESTS.glob(pattern))
    nodes = (node for page in pages for node in ast.walk(ast.parse(page.read_text("utf-8"))))
    return [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]


def _samples():
    apps = exports.each_app("I need to *oil* the gate <@U1>", "done &amp; dusted")
    yield from (json.dumps(each, indent=indent) for each in apps.values() for indent in (None, 1))
    yield calendars.calendar(calendars.zone("Home", "+0100", "+0200"), calendars.entry(*ENTRY))
    yield calendars.calendar(calendars.entry("UID:t1", "SUMMARY:Tax", "DUE:20250609T190000Z", name="VTODO"))
    yield f"{chat('hello', id='m1', at='2025-06-09T10:00:00Z')}\n{chat('again', meta={'a': [1]})}\n"
    yield f"[{chat('hello')},\n{chat('again')}]"
    entry = {"event_id": "1", "timestamp": "2025-06-09T07:00:00Z", "title": "Walk"}
    yield json.dumps({"timeline_id": "june", "events": [entry]})
    yield "09/06/2025, 10:00 - Bo Lind: hello\nand more\n13/06/2025, 10:01 - Ada: <Media omitted>\n"
    yield "[6/9/25, 10:00:01\u202fAM] Bo: hello\n[6/13/25, 1:02:03\u202fPM] Ada: \u200eimage omitted\n"
    yield 'AuthorID,Author,Date,Content\n"2","Bo","2025-06-09T12:00:01.5+02:00","hello, all"\n'
    yield "ID,Timestamp,Contents,Attachments\n1,2025-06-09 12:00:01,hello,\n"
    yield "# 2025-06-09\n\n- [ ] oil the [gate](a.md)\n\n## Later\n\n```\ncode\n```\n\nSome *words*.\n"
    yield zipped(exports.slack_files({"general": apps["slack"]}), ZIP_STORED)


def seeds(target):
    found = _strings(target)
    if target == "files":
        found = [*_samples(), *(each for each in found if "\n" in each)]
    else:
        found = [line.partition("|")[0].strip() for each in found for line in each.splitlines()]
    encoded = (each if isinstance(each, bytes) else each.encode(errors="replace") for each in found)
    return list(dict.fromkeys(filter(None, encoded)))
