"""The `Message` that every export is read into, and the functions that name and cut its text."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from nucleate.graph.core.ids import hash_of
from nucleate.importers.source import ImportedRecord
from nucleate.schemas.events import Role

REMEMBERED_MESSAGES = 20_000
"""How far apart in a file two identical messages may stand and still be told apart."""

BREAKS = ("\n\n", "\n", ". ", "\u3002", " ")
SURROGATE = re.compile("[\ud800-\udfff]")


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
    forwarded_from: str | None = None
    keeps_order: bool = False
    """Whether it follows the thread's previous message even if its time says otherwise."""

    note: str | None = None
    """The file's name, if this is a part of a note and not of a chat."""


Records = Iterator[ImportedRecord | Message]
"""What a format's reader yields: finished events and rejects, or messages that are yet to be sorted."""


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
