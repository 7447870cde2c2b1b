"""Telegram Desktop's `messages.html`, which is what it exports unless told otherwise."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from html import unescape

from nucleate.schemas import InvalidEventError
from nucleate.streams.sources.exports.fields import required_moment
from nucleate.streams.sources.lines import Line
from nucleate.streams.sources.message import Message
from nucleate.streams.sources.source import RECORD_CHARACTERS, Found, Source
from nucleate.streams.sources.text import text_lines

SIGN = b'<div class="page_body chat_page">'
TIME = re.compile(r"(\d\d)\.(\d\d)\.(\d{4}) (\d\d:\d\d:\d\d)(?: UTC([+-]\d\d:\d\d))?")
ANSWERED = re.compile(r"go_to_message(\d+)")
# The standard library's parser takes quadratic time over a tag, quote or comment that is never closed.
TAG_OR_TEXT = re.compile(r"<(?P<closing>/?)(?P<tag>\w*+)(?P<attributes>[^<>]*+)>|<?[^<]*+")
ATTRIBUTE = re.compile(r'(?<![\w-])([\w-]++)="([^"]*+)"')
ENTITY = re.compile(r"&#?\w{1,32};")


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


class Page:
    def __init__(self) -> None:
        self.title = ""
        self.finished: list[Bubble] = []
        self.open_divs: list[list[str]] = []
        self._bubble: Bubble | None = None
        self._lines_read = 0
        self._held: list[str] = []

    def feed(self, line: str) -> None:
        """A line that ends inside a tag is held until the tag ends."""
        self._lines_read += 1
        inside = line.rfind("<") > line.rfind(">") or (bool(self._held) and ">" not in line)
        self._held.append(line)
        if inside:
            return
        text, self._held = "".join(self._held), []
        for found in TAG_OR_TEXT.finditer(text):
            if found["tag"] is None:
                self._text(ENTITY.sub(lambda entity: unescape(entity[0]), found[0]))
            elif found["closing"]:
                self._close(found["tag"].lower())
            else:
                self._open(found["tag"].lower(), dict(ATTRIBUTE.findall(found["attributes"])))

    def _open(self, tag: str, given: Mapping[str, str]) -> None:
        if tag == "br":
            self._text("\n")
        elif tag == "div":
            self.open_divs.append(classes := given.get("class", "").split())
            if classes[:2] == ["message", "default"]:
                self._bubble = Bubble(self._lines_read, given.get("id", "").removeprefix("message"))
            elif self._bubble and "date" in classes:
                self._bubble.time = self._bubble.time or given.get("title", "")
        elif self._bubble and self._inside("reply_to") and (link := ANSWERED.search(given.get("href", ""))):
            self._bubble.answered = link[1]

    def _close(self, tag: str) -> None:
        if tag == "div" and self.open_divs and "message" in self.open_divs.pop() and self._bubble:
            self.finished.append(self._bubble)
            self._bubble = None

    def _text(self, data: str) -> None:
        if self._bubble is None:
            if self._inside("bold"):
                self.title = self.title or data.strip()
        elif self._inside("text"):
            self._bubble.text.append(data)
        elif self._inside("from_name") and not self._inside("forwarded", 2):
            self._bubble.speaker = self._bubble.speaker or data.strip()

    def _inside(self, name: str, levels_up: int = 1) -> bool:
        return len(self.open_divs) >= levels_up and name in self.open_divs[-levels_up]


def read(source: Source) -> Iterator[Found | Message]:
    page, speaker, size = Page(), "", 0
    for line in text_lines(source):
        page.feed(line)
        if (size := 0 if page.finished else size + len(line)) > RECORD_CHARACTERS:
            raise source.error(f"a message has over {RECORD_CHARACTERS:,} characters; remove it")
        for bubble in page.finished:
            # A run of messages names its speaker once.
            speaker = bubble.speaker or speaker
            yield _message(source, page.title, speaker, bubble)
        page.finished.clear()
    if page.open_divs:
        raise source.error("the page is cut off, so the file is truncated; export it again")


def _message(source: Source, chat: str, speaker: str, bubble: Bubble) -> Found | Message:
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
