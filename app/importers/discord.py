"""Discord: the JSON of DiscordChatExporter and of the API, Discord's own data package, and both as CSV."""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import partial

from nucleate.importers.json_exports import Conversation, read_directory, read_objects
from nucleate.importers.messages import (
    ContentIds,
    Fields,
    Message,
    Records,
    fields_of,
    list_of,
    parse_each,
    require,
    required_moment,
    text_of,
    texts_of,
)
from nucleate.importers.source import Line, Source

MESSAGE_TYPES = frozenset(
    {"", "default", "reply", "chatinputcommand", "contextmenucommand", "0", "19", "20", "23"}
)
"""Every other type is a notice."""

DIRECT_GUILD = "0"
MENTION = re.compile(r"<@!?(\d+)>")
CUSTOM_EMOJI = re.compile(r"<a?(:\w+:)\d+>")
BARE_TIME_CHARACTERS = len("2025-06-09 20:30:00")
CSV_HEADERS = ("ID,Timestamp,Contents", "AuthorID,Author,Date,Content")


def is_message(record: Fields) -> bool:
    return isinstance(record.get("author"), dict) and {"timestamp", "content"} <= record.keys()


def read_json(source: Source, conversation: Conversation) -> Records:
    guild, channel = (fields_of(conversation.fields.get(name)) for name in ("guild", "channel"))
    name = text_of(channel.get("name"))
    if name and text_of(guild.get("id"), DIRECT_GUILD) != DIRECT_GUILD:
        name = f"{text_of(guild.get('name'))} #{name}"
    return parse_each(source, conversation.records, partial(_message, source, name, ContentIds()))


def _message(source: Source, channel: str, ids: ContentIds, origin: str, record: Fields) -> Message | None:
    if text_of(record.get("type")).strip().lower() not in MESSAGE_TYPES:
        return None
    require(record, "content")
    at = required_moment(source, record, "timestamp")
    speaker, *aliases = _names(fields_of(record.get("author"))) or ("",)
    text = _plain_text(text_of(record["content"]) or _embedded(record), list_of(record.get("mentions")))
    reference = fields_of(record.get("reference") or record.get("message_reference"))
    return Message(
        origin,
        "discord",
        text_of(record.get("id")) or ids.next(at.timestamp(), speaker, text),
        text,
        at,
        f"Discord: {text_of(channel, record.get('channel_id'), source.path.stem)}",
        speaker,
        tuple(aliases),
        reply_to=text_of(reference.get("messageId"), reference.get("message_id")) or None,
    )


def _plain_text(text: str, mentions: list[object]) -> str:
    people = {text_of(person.get("id")): _names(person) for person in map(fields_of, mentions)}
    named = MENTION.sub(lambda mention: f"@{people.get(mention[1], (mention[1],))[0]}", text)
    return CUSTOM_EMOJI.sub(r"\1", named)


def _names(person: Fields) -> tuple[str, ...]:
    handle, number = text_of(person.get("name"), person.get("username")), text_of(person.get("discriminator"))
    tagged = handle and number and f"{handle}#{number}"
    return texts_of(person.get("nickname"), person.get("global_name"), handle, tagged, person.get("id"))


def _embedded(record: Fields) -> str:
    """A bot often says it all in an embed."""
    embeds = map(fields_of, list_of(record.get("embeds")))
    return "\n".join(
        text for embed in embeds for text in texts_of(embed.get("title"), embed.get("description"))
    )


# Discord's data package holds only what its owner wrote, in a folder for each channel.


def is_package_message(record: Fields) -> bool:
    return {"ID", "Timestamp", "Contents"} <= record.keys()


def read_package(source: Source, conversation: Conversation) -> Records:
    return _read_package_rows(source, conversation.records)


def _read_package_rows(source: Source, rows: Iterable[tuple[int, object]]) -> Records:
    return parse_each(source, rows, partial(_package_message, source, f"Discord: {_channel_name(source)}"))


def _channel_name(source: Source) -> str:
    folder = source.path.parent
    channel: Fields = {}
    for fields in read_objects(source, folder / "channel.json"):
        channel |= fields
    if (guild := text_of(fields_of(channel.get("guild")).get("name"))) and channel.get("name"):
        return f"{guild} #{text_of(channel['name'])}"
    key = text_of(channel.get("id"), folder.name.removeprefix("c"), source.path.stem)
    return text_of(*read_directory(source, folder.parent / "index.json", _channel_names).get(key, ()), key)


def _channel_names(index: Fields) -> Iterator[tuple[str, tuple[str, ...]]]:
    return ((key, texts_of(name)) for key, name in index.items())


def _package_message(source: Source, thread: str, origin: str, record: Fields) -> Message:
    require(record, "Contents")
    require(record, "ID")
    # Newer packages leave out the offset, but still mean UTC.
    if len(written := text_of(record.get("Timestamp"))) == BARE_TIME_CHARACTERS:
        record = record | {"Timestamp": f"{written}Z"}
    at, text = required_moment(source, record, "Timestamp"), _plain_text(text_of(record["Contents"]), [])
    return Message(origin, "discord", text_of(record["ID"]), text, at, thread, role="user")


# Older data packages are CSV, and so is DiscordChatExporter's table.


def starts_csv(line: Line, source: Source) -> bool:
    return _is_header(line.text.decode(errors="replace"))


def _is_header(text: str) -> bool:
    return text.replace('"', "").replace(";", ",").replace("\t", ",").startswith(CSV_HEADERS)


def read_csv(source: Source) -> Records:
    lines = source.read_lines()
    above, header = next((number, text) for number, text in enumerate(lines, 1) if _is_header(text))
    rows = _csv_rows(source, lines, above, header)
    if "Contents" in header:
        return _read_package_rows(source, rows)
    return parse_each(source, rows, partial(_csv_message, source, ContentIds()))


def _csv_rows(source: Source, lines: Iterator[str], above: int, header: str) -> Iterator[tuple[int, Fields]]:
    delimiter = max(",;\t", key=header.count)
    names = [name.strip('" \n') for name in header.split(delimiter)]
    table, line = csv.reader(lines, delimiter=delimiter, strict=True), above + 1
    try:
        for row in table:
            if any(row):
                yield line, dict(zip(names, row, strict=False))
            line = above + table.line_num + 1
    except csv.Error as error:
        raise source.error(
            f"the table is cut off or damaged on line {line} ({error}); export it again"
        ) from None


def _csv_message(source: Source, ids: ContentIds, origin: str, row: Fields) -> Message:
    require(row, "Content")
    at, text = required_moment(source, row, "Date"), _plain_text(text_of(row["Content"]), [])
    author, key = text_of(row["Author"]), row["AuthorID"]
    name, thread = ids.next(at.timestamp(), key, text), f"Discord: {source.path.stem}"
    return Message(origin, "discord", name, text, at, thread, author, texts_of(author.partition("#")[0], key))
