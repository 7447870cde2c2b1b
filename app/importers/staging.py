"""Hold an import's messages on disk, to give them out oldest first and with the owner known.

Exports go chat by chat, often newest first, while the fold needs a task to come before its end.
"""

import math
import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing

from nucleate.importers.message import Message
from nucleate.importers.message_events import events_of
from nucleate.importers.owner import SpeakerCounts, names_of
from nucleate.importers.scratch import ScratchKey
from nucleate.importers.source import ImportedRecord, Source, SourceError


class StagingArea:
    def __init__(self) -> None:
        self.speakers = SpeakerCounts()
        # An empty name gives a database in a temporary file that no other process can open.
        self._held = sqlite3.connect("", check_same_thread=False)
        self._held.execute("CREATE TABLE held (number INTEGER PRIMARY KEY, moment REAL, message BLOB)")
        self._thread, self._moment = "", -math.inf
        self._key, self._count = ScratchKey(), 0

    def add(self, message: Message) -> None:
        moment = message.at.timestamp() if message.at else math.inf
        if message.keeps_place and message.thread == self._thread:
            moment = max(moment, self._moment) if message.at else self._moment
        self._thread, self._moment = message.thread, moment
        self.speakers.count(message)
        self._count += 1
        sealed = self._key.seal(self._count, pickle.dumps(tuple(message)))
        self._held.execute("INSERT INTO held VALUES (?, ?, ?)", (self._count, moment, sealed))

    def in_order(self) -> Iterator[Message]:
        for number, sealed in self._held.execute("SELECT number, message FROM held ORDER BY moment, number"):
            yield Message._make(pickle.loads(self._key.unseal(number, sealed)))

    def close(self) -> None:
        self._held.close()


def staged(source: Source, records: Iterable[ImportedRecord | Message]) -> Iterator[ImportedRecord]:
    """Events pass at once and messages come last. If the file breaks off, those before that point come."""
    try:
        with closing(StagingArea()) as stage:
            failure = None
            try:
                for record in records:
                    if isinstance(record, ImportedRecord):
                        yield record
                    elif record.text.strip():
                        stage.add(record)
            except SourceError as error:
                failure = error
            owners = stage.speakers.owners(source)
            for message in stage.in_order():
                role = message.role or ("user" if names_of(message) in owners else "other")
                yield from events_of(message, role, source)
            if failure:
                raise failure
    except sqlite3.OperationalError as error:
        raise source.error(f"cannot sort the messages ({error}); point TMPDIR at a disk with room") from None
