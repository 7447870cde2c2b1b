"""ChatGPT's `conversations.json`."""

import re
from functools import partial

from nucleate.importers.fields import Fields, list_of, parse_each, parts_of
from nucleate.importers.json_exports import Conversation
from nucleate.importers.messages import ContentIds, Message, Records
from nucleate.importers.source import Source
from nucleate.importers.turns import link_turns, shown_branch, start_time, thread_name, unique_id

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
    thread = thread_name("ChatGPT", fields.text("title"), start)
    parse = partial(_message, source, fields.text("conversation_id", "id") or thread, thread, ContentIds())
    records = map(conversation.records.__getitem__, _shown_indexes(conversation))
    return link_turns(parse_each(source, records, parse), start)


def _shown_indexes(conversation: Conversation) -> list[int]:
    """Editing a question or regenerating an answer leaves the old one in the file."""
    nodes = {
        node.text("id", "message.id"): (index, node.text("parent"))
        for index, node in enumerate(conversation.messages())
    }
    parents = {parent for _, parent in nodes.values()}
    if "" in nodes or sum(parent not in nodes for _, parent in nodes.values()) != 1:
        # The links are damaged, so no branch can be trusted to be whole.
        return list(range(len(conversation.records)))
    leaf = conversation.fields.text("current_node")
    if leaf not in nodes:
        leaf = next((name for name in reversed(nodes) if name not in parents), "")
    return shown_branch(nodes, leaf)


def _message(
    source: Source, key: str, thread: str, ids: ContentIds, origin: str, node: Fields
) -> Message | None:
    if not (message := Fields(node.get("message"))):
        return None
    message.require("author", "role")
    role = message.keyword("author.role", "role")
    hidden = message.at("metadata.is_visually_hidden_from_conversation")
    if role not in ("user", "assistant") or hidden or message.text("recipient") not in ("", "all"):
        return None
    message.require("content")
    text = _text(Fields(message["content"]))
    name = unique_id(key, node.text("message.id", "id") or ids.next(role, text))
    at = message.moment(source, "create_time")
    if role == "user":
        return Message(origin, "chatgpt", name, text, at, thread, role="user")
    text = CITATION.sub("", ENTITY.sub(r"\1", text))
    return Message(origin, "chatgpt", name, text, at, thread, "ChatGPT", role="assistant")


def _text(content: Fields) -> str:
    """A part that is an object is a picture or a sound, which has a `text` if it was transcribed."""
    if content.keyword("content_type") not in SHOWN_CONTENT:
        return ""
    parts = (part.text("text") for part in parts_of(list_of(content.get("parts"))))
    return "\n".join(filter(None, parts)) or content.text("text")
