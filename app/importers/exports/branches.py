"""What ChatGPT and Claude share: a conversation is a tree, of which the app shows one branch."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime

from nucleate.importers.exports.conversations import Fields
from nucleate.importers.exports.fields import moment_of
from nucleate.importers.message import Message
from nucleate.importers.source import ImportedRecord, Source
from nucleate.schemas import InvalidEventError

UUID_CHARACTERS = 36


def shown_branch(nodes: Mapping[str, tuple[int, str]], leaf: str) -> list[int]:
    """The indexes from the root to the leaf. `nodes` has each one's index and parent."""
    path: dict[str, int] = {}
    while leaf in nodes and leaf not in path:
        path[leaf], leaf = nodes[leaf]
    return list(reversed(path.values()))


def unique_id(conversation: str, message: str) -> str:
    """A UUID needs no more, and so a conversation that was branched off does not repeat its start."""
    return message if len(message) >= UUID_CHARACTERS else f"{conversation}:{message}"


def started(source: Source, head: Fields, *names: str) -> datetime | None:
    try:
        return moment_of(source, head, *names)
    except InvalidEventError:
        return None


def thread_name(app: str, title: str, start: datetime | None) -> str:
    """Titles repeat, so the start tells them apart."""
    return f"{app}: {title or 'untitled'}" + (
        f" ({start.astimezone(UTC):%Y-%m-%d %H:%M:%S})" if start else ""
    )


def as_turns(
    records: Iterable[ImportedRecord | Message], start: datetime | None
) -> Iterator[ImportedRecord | Message]:
    """Each message answers the one before it, and has that one's time if it lacks its own."""
    previous, at = None, start
    for record in records:
        if isinstance(record, ImportedRecord):
            yield record
        elif record.text.strip():
            at = record.at or at
            yield record._replace(at=at, reply_to=previous, keeps_place=True)
            previous = record.id
