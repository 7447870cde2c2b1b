"""A Slack export: `users.json`, `channels.json`, and a file for each channel and day."""

import re
from collections.abc import Iterator

from nucleate.importers.json_exports import Conversation, Directory, read_directory
from nucleate.importers.messages import (
    Fields,
    Message,
    Records,
    fields_of,
    list_of,
    parse_each,
    require,
    required_moment,
    text_of,
    texts_of,
)
from nucleate.importers.source import Source

MESSAGE_SUBTYPES = frozenset(
    {"", "bot_message", "me_message", "thread_broadcast", "reply_broadcast", "file_share", "file_comment"}
)
"""Every other subtype is a notice."""

PEOPLE_FILES = ("org_users.json", "users.json")
CHANNEL_FILES = ("channels.json", "groups.json", "mpims.json", "dms.json")
DAY_FILE = re.compile(r"\d{4}-\d\d-\d\d")
MARKUP = re.compile(r"<([^<>|\s]++)(?:\|([^<>]*+))?>")
ESCAPES = {"&lt;": "<", "&gt;": ">", "&amp;": "&"}


def is_message(record: Fields) -> bool:
    return record.get("type") == "message" and "ts" in record


def read(source: Source, conversation: Conversation) -> Records:
    return parse_each(source, conversation.records, SlackChannel(source).parse)


class SlackChannel:
    def __init__(self, source: Source) -> None:
        self._source, path = source, source.path
        root = path.parent.parent
        self._people: list[Directory] = [
            read_directory(source, root / file, _person) for file in PEOPLE_FILES
        ]
        folder = (path.parent.name if DAY_FILE.fullmatch(path.stem) else "") or path.stem
        listed = (read_directory(source, root / file, _channel).get(folder) for file in CHANNEL_FILES)
        self._key, *members = next(filter(None, listed), (folder,))
        between = ", ".join(sorted(self._names(member)[0] for member in members))
        self._thread = f"Slack: {between or '#' + folder}"

    def parse(self, origin: str, record: Fields) -> Message | None:
        if text_of(record.get("subtype")) not in MESSAGE_SUBTYPES or record.get("hidden"):
            return None
        require(record, "text", "attachments", "files", "blocks")
        at = required_moment(self._source, record, "ts")
        stamp, root = text_of(record.get("ts")), text_of(record.get("thread_ts"))
        speaker, *aliases = self._speaker(record)
        return Message(
            origin,
            "slack",
            f"{self._key}:{stamp}",
            self._plain_text(_text(record)),
            at,
            self._thread,
            speaker,
            tuple(aliases),
            reply_to=f"{self._key}:{root}" if root not in ("", stamp) else None,
        )

    def _speaker(self, record: Fields) -> tuple[str, ...]:
        user = text_of(record.get("user"), fields_of(record.get("comment")).get("user"))
        if len(names := self._names(user)) > 1:
            return names
        profile, bot = fields_of(record.get("user_profile")), fields_of(record.get("bot_profile"))
        stated = (profile.get("real_name"), profile.get("display_name"), profile.get("name"))
        return texts_of(*stated, record.get("username"), bot.get("name"), user, record.get("bot_id")) or ("",)

    def _names(self, user: str) -> tuple[str, ...]:
        return next((people[user] for people in self._people if user and user in people), (user,))

    def _plain_text(self, text: str) -> str:
        text = MARKUP.sub(self._render_markup, text)
        for escape, character in ESCAPES.items():
            text = text.replace(escape, character)
        return text

    def _render_markup(self, markup: re.Match[str]) -> str:
        target, label = markup.groups("")
        if target.startswith("@"):
            name = self._names(target[1:])[0]
            return f"@{label or name}" if name == target[1:] else f"@{name}"
        if target.startswith("#"):
            return f"#{label or target[1:]}"
        if target.startswith("!"):
            return label or f"@{target[1:]}"
        return f"{label} ({target})" if label and label not in target else label or target


def _text(record: Fields) -> str:
    """An app often leaves `text` empty and says it all in attachments."""
    cards = map(fields_of, list_of(record.get("attachments")))
    summaries = (text_of(card.get("fallback"), card.get("text"), card.get("title")) for card in cards)
    return text_of(record.get("text")) or "\n".join(filter(None, summaries))


def _person(user: Fields) -> Iterator[tuple[str, tuple[str, ...]]]:
    profile = fields_of(user.get("profile"))
    names = (profile.get("real_name"), user.get("real_name"), profile.get("display_name"), user.get("name"))
    if key := text_of(user.get("id")):
        yield key, texts_of(*names, profile.get("email"), key)


def _channel(channel: Fields) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Map a channel's folder to its id, which survives a renaming, and to its members if it has no name."""
    if key := text_of(channel.get("id")):
        name = text_of(channel.get("name"))
        yield name or key, (key,) if name else texts_of(key, *list_of(channel.get("members")))
