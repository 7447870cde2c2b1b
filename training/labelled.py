"""The labelled stories and sentences. `stories/README.md` gives their format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from nucleate.language.lexicon import PHRASES

FOLDER = Path(__file__).parent
MARK = re.compile(r"\{(\w+) ?([^:{}]*): ?([^{}]*)\}")
EVENT = re.compile(r"(?:(\d{4}-\d\d-\d\d) )?(\d\d:\d\d) (\w+) (.*)")
ROLES = {"u": "user", "o": "other"}

IDLE_TALK = ("chatter", "discourse", "pals")


class Mark(NamedTuple):
    act: str
    keys: tuple[str, ...]
    start: int
    stop: int


class Message(NamedTuple):
    role: str
    text: str
    marks: list[Mark]

    def mark_on(self, start: int, stop: int) -> Mark | None:
        """The mark that covers half of a span, or that the span covers most of."""
        for mark in self.marks:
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

    def add(self, at: str, role: str, rest: str) -> None:
        event = {"space": self.name, "id": f"m{len(self.events) + 1}", "at": at, "timezone": self.zone.key}
        if role == "calendar":
            uid, start, end, status, title = map(str.strip, rest.split("|"))
            message = _unmarked(role, title)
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
            message = _unmarked(role, text)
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


def sentences() -> Iterator[Message]:
    """The single messages. The owner's small talk is also given as another's, or others would only ask."""
    for path in sorted(FOLDER.glob("sentences/*.txt")):
        for line in path.read_text("utf-8").splitlines():
            yield (message := _unmarked(ROLES[line[0]], line[2:]))
            idle = path.stem.startswith(IDLE_TALK) and message.role == "user" and not message.marks
            if idle and not PHRASES["request"].search(message.text):
                yield message._replace(role="other")


def as_story(message: Message) -> Story:
    at = datetime(2025, 1, 1, tzinfo=UTC)
    event = {
        "type": "chat",
        "space": "alone",
        "id": "m1",
        "at": at,
        "role": message.role,
        "text": message.text,
    }
    return Story("alone", ZoneInfo("UTC"), at, events=[event], messages={"m1": message})


def _unmarked(role: str, line: str) -> Message:
    text, marks, done = "", [], 0
    for found in MARK.finditer(line):
        text += line[done : found.start()]
        keys = tuple(key.strip() for key in found[2].split(",") if key.strip("- "))
        marks.append(Mark(found[1], keys, len(text), len(text) + len(found[3])))
        text, done = text + found[3], found.end()
    return Message(role, text + line[done:], marks)
