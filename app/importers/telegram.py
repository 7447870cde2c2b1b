"""Telegram Desktop's export of a chat or an account: `result.json`, or `messages.html`, its default."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from html.parser import HTMLParser
from itertools import groupby

from nucleate.importers.fields import Fields, parse_each, parts_of, texts_of
from nucleate.importers.json_exports import Conversation
from nucleate.importers.messages import ContentIds, Message, Records
from nucleate.importers.quoting import UNKNOWN_AUTHOR, join_pieces
from nucleate.importers.source import RECORD_CHARACTERS, ImportedRecord, Line, Source
from nucleate.schemas import InvalidEventError

PRIVATE_CHATS = ("personal_chat", "bot_chat")
CHAT_PAGE = b'<div class="page_body chat_page">'
HTML_TIME = re.compile(r"(\d\d)\.(\d\d)\.(\d{4}) (\d\d:\d\d:\d\d)(?: UTC([+-]\d\d:\d\d))?")
REPLY_LINK = re.compile(r"go_to_message(\d+)")
UNPARSABLE = re.compile(r"&(?=#\d{32})|<(?=!\[)")
"""The parser raises on an endless entity and on a broken `<![` section, so these are kept as text."""

LONG_TAG = re.compile(r"<[a-zA-Z][^<>]{256,}+")
PADDING = re.compile(r"[^\S\n]{2,}+")
"""Inside a tag, the parser's pattern takes over a hundred bytes of memory for each space."""


def is_message(record: Fields) -> bool:
    return record.get("type") in ("message", "service") and ("date" in record or "date_unixtime" in record)


def read_json(source: Source, conversation: Conversation) -> Records:
    return parse_each(source, conversation.records, TelegramChat(source, conversation).parse)


class TelegramChat:
    def __init__(self, source: Source, conversation: Conversation) -> None:
        fields = conversation.fields
        self._source, self._ids = source, ContentIds()
        self._saved = fields.get("type") == "saved_messages"
        self._key = fields.text("id", "name")
        title = fields.text("name") or ("Saved Messages" if self._saved else self._key or "chat")
        self._thread = f"Telegram: {title}"
        account = Fields(conversation.export_fields.get("personal_information"))
        self._owner = account.text("user_id") or _owner_of_private_chat(conversation)
        self._handles = account.texts("username", "phone_number")

    def parse(self, origin: str, record: Fields) -> Message | None:
        if record.keyword("type") in ("service", "unsupported"):
            return None
        record.require("text", "text_entities", "poll", "photo", "file")
        at = record.required_moment(self._source, "date_unixtime", "date")
        pieces, sender = _pieces(record), _sender(record)
        written = "".join(text for text, _ in pieces)
        speaker = record.text("from", "from_id") or "Deleted Account"
        number, reply_to = record.text("id"), record.text("reply_to_message_id")
        numbered = bool(self._key and number)
        name = (
            f"{self._key}:{number}"
            if numbered
            else self._ids.next(self._key, at.timestamp(), speaker, written)
        )
        own = bool(sender) and sender == self._owner
        in_this_chat = numbered and reply_to and "reply_to_peer_id" not in record
        return Message(
            origin,
            "telegram",
            name,
            join_pieces(pieces),
            at,
            self._thread,
            speaker,
            texts_of(record.get("from_id"), sender) + (self._handles if own else ()),
            by_exporter=own or (self._saved and not self._owner),
            reply_to=f"{self._key}:{reply_to}" if in_this_chat else None,
            forwarded_from=_author(record),
        )


def _author(record: Fields) -> str | None:
    """Who wrote a forward. The field is null if their account is deleted."""
    if "forwarded_from" not in record:
        return None
    return record.text("forwarded_from").strip() or UNKNOWN_AUTHOR


def _sender(record: Fields) -> str:
    return record.text("from_id").removeprefix("user")


def _owner_of_private_chat(conversation: Conversation) -> str:
    """A private chat has the id of the other person, so the remaining sender is the owner."""
    if conversation.fields.get("type") not in PRIVATE_CHATS:
        return ""
    others = set(map(_sender, conversation.messages())) - {"", conversation.fields.text("id")}
    return others.pop() if len(others) == 1 else ""


def _pieces(record: Fields) -> list[tuple[str, bool]]:
    """Each piece of the text, and whether it is a quote. Formatted text is a list of strings and objects."""
    if poll := Fields(record.get("poll")):
        answers = (answer.get("text") for answer in poll.objects("answers"))
        return [("\n".join(texts_of(poll.get("question"), *answers)), False)]
    parts = parts_of(record.get("text") or record.get("text_entities"))
    return [(part.text("text"), part.get("type") == "blockquote") for part in parts]


def starts_html(line: Line, source: Source) -> bool:
    return CHAT_PAGE in line.text


def read_html(source: Source) -> Records:
    page, speaker, author, size = ChatPageParser(), "", "", 0
    for piece in _parser_input(source.read_lines(), page):
        page.feed(piece)
        if (size := 0 if page.finished else size + len(piece)) > RECORD_CHARACTERS:
            raise source.error(f"a message has over {RECORD_CHARACTERS:,} characters; remove it")
        for message in page.finished:
            # A run of messages names its speaker once, and a run of forwards their author.
            speaker = message.speaker or speaker
            author = (message.author or author or UNKNOWN_AUTHOR) if message.is_forward else ""
            yield _from_html(source, page.title, speaker, author, message)
        page.finished.clear()
    if page.open_divs:
        raise source.error("the page is cut off, so the file is truncated; export it again")


def _from_html(
    source: Source, chat: str, speaker: str, author: str, message: "HtmlMessage"
) -> ImportedRecord | Message:
    runs = groupby(message.pieces, key=lambda piece: piece[1])
    text = join_pieces(("".join(each for each, _ in run), is_quote) for is_quote, run in runs).strip()
    written = Fields({"date": HTML_TIME.sub(r"\3-\2-\1T\4\5", message.time)})
    try:
        at = written.required_moment(source, "date")
    except InvalidEventError as error:
        return source.reject(message.line, text.encode(), error)
    return Message(
        source.origin(message.line),
        "telegram",
        f"{chat}:{message.number}",
        text,
        at,
        f"Telegram: {chat}",
        speaker,
        reply_to=f"{chat}:{message.reply_to}" if message.reply_to else None,
        forwarded_from=author or None,
    )


@dataclass
class HtmlMessage:
    line: int
    number: str
    speaker: str = ""
    pieces: list[tuple[str, bool]] = field(default_factory=list)
    """The text as the parser gives it, and whether each piece is in a quote."""

    open_quotes: int = 0
    is_forward: bool = False
    author: str = ""
    time: str = ""
    reply_to: str = ""


class ChatPageParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.title = ""
        self.finished: list[HtmlMessage] = []
        self.open_divs: list[list[str]] = []
        self._current: HtmlMessage | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        if tag == "br":
            self.handle_data("\n")
        elif tag == "blockquote" and self._current:
            self._current.open_quotes += 1
        elif tag == "div":
            self.open_divs.append(classes := given.get("class", "").split())
            if classes[:2] == ["message", "default"]:
                self._current = HtmlMessage(self.getpos()[0], given.get("id", "").removeprefix("message"))
            elif self._current and "forwarded" in classes:
                self._current.is_forward = True
            elif self._current and "date" in classes:
                self._current.time = self._current.time or given.get("title", "")
        elif (
            self._current and self._inside("reply_to") and (link := REPLY_LINK.search(given.get("href", "")))
        ):
            self._current.reply_to = link[1]

    def handle_endtag(self, tag: str) -> None:
        if tag == "blockquote" and self._current and self._current.open_quotes:
            self._current.open_quotes -= 1
        elif tag == "div" and self.open_divs and "message" in self.open_divs.pop() and self._current:
            self.finished.append(self._current)
            self._current = None

    def handle_data(self, data: str) -> None:
        if self._current is None:
            if self._inside("bold"):
                self.title = self.title or data.strip()
        elif self._inside("text"):
            self._current.pieces.append((data, self._current.open_quotes > 0))
        elif self._inside("from_name") and self._inside("forwarded", 2):
            self._current.author = self._current.author or data.strip().partition(" via @")[0]
        elif self._inside("from_name"):
            self._current.speaker = self._current.speaker or data.strip()

    def _inside(self, name: str, levels_up: int = 1) -> bool:
        return len(self.open_divs) >= levels_up and name in self.open_divs[-levels_up]


def _parser_input(lines: Iterator[str], page: ChatPageParser) -> Iterator[str]:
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
