"""WhatsApp's "Export chat", from Android and from an iPhone."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime, time, timedelta
from typing import NamedTuple

from nucleate.importers.messages import ContentIds, Message, Records
from nucleate.importers.quoting import UNKNOWN_AUTHOR
from nucleate.importers.source import RECORD_CHARACTERS, DateOrder, Line, Source
from nucleate.importers.spool import Spool
from nucleate.importers.whatsapp_dates import (
    DATE,
    DELETE_MARKS,
    MARKS,
    PHRASES,
    STAMP_CHARACTERS,
    DateOrderDetector,
    Timestamp,
    date_of,
    split_timestamp,
)
from nucleate.schemas import InvalidEventError
from nucleate.schemas.moments import EPOCH

HEADER_BYTES = 1024
DISTINCT_CHARACTERS = 32
"""A text this long gets an id without its speaker, so that renaming a contact does not repeat it."""

DELIVERY_LAG = timedelta(minutes=5)
"""A larger step back in the hour that autumn repeats means that the clocks have changed."""

IPHONE_FILE = "_chat"
COPY_NUMBER = re.compile(r"(?: ?\(\d+\))+\Z")

PASTED_ENTRIES = 100
"""A longer run in another style is a second export that was joined on, and not a quotation."""

BLOCK_ENTRIES = 500
BLOCK_CHARACTERS = 1024 * 1024
"""Entries are spooled in blocks, which is faster than one by one."""

SHORTEST_CUT = len("1/2/25, 1")
DATE_NUMBERS = 3
DIGITS = re.compile(r"\d+")

NOTICE_MARKS = ("\u200e", "\u200f")
"""An iPhone puts one of these before each text that WhatsApp wrote, and not a person."""

NAME_CHARACTERS = 100
PHRASE_CHARACTERS = 300
SPEAKER = re.compile(rf"([^\n]{{1,{NAME_CHARACTERS}}}?)(?:: |:$|\uff1a)", re.MULTILINE)
TIGHT_SPEAKER = re.compile(rf"([^:\n]{{1,{NAME_CHARACTERS}}}):(?![\d/])")
QUOTES = re.compile('["\u201c\u201d\u201e\u00ab\u00bb]')
LAST_TAG = re.compile(r"<([^<>\n]{3,60})>\Z")
MEDIA_TAG = re.compile(r"<(?:[^\W\d]+(?: [^\W\d]+){1,4}|[^\x00-\x7f]+)>")
FILE_TAG = re.compile(r"< ?[^\W\d][^<>:\n]{1,30}: ?[^<>\n]{1,200}\.\w{2,5} ?>")
MEDIA_FILE = re.compile(r"[A-Z]{3}-\d{8}-WA\d+\.\w+ \(.+\)")
DOCUMENT = re.compile(r".+\.\w{2,5}(?: \u2022 \d+ \S+)?")
PLACEHOLDER = re.compile(rf"(?:{'|'.join(PHRASES['placeholders'])})\.?", re.IGNORECASE)
ATTACHED = re.compile(rf".+\.\w+ \((?:{'|'.join(PHRASES['attached'])})\)", re.IGNORECASE)
FORWARDED = re.compile(rf"[{MARKS}]*\[(?:{'|'.join(PHRASES['forwarded'])})\]\s*", re.IGNORECASE)
EDITED = re.compile("|".join(PHRASES["edited"]), re.IGNORECASE)
NOTICE = re.compile("|".join(PHRASES["notices"]), re.IGNORECASE)
TITLES = [re.compile(pattern, re.IGNORECASE) for pattern in PHRASES["titles"]]


def starts_at(line: Line, source: Source) -> bool:
    split = split_timestamp(line.text[:HEADER_BYTES].decode(errors="replace"))
    return split is not None and bool(_split_speaker(split[1]) or NOTICE.search(split[1]))


def read(source: Source) -> Records:
    with closing(Transcript(source)) as transcript:
        transcript.load()
        yield from _messages(source, transcript, ChatOverview(transcript))
    if transcript.cut_at:
        raise source.error(f"the chat is cut off on line {transcript.cut_at}; copy or export it again")


def _messages(source: Source, transcript: "Transcript", overview: "ChatOverview") -> Records:
    order, ids, previous = overview.dates.choose_order(source), ContentIds(), EPOCH
    file = _file_name(source)
    title = next((match[1] for pattern in TITLES if (match := pattern.fullmatch(file))), overview.title)
    thread = f"WhatsApp: {title or file or 'chat'}"
    # A chat of two is named after the other person.
    own = overview.speakers - {title} if len(overview.speakers) == 2 and title in overview.speakers else set()
    for line, stamp, prefix, entry in transcript.entries():
        speaker, body = _split_speaker(entry) or ("", "")
        if not (text := _written_text(body, marks_notices=overview.marks_notices)):
            continue
        try:
            local = _local_time(stamp, order)
        except InvalidEventError as error:
            yield source.reject(line, (prefix + entry).encode(), error)
            continue
        at = source.localize(local).astimezone(UTC)
        if at < previous - DELIVERY_LAG:
            at = max(at, source.localize(local.replace(fold=1)).astimezone(UTC))
        previous, words = at, " ".join(text.split())
        # The wall clock, to the minute: only an iPhone has seconds, and --timezone may differ next time.
        minute = local.isoformat(timespec="minutes")
        name = ids.next(minute, speaker if len(words) < DISTINCT_CHARACTERS else "", words)
        if label := FORWARDED.match(body):
            text = _written_text(body[label.end() :], marks_notices=overview.marks_notices)
        yield Message(
            source.origin(line),
            "whatsapp",
            name,
            text,
            at,
            thread,
            speaker,
            by_exporter=speaker in own,
            forwarded_from=UNKNOWN_AUTHOR if label else None,
            keeps_order=True,
        )


def _local_time(stamp: Timestamp, order: DateOrder) -> datetime:
    if stamp.unknown_word:
        problem = f"cannot tell which part of the day {stamp.unknown_word!r} means in {stamp.written!r}"
        raise InvalidEventError("invalid", f"{problem}; export again with the phone on a 24-hour clock")
    hour, minute, second = stamp.clock
    if (day := date_of(stamp.date, order)) is None or hour > 24 or max(minute, second) > 59:
        raise InvalidEventError("invalid", f"{stamp.written!r} is no time with the {order} first; correct it")
    return datetime.combine(day, time(hour % 24, minute, second))


def _file_name(source: Source) -> str:
    """An iPhone calls every chat `_chat.txt`, and names the zip."""
    path = source.path
    name = path.parent.name.removesuffix(".zip") if path.stem.startswith(IPHONE_FILE) else path.stem
    return COPY_NUMBER.sub("", " ".join(name.translate(DELETE_MARKS).split()))


class ChatEntry(NamedTuple):
    line: int
    stamp: Timestamp
    prefix: str
    """The stamp with its frame, as it stands in the file."""

    text: str


class Transcript:
    """A chat's lines, joined into entries and kept for a second pass."""

    def __init__(self, source: Source) -> None:
        self.cut_at: int | None = None
        """The last line, if it breaks off inside a stamp."""

        self._source = source
        self._blocks = Spool[list[ChatEntry]]()
        self._styles: Counter[str] = Counter()
        self._main_style, self._foreign_run, self._longest_run = "", 0, 0

    def load(self) -> None:
        block: list[ChatEntry] = []
        size = 0
        for entry in self._split():
            self._count(entry.stamp.style)
            block.append(entry)
            size += len(entry.text)
            if len(block) == BLOCK_ENTRIES or size > BLOCK_CHARACTERS:
                self._blocks.append(block)
                block, size = [], 0
        self._blocks.append(block)

    def entries(self) -> Iterator[ChatEntry]:
        """Messages that someone pasted from another chat stay inside the one that quotes them."""
        entries = (entry for block in self._blocks for entry in block)
        quotes = (
            self._longest_run <= PASTED_ENTRIES and self._styles[self._main_style] * 2 > self._styles.total()
        )
        if (previous := next(entries, None)) is None:
            return
        for entry in entries:
            if quotes and entry.stamp.style != self._main_style:
                previous = previous._replace(text=previous.text + entry.prefix + entry.text)
            else:
                yield previous
                previous = entry
        yield previous

    def close(self) -> None:
        self._blocks.close()

    def _count(self, style: str) -> None:
        self._main_style = self._main_style or style
        self._styles[style] += 1
        self._foreign_run = 0 if style == self._main_style else self._foreign_run + 1
        self._longest_run = max(self._longest_run, self._foreign_run)

    def _split(self) -> Iterator[ChatEntry]:
        start: tuple[int, Timestamp, str] | None = None
        lines: list[str] = []
        size = 0
        for number, line in enumerate(self._source.read_lines(), 1):
            if (split := split_timestamp(line)) and not (start and _is_prose(*split, start[1])):
                if start:
                    yield ChatEntry(*start, "".join(lines))
                stamp, text = split
                start, lines, size = (number, stamp, line[: len(line) - len(text)]), [text], len(text)
            elif not start:
                if DATE.search(line[:STAMP_CHARACTERS]):
                    self._source.note(f"line {number} is taken for a title, and not for a message")
            elif _breaks_off(line, start[2]):
                self.cut_at = number
            else:
                lines.append(line)
                if (size := size + len(line)) > RECORD_CHARACTERS:
                    problem = f"the message on line {start[0]} has over {RECORD_CHARACTERS:,} characters"
                    raise self._source.error(f"{problem}; shorten it or remove it")
        if start:
            yield ChatEntry(*start, "".join(lines))


def _is_prose(stamp: Timestamp, text: str, previous: Timestamp) -> bool:
    """A line such as "3/4/25 19:00 - dinner" belongs to the message above, unless it mimics a notice."""
    return stamp.layout != previous.layout and not _split_speaker(text)


def _breaks_off(line: str, prefix: str) -> bool:
    if line.endswith("\n") or not SHORTEST_CUT <= len(line) <= len(prefix):
        return False
    shape, whole = (DIGITS.sub("0", text.translate(DELETE_MARKS)) for text in (line, prefix))
    return whole.startswith(shape) and shape.count("0") > DATE_NUMBERS


class ChatOverview:
    """What only all of a chat's entries together can tell."""

    def __init__(self, transcript: Transcript) -> None:
        self.dates = DateOrderDetector()
        self.speakers: set[str] = set()
        self.marks_notices = False
        """Whether a marked body is always WhatsApp's own, as it is in an iPhone's untouched export."""

        self.title = ""
        """An iPhone puts the chat's first notice under the chat's name."""

        for index, entry in enumerate(transcript.entries()):
            self.dates.count(entry.line, entry.stamp)
            if not (split := _split_speaker(entry.text)):
                continue
            self.speakers.add(split[0])
            if entry.stamp.style != "android" and _is_marked(split[1]):
                self.marks_notices |= index == 0 or _is_marked(entry.prefix)
                if index == 0 and not _is_marked(entry.prefix):
                    self.title = split[0]


# Telling what a person wrote from what WhatsApp put there.


def _split_speaker(entry: str) -> tuple[str, str] | None:
    """The speaker and the body. Android's notices have no speaker, but may quote a colon."""
    if not (match := SPEAKER.match(entry) or TIGHT_SPEAKER.match(entry)):
        return None
    speaker = " ".join(match[1].translate(DELETE_MARKS).lstrip("~").split())
    if not speaker or len(QUOTES.findall(speaker)) % 2 or (speaker.count(" ") > 1 and NOTICE.search(speaker)):
        return None
    return speaker, entry[match.end() :].strip()


def _is_marked(body: str) -> bool:
    return body.startswith(NOTICE_MARKS)


def _written_text(body: str, *, marks_notices: bool) -> str:
    """What is left of a body without notices and placeholders. A picture's caption stays."""
    body = _unedited(body.rstrip(MARKS + " \n"))
    if _is_marked(body) and _is_notice(body, marks_notices):
        return ""
    first, *others = map(str.rstrip, body.split("\n"))
    lines = [_caption(first), *others[:-1], *map(_before_attachment, others[-1:])]
    if others and ATTACHED.fullmatch(named := first[:PHRASE_CHARACTERS].translate(DELETE_MARKS)):
        lines = [line for line in lines if not named.startswith(f"{line} (")]
    return "\n".join(lines).translate(DELETE_MARKS).strip()


def _unedited(body: str) -> str:
    tag = LAST_TAG.search(body[-PHRASE_CHARACTERS:])
    return body[: -len(tag[0])].rstrip(MARKS + " ") if tag and EDITED.search(tag[1]) else body


def _is_notice(body: str, marks_notices: bool) -> bool:
    """A poll, a location and a forward's label may be marked too, but say something."""
    if "\n" in body or "://" in body or FORWARDED.match(body):
        return False
    return marks_notices or NOTICE.search(body[:PHRASE_CHARACTERS].translate(DELETE_MARKS)) is not None


def _caption(line: str) -> str:
    if len(line) <= PHRASE_CHARACTERS:
        plain = line.translate(DELETE_MARKS).strip()
        if _is_placeholder(plain) or (plain.endswith(")") and _is_file(plain)):
            return ""
    return _before_attachment(line)


def _before_attachment(line: str) -> str:
    """An iPhone writes the caption, or a document's name, and then a mark and the placeholder."""
    caption, mark, tail = line.rpartition(NOTICE_MARKS[0])
    if not mark or len(tail) > PHRASE_CHARACTERS or not _is_placeholder(tail):
        return line
    plain = caption.translate(DELETE_MARKS).strip()
    is_document = len(plain) <= PHRASE_CHARACTERS and "://" not in plain and DOCUMENT.fullmatch(plain)
    return "" if is_document and (" " not in plain or "\u2022" in plain) else plain


def _is_placeholder(text: str) -> bool:
    return any(pattern.fullmatch(text) for pattern in (PLACEHOLDER, MEDIA_TAG, FILE_TAG))


def _is_file(text: str) -> bool:
    return any(pattern.fullmatch(text) for pattern in (MEDIA_FILE, ATTACHED))
