"""Claude's `conversations.json`."""

import re
from collections.abc import Iterable
from functools import partial

from nucleate.importers.json_exports import Conversation
from nucleate.importers.messages import (
    ContentIds,
    Fields,
    Message,
    Records,
    fields_of,
    link_turns,
    list_of,
    moment_of,
    parse_each,
    require,
    shown_branch,
    start_time,
    text_of,
    thread_name,
    unique_id,
)
from nucleate.importers.source import Source
from nucleate.schemas import InvalidEventError

THINKING = re.compile(r"<antThinking>.*?(?:</antThinking>|\Z)", re.DOTALL)


def is_message(record: Fields) -> bool:
    return record.get("sender") in ("human", "assistant") and "uuid" in record


def read(source: Source, conversation: Conversation) -> Records:
    fields = conversation.fields
    start = start_time(source, fields, "created_at")
    thread = thread_name("Claude", text_of(fields.get("name")), start)
    message = partial(_message, source, text_of(fields.get("uuid"), thread), thread, ContentIds())
    return link_turns(parse_each(source, _shown_records(conversation), message), start)


def _shown_records(conversation: Conversation) -> Iterable[tuple[int, object]]:
    """Only some exports say which branch is shown."""
    if not (leaf := text_of(conversation.fields.get("current_leaf_message_uuid"))):
        return conversation.records
    nodes = {
        text_of(fields_of(record).get("uuid")): (index, text_of(fields_of(record).get("parent_message_uuid")))
        for index, (_, record) in enumerate(conversation.records)
    }
    roots = {parent for _, parent in nodes.values() if parent not in nodes}
    if leaf not in nodes or len(roots) != 1 or ("" in roots and not nodes[leaf][1]):
        return conversation.records
    return map(conversation.records.__getitem__, shown_branch(nodes, leaf))


def _message(source: Source, key: str, thread: str, ids: ContentIds, origin: str, record: Fields) -> Message:
    require(record, "text", "content")
    sender, text = text_of(record.get("sender")).strip().lower(), _text(record)
    name = unique_id(key, text_of(record.get("uuid")) or ids.next(sender, text))
    at = moment_of(source, record, "created_at")
    if sender in ("human", "user"):
        return Message(origin, "claude", name, text, at, thread, role="user")
    if sender != "assistant":
        raise InvalidEventError("invalid", f"'sender' is {sender[:40]!r}, not 'human' or 'assistant'")
    return Message(origin, "claude", name, THINKING.sub("", text), at, thread, "Claude", role="assistant")


def _text(record: Fields) -> str:
    """`text` repeats the blocks, with the thinking and a stand-in for each use of a tool."""
    blocks = list(map(fields_of, list_of(record.get("content"))))
    texts = (text_of(block.get("text")).strip() for block in blocks if block.get("type") != "thinking")
    if any(block.get("type") != "text" for block in blocks):
        return "\n\n".join(filter(None, texts))
    return "\n\n".join(filter(None, texts)) or text_of(record.get("text"), record.get("content"))
