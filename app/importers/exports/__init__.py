"""The JSON exports of chat apps. They are streamed, so their size has no limit."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from nucleate.importers.exports import chatgpt, claude, discord, discord_package, openai, slack, telegram
from nucleate.importers.exports.conversations import HOLDERS, Conversation, Fields, Walk
from nucleate.importers.exports.cursor import BrokenJsonError, JsonCursor
from nucleate.importers.lines import Line, plain_text
from nucleate.importers.message import ContentIds, Message
from nucleate.importers.source import CHUNK_BYTES, ImportedRecord, Source
from nucleate.importers.text import decoded
from nucleate.schemas import InvalidEventError

SAMPLED_RECORDS = 20
APPS = "Telegram, Slack, Discord, ChatGPT, Claude or the OpenAI API"
EXPORT_MEMBERS = frozenset(
    {*HOLDERS, "chats", "left_chats", "conversations", "personal_information", "current_node"}
)
EVENT_MEMBERS = frozenset({"events", "space", "timeline_id", "specversion"})
EVENT_TYPES = ("chat", "calendar", "activity")
LIST_LEVELS = 2
GLANCE_BYTES = 256

Reader = Callable[[Source, Conversation], Iterator[ImportedRecord | Message]]
Readers = dict[Callable[[Fields], bool], Reader]


def _readers() -> Readers:
    """By the test for one of their messages. They serve one file."""
    return {
        chatgpt.recognizes: chatgpt.read,
        claude.recognizes: claude.read,
        slack.recognizes: slack.read,
        telegram.recognizes: telegram.read,
        discord.recognizes: discord.read,
        discord_package.recognizes: discord_package.read,
        openai.recognizes: partial(openai.read, openers=ContentIds()),
    }


def starts_at(line: Line, source: Source) -> bool:
    if not line.text.lstrip().startswith((b"[", b"{")):
        return False
    try:
        return _opens_an_export(_cursor_at(line.number, source.peek()))
    except BrokenJsonError:
        return False


def _opens_an_export(cursor: JsonCursor) -> bool:
    """Judge by the first object, and read no further than needed."""
    for _ in range(LIST_LEVELS):
        if cursor.peek() == "[" and not next(cursor.elements(), ""):
            return False
    if cursor.peek() != "{":
        return False
    first: Fields = {}
    for name in cursor.members():
        if name in EXPORT_MEMBERS or name in EVENT_MEMBERS:
            return name in EXPORT_MEMBERS
        first[name] = cursor.value()
        if first.get("type") in EVENT_TYPES:
            return False
    return _is_message(first)


def _is_message(fields: Fields) -> bool:
    return any(recognizes(fields) for recognizes in _readers())


def _cursor_at(line: int, chunks: Iterator[bytes]) -> JsonCursor:
    return JsonCursor(decoded(_glances(line, chunks)), line)


def _glances(line: int, chunks: Iterator[bytes]) -> Iterator[bytes]:
    """From this line on, in pieces that double, so that trying each opening line does not decode them all."""
    above, size = line - 1, GLANCE_BYTES
    for chunk in plain_text(chunks):
        *passed, rest = chunk.split(b"\n", above)
        above -= len(passed)
        while rest and not above:
            yield rest[:size]
            rest, size = rest[size:], min(2 * size, CHUNK_BYTES)


def read(source: Source) -> Iterator[ImportedRecord | Message]:
    start = next(line.number for line in source.opening() if starts_at(line, source))
    readers, reader = _readers(), None
    try:
        for conversation in Walk(_cursor_at(start, source.chunks()), _is_message).conversations():
            if len(conversation.records):
                reader = _reader_of(conversation, readers) or reader
                if reader is None and conversation.holder:
                    raise source.unknown(f"unknown format; these are not the messages of {APPS}")
                yield from reader(source, conversation) if reader else _strays(source, conversation)
            elif conversation.head and not conversation.holder:
                problem = "the conversation has no list of messages; export the file again"
                yield source.refused(conversation.line, b"", InvalidEventError("invalid", problem))
    except BrokenJsonError as error:
        raise source.error(str(error)) from None


def _reader_of(conversation: Conversation, readers: Readers) -> Reader | None:
    if conversation.holder == "chat_messages":
        return claude.read
    for _, record in islice(conversation.records, SAMPLED_RECORDS):
        for recognizes, reader in readers.items():
            if isinstance(record, dict) and recognizes(record):
                return reader
    return None


def _strays(source: Source, conversation: Conversation) -> Iterator[ImportedRecord]:
    error = InvalidEventError("invalid", "a conversation is a JSON object, and this is not")
    return (source.refused(line, b"", error) for line, _ in conversation.records)
