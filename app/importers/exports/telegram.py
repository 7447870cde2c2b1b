"""Telegram Desktop's `result.json`, of one chat or of a whole account."""

from collections.abc import Iterator

from nucleate.importers.exports.conversations import Conversation, Fields
from nucleate.importers.exports.fields import (
    each,
    fields_of,
    list_of,
    require,
    required_moment,
    text_of,
    texts_of,
)
from nucleate.importers.message import ContentIds, Message
from nucleate.importers.source import ImportedRecord, Source

CHATS_OF_TWO = ("personal_chat", "bot_chat")


def recognizes(record: Fields) -> bool:
    return record.get("type") in ("message", "service") and ("date" in record or "date_unixtime" in record)


def read(source: Source, conversation: Conversation) -> Iterator[ImportedRecord | Message]:
    return each(source, conversation.records, TelegramChat(source, conversation).message)


class TelegramChat:
    def __init__(self, source: Source, conversation: Conversation) -> None:
        head = conversation.head
        self._source, self._ids = source, ContentIds()
        self._saved = head.get("type") == "saved_messages"
        self._key = text_of(head.get("id"), head.get("name"))
        self._thread = (
            f"Telegram: {text_of(head.get('name'), 'Saved Messages' * self._saved, self._key, 'chat')}"
        )
        account = fields_of(conversation.outer.get("personal_information"))
        self._owner = text_of(account.get("user_id")) or _other_than_peer(conversation)
        self._handles = texts_of(account.get("username"), account.get("phone_number"))

    def message(self, origin: str, record: Fields) -> Message | None:
        if text_of(record.get("type")).strip().lower() in ("service", "unsupported"):
            return None
        require(record, "text", "text_entities", "poll", "photo", "file")
        at = required_moment(self._source, record, "date_unixtime", "date")
        text, sender = _text(record), _sender(record)
        speaker = text_of(record.get("from"), record.get("from_id"), "Deleted Account")
        number, answered = text_of(record.get("id")), text_of(record.get("reply_to_message_id"))
        numbered = bool(self._key and number)
        name = (
            f"{self._key}:{number}" if numbered else self._ids.next(self._key, at.timestamp(), speaker, text)
        )
        own = bool(sender) and sender == self._owner
        in_this_chat = numbered and answered and "reply_to_peer_id" not in record
        return Message(
            origin,
            "telegram",
            name,
            text,
            at,
            self._thread,
            speaker,
            texts_of(record.get("from_id"), sender) + (self._handles if own else ()),
            seems_own=own or (self._saved and not self._owner),
            reply_to=f"{self._key}:{answered}" if in_this_chat else None,
        )


def _sender(record: Fields) -> str:
    return text_of(record.get("from_id")).removeprefix("user")


def _other_than_peer(conversation: Conversation) -> str:
    """A chat of two has the id of the other one."""
    if conversation.head.get("type") not in CHATS_OF_TWO:
        return ""
    senders = {_sender(fields_of(record)) for _, record in conversation.records}
    others = senders - {"", text_of(conversation.head.get("id"))}
    return others.pop() if len(others) == 1 else ""


def _text(record: Fields) -> str:
    """Text with any formatting is a list of strings and objects."""
    if poll := fields_of(record.get("poll")):
        answers = (fields_of(answer).get("text") for answer in list_of(poll.get("answers")))
        return "\n".join(texts_of(poll.get("question"), *answers))
    written = record.get("text") or record.get("text_entities")
    return "".join(text_of(part, fields_of(part).get("text")) for part in list_of(written) or [written])
