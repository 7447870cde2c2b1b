"""Lists of `{"role", "content"}`, as chat APIs take them."""

from nucleate.graph.core.ids import hash_of
from nucleate.importers.json_exports import Conversation
from nucleate.importers.messages import (
    Fields,
    Message,
    Records,
    fields_of,
    link_turns,
    list_of,
    moment_of,
    normalize,
    parse_each,
    require,
    start_time,
    text_of,
)
from nucleate.importers.source import Source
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


def is_message(record: Fields) -> bool:
    return bool(_role(record)) and ("content" in record or "tool_calls" in record)


def _role(record: Fields) -> str:
    return text_of(record.get("role")).strip().lower()


def read(source: Source, conversation: Conversation) -> Records:
    parser = TurnParser(source, conversation)
    return link_turns(
        parse_each(source, conversation.records, parser.parse),
        start_time(source, conversation.fields, *TIMES),
    )


class TurnParser:
    """A message's id is a hash of all that was said up to it, so a longer copy of the list keeps the ids."""

    def __init__(self, source: Source, conversation: Conversation) -> None:
        self._source, self._first_ids = source, conversation.file_ids
        fields = conversation.fields
        self._key = text_of(fields.get("conversation_id"), fields.get("id"))
        self._title = text_of(fields.get("title"), fields.get("name"))
        self._last_id = self._thread = ""

    def parse(self, origin: str, record: Fields) -> Message | None:
        if record.get("type") in TOOL_ITEMS:
            return None
        require(record, "role")
        if (given := _role(record)) not in ROLES:
            raise InvalidEventError("invalid", f"'role' is {given[:40]!r}, not one of {', '.join(ROLES)}")
        require(record, "content", "tool_calls", "function_call")
        if (role := ROLES[given]) is None or not (text := _text(record.get("content")).strip()):
            return None
        at = moment_of(self._source, record, *TIMES)
        content = role, normalize(" ".join(text.split())), at and at.timestamp()
        if self._last_id:
            self._last_id = hash_of(self._last_id, *content)
        else:
            self._last_id = self._first_ids.next(self._key, *content)
            self._thread = f"{self._title or 'Conversation'} ({hash_of(self._last_id)[:THREAD_DIGITS]})"
        speaker = text_of(record.get("name"))
        return Message(origin, "openai", self._last_id, text, at, self._thread, speaker, role=role)


def _text(content: object) -> str:
    parts = []
    for part in list_of(content) or [content]:
        fields = fields_of(part)
        if text_of(fields.get("type")) in TEXT_PARTS:
            parts.append(text_of(part, fields.get("text"), fields_of(fields.get("text")).get("value")))
    return "\n".join(filter(None, parts))
