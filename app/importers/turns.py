"""Conversations with an assistant. Each is a tree of turns, of which the app shows one branch."""

from collections.abc import Mapping
from datetime import UTC, datetime

from nucleate.importers.fields import Fields
from nucleate.importers.messages import Records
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
    """A UUID gets no prefix, so that a conversation that was branched off does not repeat its start."""
    return message if len(message) >= UUID_CHARACTERS else f"{conversation}:{message}"


def start_time(source: Source, conversation: Fields, *names: str) -> datetime | None:
    try:
        return conversation.moment(source, *names)
    except InvalidEventError:
        return None


def thread_name(app: str, title: str, start: datetime | None) -> str:
    """Titles repeat, so the start time is added to tell them apart."""
    return f"{app}: {title or 'untitled'}" + (
        f" ({start.astimezone(UTC):%Y-%m-%d %H:%M:%S})" if start else ""
    )


def link_turns(records: Records, start: datetime | None) -> Records:
    """Each message answers the one before it, and has that one's time if it lacks its own."""
    previous, at = None, start
    for record in records:
        if isinstance(record, ImportedRecord):
            yield record
        elif record.text.strip():
            at = record.at or at
            yield record._replace(at=at, reply_to=previous, keeps_order=True)
            previous = record.id
