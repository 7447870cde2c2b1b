import io
import os
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nucleate.importers import Hints, SourceError, read_events, read_folder
from tests.app.importers.calendars import calendar, entry
from tests.app.importers.exports import MONDAY, slack_files, slack_message
from tests.app.importers.reading import chat, imported, zipped
from tests.app.importers.test_json_lines import Trickle

SLACK = slack_files({"general": [slack_message(1, "hi")]})


def calendar_of(title):
    return calendar(entry(f"UID:{title}", f"SUMMARY:{title}", "DTSTART:20250609T100000Z"))


def write(folder, files):
    for name, content in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        os.utime(path, (MONDAY, MONDAY))
    return folder


def folder_events(folder, **hints):
    return [one.event for one in read_folder(folder, timezone="UTC", hints=Hints(**hints))]


def test_a_zip_of_calendars_also_from_a_pipe():
    files = {"a/work.ics": calendar_of("Work"), "home.ics": calendar_of("Home"), "__MACOSX/._home.ics": "x"}
    data = zipped(files | {"index.html": "<html>"})
    assert [event.title for event in imported(data)] == ["Work", "Home"]
    piped = read_events(Trickle(bytes([byte]) for byte in data), "stdin")
    assert [one.origin for one in piped] == ["stdin/a/work.ics:2", "stdin/home.ics:2"]


def test_an_unpacked_export_and_one_of_its_files_read_like_the_zip(tmp_path):
    zipfile.ZipFile(io.BytesIO(zipped(SLACK))).extractall(tmp_path)
    day = tmp_path / "general/2025-06-09.json"
    alone = read_events(io.BytesIO(day.read_bytes()), "day", timezone="UTC", path=day)
    assert folder_events(tmp_path) == [one.event for one in alone] == imported(zipped(SLACK))


def test_a_folder_holds_anything_and_says_what_it_skipped(tmp_path):
    files = {"a.jsonl": chat("a"), "b.zip": zipped({"c.md": "c"}), "list.txt": "milk", ".git/d.md": "d"}
    notes = []
    assert [event.text for event in folder_events(write(tmp_path, files), on_note=notes.append)] == ["a", "c"]
    assert notes == [f"{tmp_path}: found no messages, notes or events in list.txt"]


@pytest.mark.parametrize(
    "cut", ['[{"type": "mess', '[{"type": "message", "ts": "1749463200.1", "text": ""}, {']
)
def test_a_cut_file_spoils_no_other(cut):
    reason, event = imported(zipped(SLACK | {"general/2025-06-08.json": cut}))
    assert ("cut off" in reason, event.text) == (True, "hi")


@pytest.mark.parametrize("data", [zipped({}), zipped({"word/document.xml": "<a/>"})])
def test_a_zip_of_nothing_known_is_refused(data):
    with pytest.raises(SourceError, match="no file in a known format"):
        imported(data)


def test_a_truncated_zip_is_refused():
    with pytest.raises(SourceError, match="truncated"):
        imported(zipped(SLACK)[:-30])


def with_password(data):
    flags = data.index(b"PK\x01\x02") + 8
    return data[:flags] + b"\x01" + data[flags + 1 :]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: zipped({"a.md": "a" * 20_000_000}), "absurdly compressed"),
        (lambda: zipped({"a.zip": zipped({"a.md": "a" * 20_000_000})}), "absurdly compressed"),
        (lambda: zipped({f"{n}.txt": b"\0" * 6_000_000 for n in range(3)}), "absurdly compressed"),
        (lambda: zipped({"a.zip": zipped({"b.zip": zipped({"c.md": "c"})})}), "nested"),
        (lambda: zipped({"a.md": "a"}, zipfile.ZIP_BZIP2), "another method"),
        (lambda: with_password(zipped({"a.md": "a"})), "password"),
        (lambda: zipped({"a.md": "rye"}, zipfile.ZIP_STORED).replace(b"rye", b"oat"), "damaged"),
    ],
)
def test_a_member_that_cannot_be_unpacked_is_named_with_the_cause(make, cause):
    assert cause in imported(make())[0]


@settings(deadline=None, max_examples=500, derandomize=True)
@given(st.integers(0, 1000), st.integers(0, 3), st.binary(max_size=3))
def test_damage_to_a_zip_is_never_a_crash(position, lost, added):
    data = zipped(SLACK | {"a.md": "note"})
    position %= len(data)
    with suppress(SourceError):
        imported(data[:position] + added + data[position + lost :])


NOTE = """\
---
tags: [garden]
date: 2025-06-01
---
# Plot 14

## Seeds
Order [[Beans|runner beans]]. ![[plan.png]]

```sh
# no heading
{"type": "chat"}
```
## Shed
- [ ] oil the hinge
"""


def test_a_note_gives_an_event_for_each_section(tmp_path):
    seeds, shed = folder_events(write(tmp_path, {"garden/plot.md": NOTE}))
    assert seeds.text.startswith("# Plot 14\n\n## Seeds\nOrder runner beans.\n\n```sh\n# no heading")
    assert (shed.type, shed.text, shed.data) == (
        "activity",
        "## Shed\n- [ ] oil the hinge",
        {"file": "plot.md"},
    )
    assert shed.at.isoformat() == "2025-06-01T12:00:00+00:00"


def test_notes_are_dated_by_name_or_else_by_their_saving(tmp_path):
    files = {"2025-05-02.md": "daily", "idea.md": "undated", "trip 2025-12-24.md": "planned", "empty.md": ""}
    days = [(event.text, str(event.at.date())) for event in folder_events(write(tmp_path, files))]
    assert days == [("daily", "2025-05-02"), ("undated", "2025-06-09"), ("planned", "2025-06-09")]


def test_a_note_that_was_moved_and_extended_keeps_its_ids(tmp_path):
    first = folder_events(write(tmp_path / "a", {"plot.md": NOTE}))
    saved = (NOTE + "# Pond\nDig.").replace("\n", "\r\n").encode("utf-16")
    assert folder_events(write(tmp_path / "b", {"old/plot.md": saved}))[:-1] == first
