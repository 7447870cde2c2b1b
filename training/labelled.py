"""Marked text: the stories and sentences. `LABELS.md` and `stories/README.md` give the format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from typing import Any, NamedTuple, get_args
from zoneinfo import ZoneInfo

from nucleate.language.reader.reading import SpanKind

FOLDER = Path(__file__).parent
BRACE = re.compile(r"\{(\w+) ?([^:{}]*): ?|\}")
EVENT = re.compile(r"(?:(\d{4}-\d\d-\d\d) )?(\d\d:\d\d) (\w+) (.*)")
SPAN_KINDS: frozenset[str] = frozenset(get_args(SpanKind))

UNMARKED = {
    "user": frozenset({"none", "plan", "request"}),
    "other": frozenset({"none", "plan", "own", "remind"}),
    "assistant": frozenset({"none", "plan", "own", "request", "ack"}),
}
"""A story marks only what bears on the owner's list, so its other words may have any of these acts."""

UNTASKED = frozenset({"none", "done", "trouble"})
"""A message with no story around it may finish a task, or tell of a trouble, without its labeller knowing."""

ROLES = {"u ": "user", "o ": "other"}
"""A sentence that opens with one of these is marked as a story's are."""

IDLE_TALK = ("chatter", "discourse", "pals")
"""In these files every task is marked, whoever speaks."""


class Mark(NamedTuple):
    name: str
    """An act, `maybe`, `quote` or a kind of span."""

    keys: tuple[str, ...]
    start: int
    stop: int


class Message(NamedTuple):
    text: str
    marks: list[Mark]
    unmarked: frozenset[str] = frozenset({"none"})
    """The acts that the words outside every mark may have."""

    unknown: frozenset[str] = frozenset()
    """The flags, such as `task` or `quote`, that were not labelled."""

    @property
    def clauses(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.name not in SPAN_KINDS]

    def mark_on(self, start: int, stop: int) -> Mark | None:
        """The clause's mark that covers half of a span, or that the span covers most of."""
        for mark in self.clauses:
            shared = min(stop, mark.stop) - max(start, mark.start)
            if 2 * shared >= stop - start or 3 * shared >= 2 * (mark.stop - mark.start):
                return mark
        return None


class LabelledIntent(NamedTuple):
    kind: str
    title: str
    due: date | None


@dataclass
class Story:
    name: str
    zone: ZoneInfo
    now: datetime
    intents: dict[str, LabelledIntent] = field(default_factory=dict)
    events: list[dict[str, Any]] = field(default_factory=list)
    messages: dict[str, Message] = field(default_factory=dict)
    """By event id. A calendar entry's message is its title."""

    @property
    def chat(self) -> list[Message]:
        return [self.messages[event["id"]] for event in self.events if event["type"] == "chat"]

    def add(self, at: str, role: str, rest: str) -> None:
        event = {"space": self.name, "id": f"m{len(self.events) + 1}", "at": at, "timezone": self.zone.key}
        if role == "calendar":
            uid, start, end, status, title = map(str.strip, rest.split("|"))
            message = parse(title)
            event |= {
                "type": role,
                "uid": uid,
                "start": start,
                "end": end,
                "status": status,
                "title": message.text,
            }
        else:
            speaker, _, text = rest.partition(": ")
            message = parse(text)._replace(unmarked=UNMARKED[role])
            event |= {"type": "chat", "role": role, "speaker": speaker, "text": message.text}
        self.events.append(event)
        self.messages[event["id"]] = message


def stories(part: str) -> list[Story]:
    """Those of `train` or of `heldout`."""
    return [_story(path) for path in sorted(FOLDER.glob(f"stories/{part}/*.txt"))]


def _story(path: Path) -> Story:
    zone, now, *lines = filter(None, path.read_text("utf-8").splitlines())
    local = ZoneInfo(zone.removeprefix("zone: "))
    story = Story(path.stem, local, datetime.fromisoformat(now.removeprefix("now: ")).replace(tzinfo=local))
    day = ""
    for line in lines:
        if line.startswith("intent "):
            key, kind, title, due = map(str.strip, line.removeprefix("intent ").split("|"))
            story.intents[key] = LabelledIntent(kind, title, None if due == "-" else date.fromisoformat(due))
        elif found := EVENT.fullmatch(line):
            day = found[1] or day
            story.add(f"{day} {found[2]}", found[3], found[4])
        else:
            raise ValueError(f"{path.name}: cannot read {line!r}")
    return story


def sentences(name: str = "*") -> Iterator[Message]:
    for path in sorted(FOLDER.glob(f"sentences/{name}.txt")):
        for line in path.read_text("utf-8").splitlines():
            role = ROLES.get(line[:2])
            message = parse(line[2:] if role else line)
            if role is None:
                yield message._replace(unmarked=UNTASKED)
            else:
                yield (
                    message if path.stem.startswith(IDLE_TALK) else message._replace(unmarked=UNMARKED[role])
                )


def parse(line: str) -> Message:
    line = line.replace("\\n", "\n")
    text, done, opened, marks = "", 0, list[Mark](), list[Mark]()
    for brace in BRACE.finditer(line):
        text, done = text + line[done : brace.start()], brace.end()
        if brace[1]:
            keys = tuple(key.strip() for key in brace[2].split(",") if key.strip("- "))
            opened.append(Mark(brace[1], keys, len(text), 0))
        else:
            marks.append(opened.pop()._replace(stop=len(text)))
    if opened:
        raise ValueError(f"a mark is not closed in {line!r}")
    return Message(text + line[done:], sorted(marks, key=lambda mark: mark.start))
