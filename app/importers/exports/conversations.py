"""Find the lists of messages in an export, wherever its app puts them."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field

from nucleate.importers.exports.cursor import BrokenJsonError, JsonCursor
from nucleate.importers.spool import Spool

HOLDERS = {"messages": "[", "chat_messages": "[", "mapping": "{"}
"""The members that hold a conversation's messages, and how each begins."""

WRAPPERS = frozenset({"chats", "left_chats", "list", "conversations"})
"""The members that hold conversations."""

WRAPPER_LEVELS = 6
RECORD_LEVELS = 12
"""Nothing deeper in a message is read."""

Fields = dict[str, object]


@dataclass
class Conversation:
    line: int
    outer: Fields
    """What the export says before its conversations."""

    head: Fields = field(default_factory=dict)
    """The members beside the messages. They may come after them, which is why those are held."""

    holder: str | None = None
    records: Spool[tuple[int, object]] = field(default_factory=Spool)
    """Each message with its line."""

    def take(self, cursor: JsonCursor) -> None:
        line, record = cursor.line, cursor.value()
        try:
            self.records.append((line, record))
        except RecursionError:
            self.records.append((line, _pruned(record, RECORD_LEVELS)))


def _pruned(value: object, levels: int) -> object:
    """Pickle gives up on a depth that the JSON parser still reads."""
    if isinstance(value, dict):
        return {name: _pruned(each, levels - 1) for name, each in value.items()} if levels else None
    if isinstance(value, list):
        return [_pruned(each, levels - 1) for each in value] if levels else None
    return value


class Walk:
    def __init__(self, cursor: JsonCursor, is_message: Callable[[Fields], bool]) -> None:
        self._cursor, self._is_message = cursor, is_message

    def conversations(self) -> Iterator[Conversation]:
        """Of a list, an object, or one of those on each line."""
        return self._series(self._top_level(), {}, 0)

    def _top_level(self) -> Iterator[str]:
        while first := self._cursor.peek():
            if first in "[{":
                yield first
            elif first in "#/`":
                self._cursor.skip_line()
            else:
                line = self._cursor.line
                raise BrokenJsonError(f"not JSON on line {line}: text stands outside the document; remove it")

    def _series(self, firsts: Iterator[str], outer: Fields, level: int) -> Iterator[Conversation]:
        """Conversations, or else bare messages, which together are one."""
        cursor = self._cursor
        bare = Conversation(cursor.line, outer)
        with closing(bare.records):
            try:
                for first in firsts:
                    if first == "[" and level <= WRAPPER_LEVELS:
                        yield from self._series(cursor.elements(), outer, level + 1)
                    elif first != "{" or level > WRAPPER_LEVELS or bare.holder:
                        bare.take(cursor)
                    else:
                        yield from self._object(bare, level)
            except BrokenJsonError:
                yield bare
                raise
            yield bare

    def _object(self, bare: Conversation, level: int) -> Iterator[Conversation]:
        cursor, wraps = self._cursor, False
        found = Conversation(cursor.line, bare.outer)
        with closing(found.records):
            try:
                for name in cursor.members():
                    first = cursor.peek()
                    if HOLDERS.get(name) == first:
                        found.holder = name
                        for _ in cursor.elements() if first == "[" else cursor.members():
                            found.take(cursor)
                    elif name in WRAPPERS and first in ("[", "{"):
                        wraps = True
                        yield from self._series(iter(first), found.outer | found.head, level + 1)
                    else:
                        found.head[name] = cursor.value()
            except BrokenJsonError:
                if found.holder:
                    yield found
                raise
            if not found.holder and self._is_message(found.head):
                bare.holder = "messages"
                bare.records.append((found.line, _pruned(found.head, RECORD_LEVELS)))
            elif found.holder or not wraps:
                yield found
