"""Discord as CSV: older data packages, and DiscordChatExporter's table."""

import csv
from collections.abc import Iterator
from functools import partial

from nucleate.importers.exports import discord, discord_package
from nucleate.importers.exports.conversations import Fields
from nucleate.importers.exports.fields import each, require, required_moment, text_of, texts_of
from nucleate.importers.lines import Line
from nucleate.importers.message import ContentIds, Message
from nucleate.importers.source import ImportedRecord, Source
from nucleate.importers.text import text_lines

HEADERS = ("ID,Timestamp,Contents", "AuthorID,Author,Date,Content")


def starts_at(line: Line, source: Source) -> bool:
    return _is_header(line.text.decode(errors="replace"))


def _is_header(text: str) -> bool:
    return text.replace('"', "").replace(";", ",").replace("\t", ",").startswith(HEADERS)


def read(source: Source) -> Iterator[ImportedRecord | Message]:
    lines = text_lines(source)
    above, header = next((number, text) for number, text in enumerate(lines, 1) if _is_header(text))
    rows = _rows(source, lines, above, header)
    if "Contents" in header:
        return discord_package.read_rows(source, rows)
    return each(source, rows, partial(_message, source, ContentIds()))


def _rows(source: Source, lines: Iterator[str], above: int, header: str) -> Iterator[tuple[int, Fields]]:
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


def _message(source: Source, ids: ContentIds, origin: str, row: Fields) -> Message:
    require(row, "Content")
    at, text = required_moment(source, row, "Date"), discord.plain(text_of(row["Content"]), [])
    author, key = text_of(row["Author"]), row["AuthorID"]
    name, thread = ids.next(at.timestamp(), key, text), f"Discord: {source.path.stem}"
    return Message(origin, "discord", name, text, at, thread, author, texts_of(author.partition("#")[0], key))
