"""Markdown notes: an `activity` event for each section."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime, time
from itertools import chain, islice

from nucleate.importers.messages import ContentIds, Message, split_text
from nucleate.importers.source import Source
from nucleate.schemas import limits
from nucleate.schemas.moments import read_moment
from nucleate.streams.erasure.selection import HEADING, SECTION_CHARACTERS

SUFFIXES = frozenset({".md", ".markdown", ".mdown", ".mkd"})
FRONT_MATTER_LINES = 200
FRONT_MATTER_ENDS = {"---": ("---", "..."), "+++": ("+++",)}
DATE_PROPERTIES = ("date", "created", "created_at", "date created", "creation date")

PROPERTY = re.compile(r"(\w[\w -]{0,40}+)[:=](.*)")
FENCE = re.compile(r"\s*+(`{3,}+(?!.*`)|~{3,}+)")
DAY_IN_NAME = re.compile(r"(?<![\da-f])((?:19|20)\d\d)([-_. ]?)([01]\d)\2([0-3]\d)")
WIKI_LINK = re.compile(r"(!?)\[\[(?>(?:[^\[\]|\n]++\|)?)([^\[\]\n]++)\]\]")

NumberedText = tuple[int, str]


def read(source: Source) -> Iterator[Message]:
    properties, lines = _front_matter(enumerate(source.read_lines(), 1))
    at, ids, file = _written_at(source, properties), ContentIds(), source.path
    title = properties.get("title", "")
    for number, section in _sections(lines):
        if title and not HEADING.match(section):
            section = f"# {title}\n{section}"
        title = ""
        for text in split_text(section, SECTION_CHARACTERS):
            # The folder is left out of the id, so that moving a note does not import it again.
            name = ids.next(file.stem, *text.split())
            yield Message(source.origin(number), "note", name, text, at, role="user", note=file.name)


def _front_matter(lines: Iterator[NumberedText]) -> tuple[dict[str, str], Iterator[NumberedText]]:
    top = list(islice(lines, FRONT_MATTER_LINES))
    filled = [(index, text.rstrip()) for index, (_, text) in enumerate(top) if text.strip()]
    ends = FRONT_MATTER_ENDS.get(filled[0][1], ()) if filled else ()
    end = next((index for index, text in filled[1:] if text in ends), 0)
    matches = filter(None, (PROPERTY.match(text) for _, text in top[:end]))
    properties = {match[1].strip().lower(): match[2].strip().strip("\"'") for match in matches}
    return properties, chain(top[end + 1 :] if properties else top, lines)


def _sections(lines: Iterable[NumberedText]) -> Iterator[NumberedText]:
    """A heading with nothing under it stays with the next one."""
    start, size, has_body, fence = 1, 0, False, ""
    section: list[str] = []
    for number, line in lines:
        is_heading = not fence and HEADING.match(line) is not None
        if (is_heading and has_body) or size > limits.EVENT_BYTES:
            yield start, "".join(section)
            section, size, has_body = [], 0, False
        if marks := FENCE.match(line):
            fence = ("" if marks[1].startswith(fence) else fence) if fence else marks[1]
        elif not fence:
            line = WIKI_LINK.sub(lambda link: "" if link[1] else link[2], line)
        if section or line.strip():
            start = start if section else number
            section.append(line.rstrip() + "\n")
            size, has_body = size + len(line), has_body or (not is_heading and bool(line.strip()))
    if section:
        yield start, "".join(section)


def _written_at(source: Source, properties: dict[str, str]) -> datetime | None:
    """A date after the file was last saved is what the note is about, not when it was written."""
    saved = source.location.modified() if source.location else None
    stated = [(name, properties[name]) for name in DATE_PROPERTIES if properties.get(name)]
    in_name = [("", f"{day[1]}-{day[3]}-{day[4]}") for day in DAY_IN_NAME.finditer(source.path.stem)]
    for name, text in stated + in_name:
        try:
            moment = read_moment(text)
        except ValueError as error:
            if name:
                source.note(f"'{name}' is not used: {error}")
            continue
        # Noon stays on the same day in nearly every zone.
        at = source.localize(moment if isinstance(moment, datetime) else datetime.combine(moment, time(12)))
        if saved is None or at <= source.localize(saved) + limits.CLOCK_LEAD / 2:
            return at
    return saved and source.localize(saved)
