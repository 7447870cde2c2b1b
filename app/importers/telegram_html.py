"""Telegram Desktop's `messages.html`, which is what it exports unless told otherwise."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from html.parser import HTMLParser

from nucleate.importers.exports.fields import required_moment
from nucleate.importers.lines import Line
from nucleate.importers.message import Message
from nucleate.importers.source import RECORD_CHARACTERS, ImportedRecord, Source
from nucleate.importers.text import text_lines
from nucleate.schemas import InvalidEventError

SIGN = b'<div class="page_body chat_page">'
TIME = re.compile(r"(\d\d)\.(\d\d)\.(\d{4}) (\d\d:\d\d:\d\d)(?: UTC([+-]\d\d:\d\d))?")
ANSWERED = re.compile(r"go_to_message(\d+)")
UNPARSABLE = re.compile(r"&(?=#\d{32})|<(?=!\[)")
"""The parser raises on an endless entity and on a broken `<![` section, so these are kept as text."""

LONG_TAG = re.compile(r"<[a-zA-Z][^<>]{256,}+")
PADDING = re.compile(r"[^\S\n]{2,}+")
"""Inside a tag, the parser's pattern takes over a hundred bytes of memory for each space."""


def starts_at(line: Line, source: Source) -> bool:
    return SIGN in line.text


@dataclass
class Bubble:
    line: int
    number: str
    speaker: str = ""
    text: list[str] = field(default_factory=list)
    time: str = ""
    answered: str = ""


class Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.title = ""
        self.finished: list[Bubble] = []
        self.open_divs: list[list[str]] = []
        self._bubble: Bubble | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        if tag == "br":
            self.handle_data("\n")
        elif tag == "div":
            self.open_divs.append(classes := given.get("class", "").split())
            if classes[:2] == ["message", "default"]:
                self._bubble = Bubble(self.getpos()[0], given.get("id", "").removeprefix("message"))
            elif self._bubble and "date" in classes:
                self._bubble.time = self._bubble.time or given.get("title", "")
        elif self._bubble and self._inside("reply_to") and (link := ANSWERED.search(given.get("href", ""))):
            self._bubble.answered = link[1]

    def handle_endtag(self, tag: str) -> None:
        if tag == "div" and self.open_divs and "message" in self.open_divs.pop() and self._bubble:
            self.finished.append(self._bubble)
            self._bubble = None

    def handle_data(self, data: str) -> None:
        if self._bubble is None:
            if self._inside("bold"):
                self.title = self.title or data.strip()
        elif self._inside("text"):
            self._bubble.text.append(data)
        elif self._inside("from_name") and not self._inside("forwarded", 2):
            self._bubble.speaker = self._bubble.speaker or data.strip()

    def _inside(self, name: str, levels_up: int = 1) -> bool:
        return len(self.open_divs) >= levels_up and name in self.open_divs[-levels_up]


def _pieces(lines: Iterator[str], page: Page) -> Iterator[str]:
    """The parser rescans an unclosed tag at each feed. Doubling what it holds keeps that linear."""
    for line in lines:
        piece, size = [line], len(line)
        while size < len(page.rawdata) and (more := next(lines, "")):
            piece.append(more)
            size += len(more)
        unpadded = LONG_TAG.sub(lambda tag: PADDING.sub(" ", tag[0]), "".join(piece))
        yield UNPARSABLE.sub(lambda found: escape(found[0]), unpadded)
    # A tag whose quote never closes ends at its first ">", so what follows it is kept.
    unclosed, page.rawdata = page.rawdata, ""
    yield unclosed.partition(">")[2]


def read(source: Source) -> Iterator[ImportedRecord | Message]:
    page, speaker, size = Page(), "", 0
    for piece in _pieces(text_lines(source), page):
        page.feed(piece)
        if (size := 0 if page.finished else size + len(piece)) > RECORD_CHARACTERS:
            raise source.error(f"a message has over {RECORD_CHARACTERS:,} characters; remove it")
        for bubble in page.finished:
            # A run of messages names its speaker once.
            speaker = bubble.speaker or speaker
            yield _message(source, page.title, speaker, bubble)
        page.finished.clear()
    if page.open_divs:
        raise source.error("the page is cut off, so the file is truncated; export it again")


def _message(source: Source, chat: str, speaker: str, bubble: Bubble) -> ImportedRecord | Message:
    text = "".join(bubble.text).strip()
    try:
        at = required_moment(source, {"date": TIME.sub(r"\3-\2-\1T\4\5", bubble.time)}, "date")
    except InvalidEventError as error:
        return source.refused(bubble.line, text.encode(), error)
    return Message(
        source.origin(bubble.line),
        "telegram",
        f"{chat}:{bubble.number}",
        text,
        at,
        f"Telegram: {chat}",
        speaker,
        reply_to=f"{chat}:{bubble.answered}" if bubble.answered else None,
    )
