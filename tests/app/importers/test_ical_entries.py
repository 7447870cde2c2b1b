import json

import pytest

from nucleate.importers import SourceError
from nucleate.schemas import limits
from tests.app.importers.calendars import calendar, entry, one
from tests.app.importers.reading import events, outline, read

GOOD = entry("DTSTART:20250609", "SUMMARY:good")


def test_an_event_keeps_its_fields_and_not_its_alarms():
    event = one(
        "UID:choir",
        "SEQUENCE:3",
        "DTSTAMP:20250603T000000Z",
        "LAST-MODIFIED:20250601T120000Z",
        entry("DESCRIPTION:Ring", "DURATION:PT5M", name="VALARM"),
        "DTSTART;TZID=Europe/Oslo:20250610T190000",
        "DURATION:PT1H30M",
        "RRULE:FREQ=WEEKLY;BYDAY=TU, TH;",
        "EXDATE:20250617T170000Z",
        "EXDATE;VALUE=DATE:20251209",
        "RDATE;VALUE=PERIOD:20250614T100000Z/PT2H,20250615T100000Z/20250615T110000Z",
        r"SUMMARY:Choir\, altos",
        r"DESCRIPTION:Bring:\n- score\; C:\\new 100%2C",
        'LOCATION;ALTREP="https://example.org/hall":Hall',
        "STATUS:TENTATIVE",
        'ATTENDEE;CN="Lind, Bo";RSVP=TRUE:mailto:bo@example.org',
        "ATTENDEE:MAILTO:cy@example.org",
        r"CATEGORIES:Music,Out\, late",
    )
    assert json.loads(event.canonical()) == {
        "type": "calendar",
        "space": "default",
        "id": event.id,
        "at": "2025-06-01T12:00:00Z",
        "uid": "choir",
        "sequence": 3,
        "start": "2025-06-10T19:00:00+02:00",
        "end": "2025-06-10T20:30:00+02:00",
        "zone": "Europe/Oslo",
        "rrule": "FREQ=WEEKLY;BYDAY=TU,TH",
        "exdates": ["2025-06-17T17:00:00Z", "2025-12-09T19:00:00+01:00"],
        "rdates": ["2025-06-14T10:00:00Z", "2025-06-15T10:00:00Z"],
        "title": "Choir, altos",
        "description": "Bring:\n- score; C:\\new 100%2C",
        "location": "Hall",
        "status": "tentative",
        "attendees": ["Lind, Bo", "cy@example.org"],
        "tags": ["Music", "Out, late"],
    }


@pytest.mark.parametrize(
    ("lines", "end"),
    [
        (["DTSTART;VALUE=DATE:20250609"], "2025-06-10"),
        (["DTSTART:20250609", "DTEND:20250609"], "2025-06-10"),
        (["DTSTART:20250609", "DURATION:P1W"], "2025-06-16"),
        (["DTSTART;TZID=Europe/Oslo:20250329T120000", "DURATION:P1D"], "2025-03-30T12:00:00+02:00"),
        (["DTSTART;TZID=Europe/Oslo:20250329T120000", "DURATION:PT24H"], "2025-03-30T13:00:00+02:00"),
        (["DTSTART;TZID=Europe/Oslo:20250609T120000", "DTEND:20250609T130000"], "2025-06-09T13:00:00+02:00"),
        (["DTSTART:20250609T120000Z", "DTEND:20250609T110000Z"], None),
        (["DTSTART:20250609T120000Z"], None),
    ],
)
def test_the_end(lines, end):
    assert json.loads(one(*lines).canonical()).get("end") == end


@pytest.mark.parametrize(
    ("line", "field", "value"),
    [
        ('ATTENDEE;CN="Robert "Bob" Lind":mailto:bob@example.org', "attendees", ["Robert"]),
        ("ATTENDEE;CN=Bo;:mailto:bo@example.org", "attendees", ["Bo"]),
        (r"SUMMARY:The \"Messiah\"", "title", 'The "Messiah"'),
        ("DESCRIPTION:Bring\r\nthe score: both parts", "description", "Bring\nthe score: both parts"),
        ("DTSTART:2025-06-09T10:00Z", "start", "2025-06-09T10:00:00Z"),
        ("DTSTART;TZID=(UTC+01:00) Amsterdam:20250609T100000", "start", "2025-06-09T10:00:00+02:00"),
    ],
)
def test_lines_that_the_library_refuses_or_misreads(line, field, value):
    # icalendar raises on each of these, or drops or garbles a part, so our own code mends them.
    assert json.loads(one(line).canonical())[field] == value


def test_a_todo_is_open_until_completed():
    todo = one("DTSTART:20250609", "DURATION:P2D", name="VTODO")
    assert (todo.kind, todo.status, str(todo.due), todo.end) == ("todo", "needs_action", "2025-06-11", None)
    assert one("COMPLETED:20250610T080000Z", name="VTODO").status == "completed"


def test_a_cancellation_names_its_occurrence():
    event = one("UID:choir", "RECURRENCE-ID:20250617T170000Z", "STATUS:CONFIRMED", top="METHOD:CANCEL")
    assert (event.status, event.recurrence_id.isoformat()) == ("cancelled", "2025-06-17T17:00:00+00:00")


def test_the_id_follows_the_content():
    def export(stamp, *lines):
        return one("UID:a", f"DTSTAMP:{stamp}T000000Z", *lines)

    changed = "LAST-MODIFIED:20250101T000000Z"
    assert export("20250601", changed) == export("20250602", changed)
    assert export("20250601", changed).id != export("20250601", changed, "DESCRIPTION:new").id
    assert export("20250601").id != export("20250602").id
    assert one("UID:a", "CREATED:00001231T000000Z").at is None


def test_an_entry_without_uid_keeps_its_identity_between_exports():
    uid = one("SUMMARY:a", "DTSTAMP:20250601T000000Z").uid
    assert uid == one("SUMMARY:a", "DTSTAMP:20250602T000000Z").uid != one("SUMMARY:b").uid


@pytest.mark.parametrize(
    "data",
    [
        calendar(entry("SUMMARY:caf\xe9 \u20ac")).encode().replace(b"\xc3", b"\xc3\r\n "),
        calendar(entry("SUMMARY:caf\xe9 \u20ac")).encode("cp1252"),
        calendar(entry("SUMMARY:caf\xe9 \u20ac")).lower().encode("utf-16"),
        calendar(entry("SUMMARY;ENCODING=QUOTED-PRINTABLE:caf=C3=A9 =\r\n=E2=82=AC")),
        "Here is the invitation:\n\n" + calendar(entry("SUMMARY:caf\xe9 \u20ac")) + "Regards",
        entry("SUMMARY:caf\xe9 \u20ac"),
    ],
)
def test_text_survives_how_it_was_saved(data):
    assert [event.title for event in events(data)] == ["caf\xe9 \u20ac"]


@pytest.mark.parametrize(
    "description", ['é"' * 400_000, "\r\n ".join(["é" * 30] * 20_000)], ids=["line", "folded"]
)
def test_an_overlong_description_is_cut_to_fit(description):
    event = one(f"DESCRIPTION:{description}", "SUMMARY:after")
    assert event.description.startswith(description[:20])
    assert event.title == "after"
    assert limits.EVENT_BYTES * 0.9 < len(event.canonical().encode()) <= limits.EVENT_BYTES


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        (entry("DTSTART:20251345"), "DTSTART '20251345'"),
        (entry("DTSTART 20250609"), "line 7"),
        (entry("DTSTART:20250609", "DURATION:long"), "DURATION"),
        (entry("DTSTART:99991231"), "years"),
        (entry("RRULE:FREQ=SOMETIMES"), "RRULE"),
        (entry("RRULE:FREQ=DAILY;INTERVAL=0"), "RRULE"),
        (entry("DTSTART;TZID=Nowhere:20250609T100000"), "--timezone"),
        (entry("BEGIN:VALARM", "DTSTART:20250609"), "END:VALARM"),
        ("BEGIN:VEVENT\r\nSUMMARY:no end", "END:VEVENT"),
        ("END:VEVENT", "BEGIN:VEVENT"),
    ],
)
def test_a_broken_entry_rejects_only_itself(broken, cause):
    # icalendar's parser gives up on the whole file when an END or BEGIN is missing, and knows no lines.
    before, found, after = read(calendar(GOOD, broken, GOOD))
    assert (before.event.title, found.origin, after.event.title) == ("good", "sample:6", "good")
    assert cause in str(found.event)
    assert found.record.startswith(broken[:10].encode())


def test_a_cut_file_gives_what_it_has_and_reports_the_cut():
    assert outline(f"BEGIN:VCALENDAR\n{GOOD}\nBEGIN:VEVENT\nSUMM") == [(2, "good"), (6, "invalid")]
    assert outline(f"BEGIN:VCALENDAR\n{GOOD}\n") == [(2, "good"), (5, "invalid")]
    with pytest.raises(SourceError, match="cut off"):
        read("BEGIN:VCALENDAR\nVERSION:2.0\nBEGIN:VTIMEZ")
