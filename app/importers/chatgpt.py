"""ChatGPT's `conversations.json`."""

import re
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

SHOWN_CONTENT = ("text", "multimodal_text", "code", "")
ENTITY = re.compile('\ue200entity\ue202\\["[^"\ue200]*+", ?"([^"\ue200]*+)"[^\ue200\ue201]*+\ue201')
CITATION = re.compile(
    " ?\ue200[^\ue200\ue201]*+\ue201|[\ue200-\ue206]|\u3010[\\d:]++\u2020[^\u3010\u3011]*+\u3011"
)


def is_message(record: Fields) -> bool:
    return "message" in record and ("parent" in record or "children" in record)


def read(source: Source, conversation: Conversation) -> Records:
    fields = conversation.fields
    start = start_time(source, fields, "create_time")
    thread = thread_name("ChatGPT", text_of(fields.get("title")), start)
    key = text_of(fields.get("conversation_id"), fields.get("id"), thread)
    records = map(conversation.records.__getitem__, _shown_indexes(conversation))
    return link_turns(
        parse_each(source, records, partial(_message, source, key, thread, ContentIds())), start
    )


def _shown_indexes(conversation: Conversation) -> list[int]:
    """Editing a question or regenerating an answer leaves the old one in the file."""
    nodes: dict[str, tuple[int, str]] = {}
    for index, (_, record) in enumerate(conversation.records):
        node = fields_of(record)
        name = text_of(node.get("id"), fields_of(node.get("message")).get("id"))
        nodes[name] = index, text_of(node.get("parent"))
    parents = {parent for _, parent in nodes.values()}
    if "" in nodes or sum(parent not in nodes for _, parent in nodes.values()) != 1:
        # The links are damaged, so no branch can be trusted to be whole.
        return list(range(len(conversation.records)))
    leaf = text_of(conversation.fields.get("current_node"))
    if leaf not in nodes:
        leaf = next((name for name in reversed(nodes) if name not in parents), "")
    return shown_branch(nodes, leaf)


def _message(
    source: Source, key: str, thread: str, ids: ContentIds, origin: str, node: Fields
) -> Message | None:
    if not (message := fields_of(node.get("message"))):
        return None
    require(message, "author", "role")
    role = text_of(fields_of(message.get("author")).get("role"), message.get("role")).strip().lower()
    hidden = fields_of(message.get("metadata")).get("is_visually_hidden_from_conversation")
    if role not in ("user", "assistant") or hidden or text_of(message.get("recipient"), "all") != "all":
        return None
    require(message, "content")
    text = _text(fields_of(message["content"]))
    name = unique_id(key, text_of(message.get("id"), node.get("id")) or ids.next(role, text))
    at = moment_of(source, message, "create_time")
    if role == "user":
        return Message(origin, "chatgpt", name, text, at, thread, role="user")
    text = CITATION.sub("", ENTITY.sub(r"\1", text))
    return Message(origin, "chatgpt", name, text, at, thread, "ChatGPT", role="assistant")


def _text(content: Fields) -> str:
    """A part that is an object is a picture or a sound, which has a `text` if it was transcribed."""
    if text_of(content.get("content_type")).strip().lower() not in SHOWN_CONTENT:
        return ""
    parts = (text_of(part, fields_of(part).get("text")) for part in list_of(content.get("parts")))
    return "\n".join(filter(None, parts)) or text_of(content.get("text"))
