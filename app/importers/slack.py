"""A Slack export: `users.json`, `channels.json`, and a file for each channel and day."""

import re
from collections import ChainMap

from nucleate.importers.fields import Fields, list_of, parse_each, texts_of
from nucleate.importers.json_exports import Conversation, Directory, read_directory
from nucleate.importers.messages import Message, Records
from nucleate.importers.quoting import with_forwards
from nucleate.importers.source import Source

MESSAGE_SUBTYPES = frozenset(
    {"", "bot_message", "me_message", "thread_broadcast", "reply_broadcast", "file_share", "file_comment"}
)
"""Every other subtype is a notice."""

PEOPLE_FILES = ("org_users.json", "users.json")
CHANNEL_FILES = ("channels.json", "groups.json", "mpims.json", "dms.json")
NAME_FIELDS = ("profile.real_name", "real_name", "profile.display_name", "name", "profile.email", "id")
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
        self._people = ChainMap(*(read_directory(source, root / file, _person) for file in PEOPLE_FILES))
        folder = (path.parent.name if DAY_FILE.fullmatch(path.stem) else "") or path.stem
        listed = (read_directory(source, root / file, _channel).get(folder) for file in CHANNEL_FILES)
        self._key, *members = next(filter(None, listed), (folder,))
        between = ", ".join(sorted(self._names(member)[0] for member in members))
        self._thread = f"Slack: {between or '#' + folder}"

    def parse(self, origin: str, record: Fields) -> Message | None:
        if record.text("subtype") not in MESSAGE_SUBTYPES or record.get("hidden"):
            return None
        record.require("text", "attachments", "files", "blocks")
        at = record.required_moment(self._source, "ts")
        stamp, root = record.text("ts"), record.text("thread_ts")
        speaker, *aliases = self._speaker(record)
        text, author = self._content(record)
        return Message(
            origin,
            "slack",
            f"{self._key}:{stamp}",
            text,
            at,
            self._thread,
            speaker,
            tuple(aliases),
            reply_to=f"{self._key}:{root}" if root not in ("", stamp) else None,
            forwarded_from=author,
        )

    def _content(self, record: Fields) -> tuple[str, str | None]:
        """The text and `forwarded_from`. A shared message is an attachment, and so is one that is linked."""
        shares, summaries = [], []
        for card in record.objects("attachments"):
            if card.get("is_share") or card.get("is_msg_unfurl"):
                shares.append((self._author(card), self._plain_text(card.text("text", "fallback", "title"))))
            elif summary := card.text("fallback", "text", "title"):
                summaries.append(summary)
        # An app often leaves `text` empty and says it all in attachments.
        return with_forwards(self._plain_text(record.text("text") or "\n".join(summaries)), shares)

    def _author(self, share: Fields) -> str:
        listed = self._people.get(share.text("author_id"))
        return listed[0] if listed else share.text("author_name", "author_subname", "author_id")

    def _speaker(self, record: Fields) -> tuple[str, ...]:
        user = record.text("user", "comment.user")
        if len(names := self._names(user)) > 1:
            return names
        stated = Fields(record.get("user_profile")).texts("real_name", "display_name", "name")
        stated += record.texts("username", "bot_profile.name")
        return texts_of(*stated, user, record.get("bot_id")) or ("",)

    def _names(self, user: str) -> tuple[str, ...]:
        return self._people.get(user, (user,))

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


def _person(user: Fields) -> Directory:
    return {key: user.texts(*NAME_FIELDS)} if (key := user.text("id")) else {}


def _channel(channel: Fields) -> Directory:
    """Map a channel's folder to its id, which survives a renaming, and to its members if it has no name."""
    key, name = channel.text("id"), channel.text("name")
    members = [] if name else list_of(channel.get("members"))
    return {name or key: texts_of(key, *members)} if key else {}
