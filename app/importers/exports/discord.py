"""A Discord channel as DiscordChatExporter or the API gives it."""

import re
from collections.abc import Iterator
from functools import partial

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

SPOKEN = frozenset({"", "default", "reply", "chatinputcommand", "contextmenucommand", "0", "19", "20", "23"})
"""Every other type is a notice."""

DIRECT_GUILD = "0"
MENTION = re.compile(r"<@!?(\d+)>")
CUSTOM_EMOJI = re.compile(r"<a?(:\w+:)\d+>")


def recognizes(record: Fields) -> bool:
    return isinstance(record.get("author"), dict) and {"timestamp", "content"} <= record.keys()


def read(source: Source, conversation: Conversation) -> Iterator[ImportedRecord | Message]:
    guild, channel = (fields_of(conversation.head.get(name)) for name in ("guild", "channel"))
    name = text_of(channel.get("name"))
    if name and text_of(guild.get("id"), DIRECT_GUILD) != DIRECT_GUILD:
        name = f"{text_of(guild.get('name'))} #{name}"
    return each(source, conversation.records, partial(_message, source, name, ContentIds()))


def _message(source: Source, channel: str, ids: ContentIds, origin: str, record: Fields) -> Message | None:
    if text_of(record.get("type")).strip().lower() not in SPOKEN:
        return None
    require(record, "content")
    at = required_moment(source, record, "timestamp")
    speaker, *aliases = _names(fields_of(record.get("author"))) or ("",)
    text = plain(text_of(record["content"]) or _embedded(record), list_of(record.get("mentions")))
    reference = fields_of(record.get("reference") or record.get("message_reference"))
    return Message(
        origin,
        "discord",
        text_of(record.get("id")) or ids.next(at.timestamp(), speaker, text),
        text,
        at,
        f"Discord: {text_of(channel, record.get('channel_id'), source.path.stem)}",
        speaker,
        tuple(aliases),
        reply_to=text_of(reference.get("messageId"), reference.get("message_id")) or None,
    )


def plain(text: str, mentions: list[object]) -> str:
    people = {text_of(person.get("id")): _names(person) for person in map(fields_of, mentions)}
    named = MENTION.sub(lambda mention: f"@{people.get(mention[1], (mention[1],))[0]}", text)
    return CUSTOM_EMOJI.sub(r"\1", named)


def _names(person: Fields) -> tuple[str, ...]:
    handle, number = text_of(person.get("name"), person.get("username")), text_of(person.get("discriminator"))
    tagged = handle and number and f"{handle}#{number}"
    return texts_of(person.get("nickname"), person.get("global_name"), handle, tagged, person.get("id"))


def _embedded(record: Fields) -> str:
    """A bot often says it all in an embed."""
    embeds = map(fields_of, list_of(record.get("embeds")))
    return "\n".join(
        text for embed in embeds for text in texts_of(embed.get("title"), embed.get("description"))
    )
