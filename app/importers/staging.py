"""Turn an import's messages into events: oldest first, and with the owner known.

Exports go chat by chat, often newest first, while the fold needs a task to come before its completion.
"""

import math
import re
import sqlite3
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from datetime import UTC
from difflib import get_close_matches

from nucleate.importers.messages import Message, Records, normalize, split_text
from nucleate.importers.source import DEFAULT_SPACE, ImportedRecord, Source, SourceError
from nucleate.importers.spool import Spool
from nucleate.schemas import Event, InvalidEventError, limits
from nucleate.schemas.decoding import validate
from nucleate.schemas.events import Role
from nucleate.streams.erasure.selection import MESSAGE_CHARACTERS

SPEAKERS_NAMED = 8
MISSPELLING_SIMILARITY = 0.8
PHONE = re.compile(r"\+?[\d\s().\u2010-\u2015-]{7,}")
WORD = re.compile(r"[^\s,]+")

Names = tuple[str, ...]
"""One person's names, beginning with the display name."""


def messages_to_events(source: Source, records: Records) -> Iterator[ImportedRecord]:
    """Events pass at once, and messages come last. If the file breaks off, those before that point come."""
    speakers, failure = SpeakerCounts(), None
    try:
        with closing(MessageSorter()) as sorter:
            try:
                for record in records:
                    if isinstance(record, ImportedRecord):
                        yield record
                    elif record.text.strip():
                        speakers.count(record)
                        sorter.add(record)
            except SourceError as error:
                failure = error
            owners = speakers.find_owners(source)
            for message in sorter.oldest_first():
                role = message.role or ("user" if _names_of(message) in owners else "other")
                yield from _events_of(message, role, source)
    except sqlite3.OperationalError as error:
        raise source.error(f"cannot sort the messages ({error}); point TMPDIR at a disk with room") from None
    if failure:
        raise failure


class MessageSorter:
    """Sorts any number of messages on disk."""

    def __init__(self) -> None:
        self._messages = Spool[Message]()
        # An empty name gives a database in a temporary file that no other process can open.
        self._index = sqlite3.connect("", check_same_thread=False)
        self._index.execute("CREATE TABLE times (position INTEGER PRIMARY KEY, moment REAL)")
        self._thread, self._moment = "", -math.inf

    def add(self, message: Message) -> None:
        moment = message.at.timestamp() if message.at else math.inf
        if message.keeps_order and message.thread == self._thread:
            moment = max(moment, self._moment) if message.at else self._moment
        self._thread, self._moment = message.thread, moment
        self._index.execute("INSERT INTO times VALUES (?, ?)", (len(self._messages), moment))
        self._messages.append(message)

    def oldest_first(self) -> Iterator[Message]:
        for (position,) in self._index.execute("SELECT position FROM times ORDER BY moment, position"):
            yield self._messages[position]

    def close(self) -> None:
        self._index.close()
        self._messages.close()


def _events_of(message: Message, role: Role, source: Source) -> Iterator[ImportedRecord]:
    fields = {
        "space": source.job.space or DEFAULT_SPACE,
        "timezone": source.job.timezone,
        "at": message.at and message.at.astimezone(UTC),
        "tags": [message.app],
    } | _type_fields(message, role, source)
    first = normalize(f"{message.app}:{message.id}")
    for number, text in enumerate(split_text(normalize(message.text), MESSAGE_CHARACTERS), 1):
        event: Event | InvalidEventError
        try:
            event = validate(fields | {"id": first if number == 1 else f"{first}#{number}", "text": text})
        except InvalidEventError as error:
            event = error
        yield ImportedRecord(
            message.origin, text.encode()[: limits.REJECT_EXCERPT_BYTES], event, exported=True
        )


def _type_fields(message: Message, role: Role, source: Source) -> dict[str, object]:
    if message.note is not None:
        return {"type": "activity", "source": "note", "data": {"file": _label(message.note)}}
    return {
        "type": "chat",
        "role": role,
        "speaker": _label(_owners_name(message.speaker, source) if role == "user" else message.speaker),
        "thread": _label(message.thread),
        "reply_to": message.reply_to and _label(f"{message.app}:{message.reply_to}"),
        "forwarded_from": message.forwarded_from and _label(message.forwarded_from),
    }


def _owners_name(speaker: str, source: Source) -> str:
    """Once a space has an owner's name, the fold takes a speaker with any other name for someone else."""
    if not (owner := source.job.space_defaults.owner):
        return speaker or next(iter(source.job.hints.me), "")
    spelled = speaker.casefold()
    return speaker if owner.casefold() in (spelled, spelled.partition(" ")[0]) else owner


def _label(text: str) -> str | None:
    return normalize(text.strip()[: limits.LABEL_CHARACTERS]) or None


def _names_of(message: Message) -> Names:
    return (message.speaker, *message.aliases)


class SpeakerCounts:
    """Counts who speaks in a whole import, and then picks the owner."""

    def __init__(self) -> None:
        self._counts: Counter[Names] = Counter()
        self._exporters: set[Names] = set()

    def count(self, message: Message) -> None:
        if message.role is None:
            self._counts[_names_of(message)] += 1
            if message.by_exporter:
                self._exporters.add(_names_of(message))

    def find_owners(self, source: Source) -> set[Names]:
        if not self._counts:
            return set()
        me, configured = source.job.hints.me, source.job.space_defaults.owner
        found = {names for name in me for names in self._find_by_name(name, source)}
        if me and not found:
            self._refuse_misspelling(source)
        if not found and configured:
            found = self._find_by_name(configured, source)
        if found := found or self._exporters:
            return found
        cause = f"nobody here is called {' or '.join(map(repr, me))}" if me else "--me names no owner"
        source.note(
            f"{cause}, so all count as other people; the speakers are {_listed(self._display_names())}"
        )
        return set()

    def _find_by_name(self, name: str, source: Source) -> set[Names]:
        """The speakers with this name, or else the one person with this first name."""
        wanted = _comparable(name)
        if exact := {names for names in self._counts if wanted in map(_comparable, filter(None, names))}:
            return exact
        found = {names for names in self._counts if [wanted] == WORD.findall(_comparable(names[0]))[:1]}
        if len(shown := sorted({names[0] for names in found})) > 1:
            raise source.error(f"the owner {name!r} could be {_listed(shown)}; give --me the whole name")
        return found

    def _refuse_misspelling(self, source: Source) -> None:
        """Roles cannot be changed once they are stored, so a likely typo stops the import."""
        spellings = {
            spelling: shown
            for shown in self._display_names()
            for spelling in (_comparable(shown), *WORD.findall(_comparable(shown)))
        }
        for name in source.job.hints.me:
            for close in get_close_matches(_comparable(name), spellings, 1, MISSPELLING_SIMILARITY):
                raise source.error(
                    f"nobody here is called {name!r}; give --me {spellings[close]!r} if that is you, "
                    f"or else leave --me out; the speakers are {_listed(self._display_names())}"
                )

    def _display_names(self) -> list[str]:
        return list(dict.fromkeys(names[0] for names, _ in self._counts.most_common()))


def _comparable(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFKC", name).casefold().lstrip("@~ ").split())
    return re.sub(r"\D", "", name) if PHONE.fullmatch(name) else name


def _listed(names: Iterable[str]) -> str:
    every = list(names)
    more = f" and {len(every) - SPEAKERS_NAMED} more" if len(every) > SPEAKERS_NAMED else ""
    return ", ".join(map(repr, every[:SPEAKERS_NAMED])) + more
