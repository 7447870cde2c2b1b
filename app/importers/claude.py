"""Claude's `conversations.json`."""

import re
from functools import partial

from nucleate.importers.fields import Fields, Rows, parse_each
from nucleate.importers.json_exports import Conversation
from nucleate.importers.messages import ContentIds, Message, Records
from nucleate.importers.source import Source
from nucleate.importers.turns import link_turns, shown_branch, start_time, thread_name, unique_id
from nucleate.schemas import InvalidEventError

THINKING = re.compile(r"<antThinking>.*?(?:</antThinking>|\Z)", re.DOTALL)


def is_message(record: Fields) -> bool:
    return record.get("sender") in ("human", "assistant") and "uuid" in record


def read(source: Source, conversation: Conversation) -> Records:
    fields = conversation.fields
    start = start_time(source, fields, "created_at")
    thread = thread_name("Claude", fields.text("name"), start)
    parse = partial(_message, source, fields.text("uuid") or thread, thread, ContentIds())
    return link_turns(parse_each(source, _shown_records(conversation), parse), start)


def _shown_records(conversation: Conversation) -> Rows:
    """Only some exports say which branch is shown."""
    if not (leaf := conversation.fields.text("current_leaf_message_uuid")):
        return conversation.records
    nodes = {
        node.text("uuid"): (index, node.text("parent_message_uuid"))
        for index, node in enumerate(conversation.messages())
    }
    roots = {parent for _, parent in nodes.values() if parent not in nodes}
    if leaf not in nodes or len(roots) != 1 or ("" in roots and not nodes[leaf][1]):
        return conversation.records
    return map(conversation.records.__getitem__, shown_branch(nodes, leaf))


def _message(source: Source, key: str, thread: str, ids: ContentIds, origin: str, record: Fields) -> Message:
    record.require("text", "content")
    sender, text = record.keyword("sender"), _text(record)
    name = unique_id(key, record.text("uuid") or ids.next(sender, text))
    at = record.moment(source, "created_at")
    if sender in ("human", "user"):
        return Message(origin, "claude", name, text, at, thread, role="user")
    if sender != "assistant":
        raise InvalidEventError("invalid", f"'sender' is {sender[:40]!r}, not 'human' or 'assistant'")
    return Message(origin, "claude", name, THINKING.sub("", text), at, thread, "Claude", role="assistant")


def _text(record: Fields) -> str:
    """`text` repeats the blocks, with the thinking and a stand-in for each use of a tool."""
    blocks = record.objects("content")
    texts = (block.text("text").strip() for block in blocks if block.get("type") != "thinking")
    if any(block.get("type") != "text" for block in blocks):
        return "\n\n".join(filter(None, texts))
    return "\n\n".join(filter(None, texts)) or record.text("text", "content")
