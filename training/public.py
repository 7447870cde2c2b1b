"""The public sets of utterances, with the labels that people gave them and those in `labels/`.

The sets are not part of the project. `README.md` says where each comes from and how it is laid out.
"""

import gzip
import json
import re
from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import Any
from zlib import crc32

from training.labelled import FOLDER, SPAN_KINDS, Mark, Message

Row = dict[str, Any]

HELD_OUT = 5
"""One text in so many is never trained on, so that a set with a single split can be scored."""

COMMANDS = frozenset({"none", "request"})
"""What an order to a voice assistant may be, if it sets nothing."""

UNLABELLED = {
    "chat_topical": {"none", "ack", "decline"},
    "chat_japanese": {"none", "ack", "decline", "plan"},
    "chat_ubuntu_irc": {"none", "ack", "decline", "trouble", "done"},
    "dialogue_nli": {"none", "ack", "decline"},
    "offmychest": {"none", "ack", "trouble"},
    "ami": {"none", "ack", "decline"},
    "bc3": {"none", "ack", "about"},
    "parakweet": {"none", "own", "plan", "about", "done"},
}
"""The acts that a row of talk may have if nobody marked it. The likeliest tasks are all in `labels/`."""

PASTES = ("chat_ubuntu_irc", "bc3", "offmychest")
"""In these sets a row that nobody marked may hold a quotation."""

KIND_ACTS = {
    "cancel": re.compile(r"DELETE_(REMINDER|ALARM)$|cancel_(alarm|reminder)|(calendar|lists|alarm)_remove"),
    "postpone": re.compile(r"UPDATE_REMINDER_DATE_TIME|UPDATE_ALARM|SNOOZE|(modify|snooze)_alarm"),
    "none": re.compile(r"SEND_MESSAGE|CREATE_CALL|BookRestaurant|email_|social_|transport_|takeaway_"),
}
"""The acts of rows that are set aside as neither a task nor none, by the set's own label."""

UNCLEAR_TODO = re.compile(r"\b(?:not|never|forget|remind)\b|n't|dont", re.IGNORECASE)
"""These sets put a negation or a second frame inside the task's span, where `LABELS.md` does not."""

FRAME_WORD_SHARE = 0.01


def rows_of(data: Path, name: str) -> list[Row]:
    """The rows of one split, such as `topv2/train`."""
    lines = gzip.decompress((data / f"{name}.jsonl.gz").read_bytes())
    checksums = dict(map(str.split, (FOLDER / "labels" / "CHECKSUMS").read_text("utf-8").splitlines()))
    if name in checksums and checksums[name] != sha256(lines).hexdigest():
        raise SystemExit(f"{name} in {data} is not the file whose rows labels/ refers to.")
    return list(map(json.loads, lines.splitlines()))


def is_held_out(row: Row) -> bool:
    return crc32(row["text"].encode()) % HELD_OUT == 0


def labels_of(name: str) -> dict[int, list[Mark]]:
    """The marks on each row that a model has read, by the row's number from 0."""
    path, marks = FOLDER / "labels" / f"{name.replace('/', '-')}.txt", dict[int, list[Mark]]()
    for number, *fields in map(str.split, path.read_text("utf-8").splitlines() if path.exists() else []):
        parts = (field.split(":") for field in fields)
        marks[int(number)] = [Mark(kind, (), int(start), int(stop)) for kind, start, stop in parts]
    return marks


def messages_of(data: Path, name: str) -> Iterator[tuple[str, Message]]:
    """The rows that may be trained on, each with the name of its group: `marked`, `task`, `near` or `other`.

    A `near` row sets nothing, but is about reminders, alarms, lists or the calendar.
    """
    rows, labels, source = rows_of(data, name), labels_of(name), name.partition("/")[0]
    frame = _frame_words(rows)
    for number, row in enumerate(rows):
        text, kind = row["text"], row["kind"]
        talk = frozenset(UNLABELLED.get(source, COMMANDS))
        if is_held_out(row):
            continue
        if number in labels:
            yield "marked", Message(text, labels[number], talk)
        elif source in UNLABELLED:
            if row.get("label") != "task":
                yield "other", Message(text, [], talk, frozenset({"quote"} if source in PASTES else ()))
        elif row.get("label") == "task":
            yield "task", _task(row, source, frame)
        elif act := next((act for act, kinds in KIND_ACTS.items() if kinds.search(kind)), None):
            whole = [] if act == "none" else [Mark(act, (), 0, len(text))]
            yield "near", Message(text, whole, COMMANDS, frozenset({"quote"} if act == "none" else ()))
        elif "label" in row:
            near = re.search("remind|alarm|list|calendar|meeting", kind, re.IGNORECASE)
            yield "near" if near else "other", Message(text, [], COMMANDS, _unknown_in(kind))


def _unknown_in(kind: str) -> frozenset[str]:
    return frozenset({"quote"} if re.search("translate|spelling|definition", kind) else ())


def _task(row: Row, source: str, frame: set[str]) -> Message:
    text, alarm = row["text"], "alarm" in row["kind"].lower()
    todo, when = _found(text, "task", row.get("todo")), _found(text, "time", row.get("when"))
    act = "own" if source == "todo_titles" else "alarm" if alarm else "remind"
    unknown = {"person"}
    if not when and source in ("mtop", "clinc150", "todo_titles"):
        unknown.add("time")
    if alarm and not todo:
        # An alarm's name is not labelled, so only one that has none can teach that the frame is no task.
        unknown |= set() if frame.issuperset(_words_outside(row)) else SPAN_KINDS - {"time"}
    elif not todo or UNCLEAR_TODO.search(row["todo"]):
        unknown |= SPAN_KINDS - {"time"}
    elif row["lang"] == "en" and re.search(r"(?:ing|ed)\b", row["todo"]):
        unknown.add("verb")
    if len(todo) > 1:
        unknown.add("start")
    return Message(text, [Mark(act, (), 0, len(text)), *todo, *when], unknown=frozenset(unknown))


def _found(text: str, kind: str, pieces: str | None) -> list[Mark]:
    marks = []
    for piece in pieces.split(" | ") if pieces else []:
        whole = re.search(rf"(?<!\w){re.escape(piece)}(?!\w)", text)
        if (start := whole.start() if whole else text.find(piece)) >= 0:
            marks.append(Mark(kind, (), start, start + len(piece)))
    return marks


def _frame_words(rows: list[Row]) -> set[str]:
    """The words with which alarms are commonly asked for."""
    alarms = [row for row in rows if row.get("label") == "task" and "alarm" in row["kind"].lower()]
    counts = Counter(word for row in alarms for word in _words_outside(row))
    return {word for word, count in counts.items() if count > max(1, FRAME_WORD_SHARE * len(alarms))}


def _words_outside(row: Row) -> set[str]:
    text: str = row["text"]
    for piece in row.get("when", "").split(" | "):
        text = text.replace(piece, "")
    return set(re.findall(r"\w+", text.lower()))
