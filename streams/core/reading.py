"""The stage between admission and the fold, which gives each message its Reading. Nothing else reads."""

import logging
from collections.abc import Iterable, Mapping, Sequence

from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.store.rows import StoredDigest
from nucleate.language.reader.message import read_messages

log = logging.getLogger(__name__)

PLAIN_TEXT = "Remind me to call the vet tomorrow."
"""Any reader that works can read this."""


def load_reader() -> None:
    """Raise if the reader cannot read at all, as when its model is missing."""
    read_messages([PLAIN_TEXT])


def read(messages: Sequence[LoggedEvent]) -> None:
    """Set each message's `reading` or, if the reader fails on that text alone, its `read_error`."""
    try:
        readings = read_messages([each.unmasked.wording for each in messages])
    except MemoryError:
        raise
    except Exception as error:
        # A broken reader must stop the batch, and not have every message rejected.
        load_reader()
        if len(messages) > 1:
            for logged in messages:
                read([logged])
            return
        # Only the type is logged, since the message of an error may quote the text.
        messages[0].read_error = f"reading it raised {type(error).__name__}"
        log.error("The reader raised %s on the event at %s", type(error).__name__, messages[0].origin)
    else:
        for logged, reading in zip(messages, readings, strict=True):
            logged.reading = reading


def unread(events: Iterable[LoggedEvent]) -> list[LoggedEvent]:
    return [each for each in events if each.is_message and not (each.reading or each.read_error)]


def read_new(events: Sequence[LoggedEvent], known: Mapping[tuple[str, str], StoredDigest]) -> None:
    """Read the messages that are not `known`. Of several copies in the batch, only the first is read."""
    new = [each for each in unread(events) if (each.event.space, each.node_id) not in known]
    firsts: dict[tuple[str, str, str], LoggedEvent] = {}
    originals = [firsts.setdefault((each.event.space, each.node_id, each.digest), each) for each in new]
    read(list(firsts.values()))
    for logged, first in zip(new, originals, strict=True):
        logged.reading, logged.read_error = first.reading, first.read_error
