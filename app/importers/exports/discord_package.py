"""Discord's own data package. It holds only what its owner wrote, a folder for each channel."""

from collections.abc import Iterable, Iterator
from functools import partial

from nucleate.importers.exports.conversations import Conversation, Fields
from nucleate.importers.exports.directories import directory, objects_in
from nucleate.importers.exports.discord import plain
from nucleate.importers.exports.fields import each, fields_of, require, required_moment, text_of, texts_of
from nucleate.importers.message import Message
from nucleate.importers.source import ImportedRecord, Source

BARE_TIME_CHARACTERS = len("2025-06-09 20:30:00")


def recognizes(record: Fields) -> bool:
    return {"ID", "Timestamp", "Contents"} <= record.keys()


def read(source: Source, conversation: Conversation) -> Iterator[ImportedRecord | Message]:
    return read_rows(source, conversation.records)


def read_rows(source: Source, rows: Iterable[tuple[int, object]]) -> Iterator[ImportedRecord | Message]:
    return each(source, rows, partial(_message, source, f"Discord: {_channel_name(source)}"))


def _channel_name(source: Source) -> str:
    folder = source.path.parent
    channel: Fields = {}
    for fields in objects_in(source, folder / "channel.json"):
        channel |= fields
    if (guild := text_of(fields_of(channel.get("guild")).get("name"))) and channel.get("name"):
        return f"{guild} #{text_of(channel['name'])}"
    key = text_of(channel.get("id"), folder.name.removeprefix("c"), source.path.stem)
    return text_of(*directory(source, folder.parent / "index.json", _listed).get(key, ()), key)


def _listed(index: Fields) -> Iterator[tuple[str, tuple[str, ...]]]:
    return ((key, texts_of(name)) for key, name in index.items())


def _message(source: Source, thread: str, origin: str, record: Fields) -> Message:
    require(record, "Contents")
    require(record, "ID")
    # Newer packages leave out the offset, but still mean UTC.
    if len(spelled := text_of(record.get("Timestamp"))) == BARE_TIME_CHARACTERS:
        record = record | {"Timestamp": f"{spelled}Z"}
    at, text = required_moment(source, record, "Timestamp"), plain(text_of(record["Contents"]), [])
    return Message(origin, "discord", text_of(record["ID"]), text, at, thread, role="user")
