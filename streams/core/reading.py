"""The stage between admission and the fold, which gives each message its Reading. Nothing else reads."""

import logging
from collections.abc import Iterable, Mapping, Sequence

from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.store.rows import StoredDigest
from nucleate.language.reader.message import READER_VERSION, read_message
from nucleate.language.reader.reading import Reading

log = logging.getLogger(__name__)

PLAIN_TEXT = "Remind me to call the vet tomorrow."
"""Any reader that works can read this."""


def load_reader() -> None:
    """Raise if the reader cannot read at all, as when its model is missing."""
    read_message(PLAIN_TEXT)


def read(logged: LoggedEvent) -> None:
    """Set the message's `reading` or, if the reader fails on this text, its `read_error`."""
    text = logged.unmasked.wording
    try:
        logged.reading = read_message(text) if text.strip() else Reading(READER_VERSION)
    except MemoryError:
        raise
    except Exception as error:
        # A broken reader must stop the batch, and not have every message rejected.
        load_reader()
        # Only the type is logged, since the message of an error may quote the text.
        logged.read_error = f"reading it raised {type(error).__name__}"
        log.error("The reader raised %s on the event at %s", type(error).__name__, logged.origin)


def unread(events: Iterable[LoggedEvent]) -> list[LoggedEvent]:
    return [each for each in events if each.is_message and not (each.reading or each.read_error)]


def read_new(events: Sequence[LoggedEvent], known: Mapping[tuple[str, str], StoredDigest]) -> None:
    """Read the messages that are not `known`. Of several copies in the batch, only the first is read."""
    firsts: dict[tuple[str, str], LoggedEvent] = {}
    for logged in unread(events):
        key = logged.event.space, logged.node_id
        if key in known:
            continue
        first = firsts.setdefault(key, logged)
        if first is not logged and first.digest == logged.digest:
            logged.reading, logged.read_error = first.reading, first.read_error
        else:
            read(logged)
