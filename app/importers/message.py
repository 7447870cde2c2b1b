"""What every export is read into, before it becomes events."""

from datetime import datetime
from typing import NamedTuple

from nucleate.graph.core.ids import hash_of
from nucleate.importers.text import normalized
from nucleate.schemas.events import Role

REMEMBERED_MESSAGES = 20_000
"""How far apart in a file two identical messages may stand and still be told apart."""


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

    seems_own: bool = False
    """Whether the export shows that the speaker made it."""

    reply_to: str | None = None
    keeps_place: bool = False
    """Whether it follows the thread's previous message even if its time says otherwise."""

    note: str | None = None
    """The file's name, if this is a part of a note and not of a chat."""


class ContentIds:
    """Names messages that have no id by their content, and identical ones by their order."""

    def __init__(self) -> None:
        self._recent: dict[str, int] = {}
        self._earlier: dict[str, int] = {}

    def next(self, *content: object) -> str:
        name = hash_of(*(normalized(str(part)) for part in content))
        count = self._recent.get(name) or self._earlier.get(name, 0)
        if len(self._recent) == REMEMBERED_MESSAGES:
            self._earlier, self._recent = self._recent, {}
        self._recent[name] = count + 1
        return f"{name}.{count + 1}" if count else name
