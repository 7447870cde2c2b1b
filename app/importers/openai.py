"""Lists of `{"role", "content"}`, as chat APIs take them."""

from nucleate.graph.core.ids import hash_of
from nucleate.importers.fields import Fields, parse_each, parts_of
from nucleate.importers.json_exports import Conversation
from nucleate.importers.messages import Message, Records, normalize
from nucleate.importers.source import Source
from nucleate.importers.turns import link_turns, start_time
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
    return bool(record.keyword("role")) and ("content" in record or "tool_calls" in record)


def read(source: Source, conversation: Conversation) -> Records:
    turns = parse_each(source, conversation.records, TurnParser(source, conversation).parse)
    return link_turns(turns, start_time(source, conversation.fields, *TIMES))


class TurnParser:
    """A message's id is a hash of all that was said up to it, so a longer copy of the list keeps the ids."""

    def __init__(self, source: Source, conversation: Conversation) -> None:
        self._source, self._first_ids = source, conversation.file_ids
        self._key = conversation.fields.text("conversation_id", "id")
        self._title = conversation.fields.text("title", "name")
        self._last_id = self._thread = ""

    def parse(self, origin: str, record: Fields) -> Message | None:
        if record.get("type") in TOOL_ITEMS:
            return None
        record.require("role")
        if (given := record.keyword("role")) not in ROLES:
            raise InvalidEventError("invalid", f"'role' is {given[:40]!r}, not one of {', '.join(ROLES)}")
        record.require("content", "tool_calls", "function_call")
        if (role := ROLES[given]) is None or not (text := _text(record.get("content")).strip()):
            return None
        at = record.moment(self._source, *TIMES)
        content = role, normalize(" ".join(text.split())), at and at.timestamp()
        if self._last_id:
            self._last_id = hash_of(self._last_id, *content)
        else:
            self._last_id = self._first_ids.next(self._key, *content)
            self._thread = f"{self._title or 'Conversation'} ({hash_of(self._last_id)[:THREAD_DIGITS]})"
        speaker = record.text("name")
        return Message(origin, "openai", self._last_id, text, at, self._thread, speaker, role=role)


def _text(content: object) -> str:
    texts = (part.text("text", "text.value") for part in parts_of(content) if part.text("type") in TEXT_PARTS)
    return "\n".join(filter(None, texts))
