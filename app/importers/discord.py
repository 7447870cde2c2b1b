"""Discord: the JSON of DiscordChatExporter and of the API, Discord's own data package, and both as CSV."""

import csv
import re
from collections.abc import Iterator
from functools import partial

from nucleate.importers.fields import Fields, Rows, parse_each, text_of, texts_of
from nucleate.importers.json_exports import Conversation, Directory, read_directory, read_objects
from nucleate.importers.messages import ContentIds, Message, Records
from nucleate.importers.quoting import expand_block_quote, with_forwards
from nucleate.importers.source import Line, Source

NOTICE_TYPES = {
    *("recipientadd", "recipientremove", "call", "channelnamechange", "channeliconchange"),
    *("channelpinnedmessage", "guildmemberjoin", "threadcreated", "pollresult"),
    *(str(number) for number in range(1, 47) if number not in (19, 20, 23)),
}
"""DiscordChatExporter's names and the API's numbers, of which 19 is a reply, and 20 and 23 are commands."""

FORWARD_TYPES = ("forward", "1")
"""The type of a forward's reference, in DiscordChatExporter and in the API."""

DIRECT_GUILD = "0"
MENTION = re.compile(r"<@!?(\d+)>")
CUSTOM_EMOJI = re.compile(r"<a?(:\w+:)\d+>")
BARE_TIME_CHARACTERS = len("2025-06-09 20:30:00")
CSV_HEADERS = ("ID,Timestamp,Contents", "AuthorID,Author,Date,Content")


def is_message(record: Fields) -> bool:
    return isinstance(record.get("author"), dict) and {"timestamp", "content"} <= record.keys()


def read_json(source: Source, conversation: Conversation) -> Records:
    fields = conversation.fields
    name = fields.text("channel.name")
    if name and fields.text("guild.id") not in ("", DIRECT_GUILD):
        name = f"{fields.text('guild.name')} #{name}"
    return parse_each(source, conversation.records, partial(_message, source, name, ContentIds()))


def _message(source: Source, channel: str, ids: ContentIds, origin: str, record: Fields) -> Message | None:
    if record.keyword("type") in NOTICE_TYPES:
        return None
    record.require("content")
    at = record.required_moment(source, "timestamp")
    speaker, *aliases = _names(Fields(record.get("author"))) or ("",)
    written, originals = _written(record), _originals(record)
    # Discord does not say who wrote a forwarded message.
    text, author = with_forwards(written, [("", _written(each)) for each in originals])
    reference = Fields(record.get("reference") or record.get("message_reference"))
    is_forward = bool(originals) or reference.keyword("type") in FORWARD_TYPES
    return Message(
        origin,
        "discord",
        record.text("id") or ids.next(at.timestamp(), speaker, written),
        text,
        at,
        f"Discord: {channel or record.text('channel_id') or source.path.stem}",
        speaker,
        tuple(aliases),
        reply_to=None if is_forward else reference.text("messageId", "message_id") or None,
        forwarded_from=author,
    )


def _written(record: Fields) -> str:
    return _plain_text(record.text("content") or _embedded(record), record.objects("mentions"))


def _originals(record: Fields) -> list[Fields]:
    """The messages that this one forwards."""
    snapshots = (each.get("message") for each in record.objects("message_snapshots"))
    return [*filter(None, map(Fields, (record.get("forwardedMessage"), *snapshots)))]


def _plain_text(text: str, mentions: list[Fields]) -> str:
    people = {person.text("id"): _names(person) for person in mentions}
    named = MENTION.sub(lambda mention: f"@{people.get(mention[1], (mention[1],))[0]}", text)
    return CUSTOM_EMOJI.sub(r"\1", named)


def _names(person: Fields) -> tuple[str, ...]:
    handle, number = person.text("name", "username"), person.text("discriminator")
    tagged = handle and number and f"{handle}#{number}"
    return texts_of(person.get("nickname"), person.get("global_name"), handle, tagged, person.get("id"))


def _embedded(record: Fields) -> str:
    """A bot often says it all in an embed."""
    embeds = record.objects("embeds")
    return "\n".join(text for embed in embeds for text in embed.texts("title", "description"))


# Discord's data package holds only what its owner wrote, in a folder for each channel.


def is_package_message(record: Fields) -> bool:
    return {"ID", "Timestamp", "Contents"} <= record.keys()


def read_package(source: Source, conversation: Conversation) -> Records:
    return _read_package_rows(source, conversation.records)


def _read_package_rows(source: Source, rows: Rows) -> Records:
    return parse_each(source, rows, partial(_package_message, source, f"Discord: {_channel_name(source)}"))


def _channel_name(source: Source) -> str:
    folder = source.path.parent
    channel = Fields()
    for fields in read_objects(source, folder / "channel.json"):
        channel.update(fields)
    if (guild := channel.text("guild.name")) and channel.get("name"):
        return f"{guild} #{channel.text('name')}"
    key = channel.text("id") or folder.name.removeprefix("c") or source.path.stem
    return read_directory(source, folder.parent / "index.json", _channel_names).get(key, (key,))[0]


def _channel_names(index: Fields) -> Directory:
    return {key: (text_of(name) or key,) for key, name in index.items()}


def _package_message(source: Source, thread: str, origin: str, record: Fields) -> Message:
    record.require("Contents")
    record.require("ID")
    # Newer packages leave out the offset, but still mean UTC.
    if len(written := record.text("Timestamp")) == BARE_TIME_CHARACTERS:
        record["Timestamp"] = f"{written}Z"
    at, text = record.required_moment(source, "Timestamp"), _plain_text(record.text("Contents"), [])
    return Message(origin, "discord", record.text("ID"), expand_block_quote(text), at, thread, role="user")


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


def _csv_rows(source: Source, lines: Iterator[str], above: int, header: str) -> Rows:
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
    row.require("Content")
    at, text = row.required_moment(source, "Date"), _plain_text(row.text("Content"), [])
    author, key = row.text("Author"), row["AuthorID"]
    name, thread = ids.next(at.timestamp(), key, text), f"Discord: {source.path.stem}"
    aliases = texts_of(author.partition("#")[0], key)
    return Message(origin, "discord", name, expand_block_quote(text), at, thread, author, aliases)
