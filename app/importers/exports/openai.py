"""Lists of `{"role", "content"}`, as chat APIs take them."""

from collections.abc import Iterator

from nucleate.graph.core.ids import hash_of
from nucleate.importers.exports.branches import as_turns, started
from nucleate.importers.exports.conversations import Conversation, Fields
from nucleate.importers.exports.fields import each, fields_of, list_of, moment_of, require, text_of
from nucleate.importers.message import ContentIds, Message
from nucleate.importers.source import ImportedRecord, Source
from nucleate.importers.text import normalized
from nucleate.schemas import InvalidEventError
from nucleate.schemas.events import Role

ROLES: dict[str, Role | None] = {
    "user": "user",
    "human": "user",
    "assistant": "assistant",
    "ai": "assistant",
    "model": "assistant",
    "system": None,
    "developer": None,
    "tool": None,
    "function": None,
}
TIMES = ("timestamp", "created_at", "createdAt", "create_time", "created", "at", "time", "date")
TEXT_PARTS = ("text", "input_text", "output_text", "")
TOOL_ITEMS = ("function_call", "function_call_output", "reasoning")
THREAD_DIGITS = 8


def recognizes(record: Fields) -> bool:
    return bool(_role(record)) and ("content" in record or "tool_calls" in record)


def _role(record: Fields) -> str:
    return text_of(record.get("role")).strip().lower()


def read(
    source: Source, conversation: Conversation, openers: ContentIds
) -> Iterator[ImportedRecord | Message]:
    turns = Turns(source, conversation.head, openers)
    return as_turns(
        each(source, conversation.records, turns.message), started(source, conversation.head, *TIMES)
    )


class Turns:
    """Names a message by all that was said up to it, which a longer copy of the list repeats."""

    def __init__(self, source: Source, head: Fields, openers: ContentIds) -> None:
        self._source, self._openers = source, openers
        self._key = text_of(head.get("conversation_id"), head.get("id"))
        self._title = text_of(head.get("title"), head.get("name"))
        self._said = self._thread = ""

    def message(self, origin: str, record: Fields) -> Message | None:
        if record.get("type") in TOOL_ITEMS:
            return None
        require(record, "role")
        if (spelled := _role(record)) not in ROLES:
            raise InvalidEventError("invalid", f"'role' is {spelled[:40]!r}, not one of {', '.join(ROLES)}")
        require(record, "content", "tool_calls", "function_call")
        if (role := ROLES[spelled]) is None or not (text := _text(record.get("content")).strip()):
            return None
        at = moment_of(self._source, record, *TIMES)
        content = role, normalized(" ".join(text.split())), at and at.timestamp()
        if self._said:
            self._said = hash_of(self._said, *content)
        else:
            self._said = self._openers.next(self._key, *content)
            self._thread = f"{self._title or 'Conversation'} ({hash_of(self._said)[:THREAD_DIGITS]})"
        speaker = text_of(record.get("name"))
        return Message(origin, "openai", self._said, text, at, self._thread, speaker, role=role)


def _text(content: object) -> str:
    parts = []
    for part in list_of(content) or [content]:
        fields = fields_of(part)
        if text_of(fields.get("type")) in TEXT_PARTS:
            parts.append(text_of(part, fields.get("text"), fields_of(fields.get("text")).get("value")))
    return "\n".join(filter(None, parts))
