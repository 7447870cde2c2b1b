"""Stream the JSON export of a chat app, find its conversations, and hand each to that app's reader."""

import codecs
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import PurePath
from typing import Any, NamedTuple

import ijson

# The C backend turns half an emoji into "?" or stops at it, and crashes the process on a very long number.
from ijson.backends.python import basic_parse_coro

from nucleate.importers.fields import Fields
from nucleate.importers.messages import ContentIds, Records
from nucleate.importers.source import OPENING_BYTES, RECORD_CHARACTERS, Line, Source, is_comment
from nucleate.importers.spool import Spool
from nucleate.schemas import InvalidEventError

APPS = "Telegram, Slack, Discord, ChatGPT, Claude or the OpenAI API"
MESSAGE_LISTS = {"messages": "start_array", "chat_messages": "start_array", "mapping": "start_map"}
"""The members that hold a conversation's messages, and the token with which each begins."""

CONVERSATION_LISTS = frozenset({"chats", "left_chats", "list", "conversations"})
EXPORT_MEMBERS = {*MESSAGE_LISTS, *CONVERSATION_LISTS, "personal_information", "current_node"} - {"list"}
EVENT_MEMBERS = frozenset({"events", "space", "timeline_id", "specversion"})
EVENT_TYPES = ("chat", "calendar", "activity")
SAMPLED_RECORDS = 20
LIST_LEVELS = 2
"""How many lists may enclose an export's first object."""

CONVERSATION_LEVELS = 6
RECORD_LEVELS = 12
"""Nothing deeper in a message is read."""

STARTS, ENDS = ("start_array", "start_map"), ("end_array", "end_map")

Token = tuple[str, Any]
"""What ijson calls an event: its kind, and its value if it is a scalar or a member's name."""

Directory = dict[str, tuple[str, ...]]
"""The names of each person or channel, by id."""


@dataclass
class Conversation:
    line: int
    export_fields: Fields
    """What the export says before its conversations."""

    file_ids: ContentIds
    """Shared by all the conversations of one file."""

    fields: Fields = field(default_factory=Fields)
    """The members beside the messages. They may come last, which is why the messages are spooled."""

    list_name: str | None = None
    records: Spool[tuple[int, object]] = field(default_factory=Spool)
    """Each message with its line."""

    def messages(self) -> Iterator[Fields]:
        return (Fields(record) for _, record in self.records)


class JsonExport(NamedTuple):
    """How one app's messages are recognized and read."""

    is_message: Callable[[Fields], bool]
    read: Callable[[Source, Conversation], Records]
    list_name: str = ""
    """A name for the list of messages that only this app uses."""


class BrokenJsonError(Exception):
    """The rest of the file cannot be read."""


class CutOffError(BrokenJsonError):
    """The file ends inside a value."""


def starts_at(apps: Sequence[JsonExport], line: Line, source: Source) -> bool:
    """Judge by the first object, and read no further than needed."""
    if not line.text.lstrip().startswith((b"[", b"{")):
        return False
    with suppress(BrokenJsonError), closing(JsonReader(source.opening.peek(), line.number)) as reader:
        kinds = (kind for kind, _ in islice(reader.tokens, LIST_LEVELS + 1))
        if next((kind for kind in kinds if kind != "start_array"), None) != "start_map":
            return False
        first = Fields()
        for name, token in reader.children():
            if name in EXPORT_MEMBERS or name in EVENT_MEMBERS:
                return name in EXPORT_MEMBERS
            first[name] = reader.read_value(token)
            if first.get("type") in EVENT_TYPES:
                return False
        return any(app.is_message(first) for app in apps)
    return False


def read(apps: Sequence[JsonExport], source: Source) -> Records:
    start = next(line.number for line in source.opening_lines() if starts_at(apps, line, source))
    app = None
    try:
        with closing(JsonReader(source.read_utf8(), start)) as reader:
            for conversation in ConversationFinder(reader, apps).find_in(reader.tokens, Fields(), 0):
                app = _app_of(conversation, apps) or app
                yield from _read_conversation(source, conversation, app)
    except BrokenJsonError as error:
        raise source.error(str(error)) from None


def _app_of(conversation: Conversation, apps: Sequence[JsonExport]) -> JsonExport | None:
    sample = islice(conversation.messages(), SAMPLED_RECORDS)
    by_name = (app for app in apps if app.list_name == conversation.list_name)
    return next(chain(by_name, (app for record in sample for app in apps if app.is_message(record))), None)


def _read_conversation(source: Source, conversation: Conversation, app: JsonExport | None) -> Records:
    if not conversation.records:
        if conversation.fields and not conversation.list_name:
            problem = "the conversation has no list of messages; export the file again"
            yield source.reject(conversation.line, b"", InvalidEventError("invalid", problem))
    elif app:
        yield from app.read(source, conversation)
    elif conversation.list_name:
        raise source.unknown_format(f"unknown format; these are not the messages of {APPS}")
    else:
        error = InvalidEventError("invalid", "a conversation is a JSON object, and this is not")
        yield from (source.reject(line, b"", error) for line, _ in conversation.records)


def refuse_if_cut_off(source: Source) -> None:
    """A file that ends inside its first message cannot be recognized, and must not be skipped in silence."""
    if sum(map(len, source.raw.peek())) < OPENING_BYTES:
        with suppress(BrokenJsonError), closing(JsonReader(source.opening.peek())) as reader:
            try:
                for token in islice(reader.tokens, 1):
                    reader.read_value(token)
            except CutOffError as error:
                raise source.error(str(error)) from None


def read_objects(source: Source, path: PurePath) -> Iterator[Fields]:
    """The object, or the list's objects, in a file beside the source. The file need not exist."""
    if not (location := source.location and source.location.find(path)):
        return
    with location.open() as stream:
        try:
            with closing(JsonReader(Source(stream, location.name, source.job).read_utf8())) as reader:
                first = next(reader.tokens)
                for _, token in reader.children() if first[0] == "start_array" else [("", first)]:
                    yield Fields(reader.read_value(token))
        except BrokenJsonError as error:
            raise source.error(f"{location.name} is needed for its names, but {error}") from None


def read_directory(source: Source, path: PurePath, entries: Callable[[Fields], Directory]) -> Directory:
    """The file is read once for the whole import, since thousands of files may ask for it."""
    known = source.job.directories
    if path not in known:
        found = map(entries, read_objects(source, path))
        known[path] = {key: names for each in found for key, names in each.items()}
    return known[path]


class JsonReader:
    """ijson's tokens from `first_line` on. It is fed a line at a time, because it counts no lines."""

    def __init__(self, utf8: Iterable[bytes], first_line: int = 1) -> None:
        self.line = 1
        self._value_bytes = 0
        self.tokens = self._parse(self._split(utf8, first_line))

    def children(self) -> Iterator[tuple[str, Token]]:
        """Yield each name and first token in the open object or list. The caller reads the rest of each."""
        while (token := next(self.tokens))[0] not in ENDS:
            yield (token[1], next(self.tokens)) if token[0] == "map_key" else ("", token)

    def read_value(self, first: Token) -> object:
        builder, depth = ijson.ObjectBuilder(), 0
        for kind, value in chain([first], self.tokens):
            depth -= kind in ENDS
            if depth < RECORD_LEVELS:
                builder.event(kind, value)
            if not (depth := depth + (kind in STARTS)):
                break
        self._value_bytes = 0
        return builder.value

    def close(self) -> None:
        self.tokens.close()

    def _split(self, utf8: Iterable[bytes], first_line: int) -> Iterator[bytes]:
        starts_line = True
        for chunk in codecs.iterdecode(utf8, "utf-8", "replace"):
            for text in chunk.encode().splitlines(keepends=True):
                content = text.removeprefix(codecs.BOM_UTF8) if starts_line else text
                if self.line >= first_line and not (starts_line and is_comment(content)):
                    # ijson frees its buffer only when its input stops between two tokens.
                    end = content.rfind(b"}") + 1
                    yield from filter(None, (content[:end], content[end:]))
                starts_line = text.endswith(b"\n")
                self.line += starts_line

    def _parse(self, pieces: Iterator[bytes]) -> Generator[Token, None, None]:
        parsed = ijson.sendable_list()
        parser = basic_parse_coro(parsed, multiple_values=True, use_float=True)
        try:
            for piece in pieces:
                self._value_bytes += len(piece)
                if self._value_bytes > RECORD_CHARACTERS:
                    limit = f"{RECORD_CHARACTERS // 2**20} MiB"
                    raise BrokenJsonError(f"a value on line {self.line} is over {limit}; remove it")
                try:
                    parser.send(piece)
                except (ijson.JSONError, ValueError) as error:
                    yield from parsed
                    # The library's position counts from the start of the file or of a string.
                    problem = f"not JSON on line {self.line}: {str(error).split(' at')[0][:60]}"
                    raise BrokenJsonError(f"{problem}; mend it or export the file again") from None
                yield from parsed
                parsed.clear()
            parser.close()
            yield from parsed
        except ijson.JSONError:
            problem = f"the JSON is cut off on line {self.line}, so the file is truncated"
            raise CutOffError(f"{problem}; export it again") from None
        finally:
            # A parser that is left early complains that its input is incomplete.
            with suppress(ijson.JSONError):
                parser.close()


class ConversationFinder:
    """Finds the lists of messages in an export, wherever its app puts them."""

    def __init__(self, reader: JsonReader, apps: Sequence[JsonExport]) -> None:
        self._reader, self._apps, self._ids = reader, apps, ContentIds()

    def find_in(self, firsts: Iterable[Token], export_fields: Fields, level: int) -> Iterator[Conversation]:
        """Read the values that begin with `firsts`. Bare messages among them make up one conversation."""
        reader = self._reader
        bare = Conversation(reader.line, export_fields, self._ids)
        with closing(bare.records):
            try:
                for token in firsts:
                    if token[0] == "start_array" and level <= CONVERSATION_LEVELS:
                        elements = (element for _, element in reader.children())
                        yield from self.find_in(elements, export_fields, level + 1)
                    elif token[0] != "start_map" or level > CONVERSATION_LEVELS or bare.list_name:
                        bare.records.append((reader.line, reader.read_value(token)))
                    else:
                        yield from self._read_object(bare, level)
            except BrokenJsonError:
                yield bare
                raise
            yield bare

    def _read_object(self, bare: Conversation, level: int) -> Iterator[Conversation]:
        """The object is a conversation, a wrapper around conversations, or the first bare message."""
        reader, is_wrapper = self._reader, False
        found = Conversation(reader.line, bare.export_fields, self._ids)
        with closing(found.records):
            try:
                for name, token in reader.children():
                    if MESSAGE_LISTS.get(name) == token[0]:
                        found.list_name = name
                        for _, first in reader.children():
                            found.records.append((reader.line, reader.read_value(first)))
                    elif name in CONVERSATION_LISTS and token[0] in STARTS:
                        is_wrapper = True
                        yield from self.find_in(
                            [token], Fields(found.export_fields | found.fields), level + 1
                        )
                    else:
                        found.fields[name] = reader.read_value(token)
            except BrokenJsonError:
                if found.list_name:
                    yield found
                raise
            if not found.list_name and any(app.is_message(found.fields) for app in self._apps):
                bare.list_name = "messages"
                bare.records.append((found.line, found.fields))
            elif found.list_name or not is_wrapper:
                yield found
