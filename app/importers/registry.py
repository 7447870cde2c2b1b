"""Every format that can be imported, and how a file is recognized as one of them by its content."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from nucleate.importers import (
    chatgpt,
    claude,
    discord,
    events,
    json_exports,
    notes,
    openai,
    slack,
    telegram,
    whatsapp,
)
from nucleate.importers.json_exports import JsonExport
from nucleate.importers.messages import Records
from nucleate.importers.source import ImportedRecord, Line, Source, is_comment

Reader = Callable[[Source], Records]


class FileFormat(NamedTuple):
    starts_at: Callable[[Line, Source], bool]
    """Whether this line of a file's opening shows the format."""

    read: Reader


def _starts_calendar(line: Line, _: Source) -> bool:
    return CALENDAR_START.match(line.text) is not None


def _read_calendar(source: Source) -> Iterator[ImportedRecord]:
    # Importing icalendar is slow, and most commands never need it.
    from nucleate.importers import ical

    return ical.read(source)


JSON_EXPORTS = (
    JsonExport(chatgpt.is_message, chatgpt.read),
    JsonExport(claude.is_message, claude.read, list_name="chat_messages"),
    JsonExport(slack.is_message, slack.read),
    JsonExport(telegram.is_message, telegram.read_json),
    JsonExport(discord.is_message, discord.read_json),
    JsonExport(discord.is_package_message, discord.read_package),
    JsonExport(openai.is_message, openai.read),
)
APP_FORMATS = (
    FileFormat(_starts_calendar, _read_calendar),
    FileFormat(whatsapp.starts_at, whatsapp.read),
    FileFormat(partial(json_exports.starts_at, JSON_EXPORTS), partial(json_exports.read, JSON_EXPORTS)),
    FileFormat(telegram.starts_html, telegram.read_html),
    FileFormat(discord.starts_csv, discord.read_csv),
)
EVENT_FORMATS = (
    FileFormat(events.starts_document, events.read_documents),
    FileFormat(events.starts_lines, events.read_lines),
)
"""These come last, because they take any JSON and reject what is no event."""

KNOWN_FORMATS = (
    "the formats are JSON events, timelines, iCalendar, Markdown notes (.md), and the exports of "
    "WhatsApp, Telegram, Slack, Discord, ChatGPT and Claude"
)
SUFFIXES = {
    "",
    ".txt",
    ".json",
    ".jsonl",
    ".ndjson",
    ".ics",
    ".ical",
    ".html",
    ".csv",
    ".zip",
    *notes.SUFFIXES,
}
"""The files of a folder or zip that are opened. Most of an export's bulk is pictures and sound."""

OPENING_LINES = 100
"""How many lines of other text may stand above a format's first line."""

CALENDAR_START = re.compile(rb"\s*BEGIN\s*:\s*V(?:CALENDAR|EVENT|TODO|TIMEZONE)\s*\Z", re.IGNORECASE)
WEB_PAGE = re.compile(rb"\s*<(?:!doctype html|html)", re.IGNORECASE)


def choose_reader(source: Source) -> Reader:
    """Ask every format about one line before reading the next, so that none keeps a pipe waiting."""
    # A note can hold anything, and so is known by its name.
    is_note = source.path.suffix.lower() in notes.SUFFIXES
    binary = has_content = web_page = False
    for line in islice(source.opening_lines(), 1 if is_note else OPENING_LINES):
        for candidate in APP_FORMATS if is_note or web_page else APP_FORMATS + EVENT_FORMATS:
            if candidate.starts_at(line, source):
                return candidate.read
        web_page |= not has_content and WEB_PAGE.match(line.text) is not None
        binary |= b"\0" in line.text
        has_content |= not is_comment(line.text)
    if binary:
        raise source.unknown_format(f"this is a binary file, not text; {KNOWN_FORMATS}")
    if is_note:
        return notes.read
    if has_content:
        advice = "this is a web page, so export the chat as JSON" if web_page else KNOWN_FORMATS
        raise source.unknown_format(f"unknown format; {advice}")
    # Nothing but blank lines and comments so far, which is an empty file unless more follows.
    return events.read_lines
