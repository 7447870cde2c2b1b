"""Recognize a file by its content."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Protocol

from nucleate.importers import (
    discord_csv,
    exports,
    ical,
    json_documents,
    json_lines,
    notes,
    telegram_html,
    whatsapp,
)
from nucleate.importers.lines import Line
from nucleate.importers.message import Message
from nucleate.importers.source import ImportedRecord, Source

OPENING_LINES = 100
"""How many lines of other text may stand above a format's first line."""

KNOWN = (
    "the formats are JSON events, timelines, iCalendar, Markdown notes (.md), and the exports of "
    "WhatsApp, Telegram, Slack, Discord, ChatGPT and Claude"
)
PACKED = {
    b"\x1f\x8b": "gzip",
    b"\xfd7zXZ": "xz",
    b"\x28\xb5\x2f\xfd": "zstd",
    b"BZh91AY": "bzip2",
    b"7z\xbc\xaf": "7z",
    b"Rar!\x1a": "RAR",
}
WEB_PAGE = re.compile(rb"\s*<(?:!doctype html|html)", re.IGNORECASE)


class Format(Protocol):
    """A module that reads one kind of file."""

    def starts_at(self, line: Line, source: Source) -> bool:
        """Whether this line of the opening shows the format."""

    def read(self, source: Source) -> Iterator[ImportedRecord | Message]: ...


APP_FORMATS: tuple[Format, ...] = (ical, whatsapp, exports, telegram_html, discord_csv)
EVENT_FORMATS: tuple[Format, ...] = (json_documents, json_lines)
"""These take any JSON, and reject what is no event."""


def recognize(source: Source) -> Format | None:
    """Ask every format about one line before reading the next, so that none keeps a pipe waiting.

    None stands for a note, which can hold anything and so is known by its name.
    """
    is_note = source.path.suffix.lower() in notes.SUFFIXES
    binary = has_content = web_page = False
    for line in islice(source.opening(), 1 if is_note else OPENING_LINES):
        for candidate in APP_FORMATS if is_note or web_page else APP_FORMATS + EVENT_FORMATS:
            if candidate.starts_at(line, source):
                return candidate
        for magic, packing in PACKED.items():
            if line.number == 1 and line.text.startswith(magic):
                raise source.unknown(f"this is a {packing} file; unpack it and ingest what it holds")
        web_page |= not has_content and WEB_PAGE.match(line.text) is not None
        binary |= b"\0" in line.text
        has_content |= not json_lines.is_comment(line.text)
    if binary:
        raise source.unknown(f"this is a binary file, not text; {KNOWN}")
    if is_note:
        return None
    if has_content:
        way_out = "this is a web page, so export the chat as JSON" if web_page else KNOWN
        raise source.unknown(f"unknown format; {way_out}")
    # Nothing but blank lines and comments so far, which is an empty file unless more follows.
    return json_lines
