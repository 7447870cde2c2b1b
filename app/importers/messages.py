"""The `Message` that every export is read into, and the functions that the apps' readers share."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import UTC, datetime, time
from typing import NamedTuple

from nucleate.graph.core.ids import hash_of
from nucleate.importers.source import ImportedRecord, Source
from nucleate.schemas import InvalidEventError
from nucleate.schemas.events import Role
from nucleate.schemas.moments import read_moment

REMEMBERED_MESSAGES = 20_000
"""How far apart in a file two identical messages may stand and still be told apart."""

UUID_CHARACTERS = 36
BREAKS = ("\n\n", "\n", ". ", "\u3002", " ")
SURROGATE = re.compile("[\ud800-\udfff]")
UNIX_TIME = re.compile(r"\s*[0-9]{9,14}(?:\.[0-9]*)?\s*")


class Message(NamedTuple):
    origin: str
    app: str
    id: str
    """The same in every export that holds the message. Unique within `app`."""

    text: str
    at: datetime | None
    thread: str = ""
    speaker: str = ""
    aliases: tuple[str, ...] = ()
    """What else `--me` may call the speaker."""

    role: Role | None = None
    """None where it depends on who the owner is."""

    by_exporter: bool = False
    """Whether the export shows that the speaker is the person who exported it."""

    reply_to: str | None = None
    keeps_order: bool = False
    """Whether it follows the thread's previous message even if its time says otherwise."""

    note: str | None = None
    """The file's name, if this is a part of a note and not of a chat."""


Records = Iterator[ImportedRecord | Message]
"""What a format's reader yields: finished events and rejects, or messages that are yet to be sorted."""

Fields = dict[str, object]


class ContentIds:
    """Gives ids to messages that have none: a hash of the content, numbered if the content repeats."""

    def __init__(self) -> None:
        self._recent: dict[str, int] = {}
        self._earlier: dict[str, int] = {}

    def next(self, *content: object) -> str:
        name = hash_of(*(normalize(str(part)) for part in content))
        count = self._recent.get(name) or self._earlier.get(name, 0)
        if len(self._recent) == REMEMBERED_MESSAGES:
            self._earlier, self._recent = self._recent, {}
        self._recent[name] = count + 1
        return f"{name}.{count + 1}" if count else name


def normalize(text: str) -> str:
    """Compose accents, which macOS stores apart, and replace the halves of emoji that apps leave."""
    return text if text.isascii() else unicodedata.normalize("NFC", SURROGATE.sub("\ufffd", text))


def split_text(text: str, longest: int) -> Iterator[str]:
    """Cut at natural breaks. A cut depends only on what precedes it, so a growing text keeps its parts."""
    start = 0
    while start < len(text):
        end = start + longest
        if end < len(text):
            found = ((text.rfind(mark, start + longest // 2, end), mark) for mark in BREAKS)
            end = next((position + len(mark) for position, mark in found if position >= 0), end)
        if part := text[start:end].strip():
            yield part
        start = end


# Reading a record's fields without trusting their types.


def parse_each(
    source: Source, records: Iterable[tuple[int, object]], parse: Callable[[str, Fields], Message | None]
) -> Records:
    """`parse` gets a record's origin and fields, and returns None for one that is no message."""
    for line, record in records:
        try:
            if not isinstance(record, dict):
                raise InvalidEventError("invalid", "a message is a JSON object, and this is not")
            if message := parse(source.origin(line), record):
                yield message
        except InvalidEventError as error:
            yield source.reject(line, json.dumps(record).encode(), error)


def fields_of(value: object) -> Fields:
    return value if isinstance(value, dict) else {}


def list_of(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def text_of(*values: object) -> str:
    """The first of the values that is a string or a number and is not empty."""
    for value in values:
        if isinstance(value, str | int | float) and not isinstance(value, bool) and value != "":
            return str(int(value) if isinstance(value, float) and value.is_integer() else value)
    return ""


def texts_of(*values: object) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(text_of, values))))


def moment_of(source: Source, fields: Fields, *names: str) -> datetime | None:
    """The time in the first of these fields that is filled in."""
    for name in names:
        if value := fields.get(name):
            try:
                moment = read_moment(
                    float(value) if isinstance(value, str) and UNIX_TIME.fullmatch(value) else value
                )
            except (ValueError, OverflowError) as error:
                raise InvalidEventError("invalid", f"{name!r}: {error}") from None
            return source.localize(
                moment if isinstance(moment, datetime) else datetime.combine(moment, time())
            )
    return None


def required_moment(source: Source, fields: Fields, *names: str) -> datetime:
    if moment := moment_of(source, fields, *names):
        return moment
    raise _missing(names[0])


def require(fields: Fields, *names: str) -> None:
    """Reject a message with none of these fields, which would otherwise pass for an empty one."""
    if fields.keys().isdisjoint(names):
        raise _missing(names[0])


def _missing(name: str) -> InvalidEventError:
    return InvalidEventError("invalid", f"the message has no {name!r}; export the file again")


# Conversations with an assistant. Each is a tree of turns, of which the app shows one branch.


def shown_branch(nodes: Mapping[str, tuple[int, str]], leaf: str) -> list[int]:
    """The indexes from the root to the leaf. `nodes` has each one's index and parent."""
    path: dict[str, int] = {}
    while leaf in nodes and leaf not in path:
        path[leaf], leaf = nodes[leaf]
    return list(reversed(path.values()))


def unique_id(conversation: str, message: str) -> str:
    """A UUID gets no prefix, so that a conversation that was branched off does not repeat its start."""
    return message if len(message) >= UUID_CHARACTERS else f"{conversation}:{message}"


def start_time(source: Source, conversation: Fields, *names: str) -> datetime | None:
    try:
        return moment_of(source, conversation, *names)
    except InvalidEventError:
        return None


def thread_name(app: str, title: str, start: datetime | None) -> str:
    """Titles repeat, so the start time is added to tell them apart."""
    return f"{app}: {title or 'untitled'}" + (
        f" ({start.astimezone(UTC):%Y-%m-%d %H:%M:%S})" if start else ""
    )


def link_turns(records: Iterable[ImportedRecord | Message], start: datetime | None) -> Records:
    """Each message answers the one before it, and has that one's time if it lacks its own."""
    previous, at = None, start
    for record in records:
        if isinstance(record, ImportedRecord):
            yield record
        elif record.text.strip():
            at = record.at or at
            yield record._replace(at=at, reply_to=previous, keeps_order=True)
            previous = record.id
