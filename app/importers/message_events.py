"""From a message of an export to its events."""

from collections.abc import Iterator
from datetime import UTC

from nucleate.importers.message import Message
from nucleate.importers.pieces import pieces
from nucleate.importers.source import DEFAULT_SPACE, ImportedRecord, Source
from nucleate.importers.text import normalized
from nucleate.schemas import Event, InvalidEventError, limits
from nucleate.schemas.decoding import validate
from nucleate.schemas.events import Role
from nucleate.streams.erasure.selection import MESSAGE_CHARACTERS


def events_of(message: Message, role: Role, source: Source) -> Iterator[ImportedRecord]:
    fields = {
        "space": source.space or DEFAULT_SPACE,
        "timezone": source.timezone,
        "at": message.at and message.at.astimezone(UTC),
        "tags": [message.app],
    } | _own_fields(message, role, source)
    first = normalized(f"{message.app}:{message.id}")
    for number, text in enumerate(pieces(normalized(message.text), MESSAGE_CHARACTERS), 1):
        event: Event | InvalidEventError
        try:
            event = validate(fields | {"id": first if number == 1 else f"{first}#{number}", "text": text})
        except InvalidEventError as error:
            event = error
        yield ImportedRecord(
            message.origin, text.encode()[: limits.REJECT_EXCERPT_BYTES], event, exported=True
        )


def _own_fields(message: Message, role: Role, source: Source) -> dict[str, object]:
    if message.note is not None:
        return {"type": "activity", "source": "note", "data": {"file": _label(message.note)}}
    return {
        "type": "chat",
        "role": role,
        "speaker": _label(_owners_name(message.speaker, source) if role == "user" else message.speaker),
        "thread": _label(message.thread),
        "reply_to": message.reply_to and _label(f"{message.app}:{message.reply_to}"),
    }


def _owners_name(speaker: str, source: Source) -> str:
    """Once a space has an owner's name, the fold takes anyone with another for someone else."""
    if not (owner := source.home.owner):
        return speaker or next(iter(source.hints.me), "")
    spelled = speaker.casefold()
    return speaker if owner.casefold() in (spelled, spelled.partition(" ")[0]) else owner


def _label(text: str) -> str | None:
    return normalized(text.strip()[: limits.LABEL_CHARACTERS]) or None
