"""An event's Reading, as the rules see it. The stored one has the offsets of the unmasked text."""

from nucleate.graph.core.log import LoggedEvent
from nucleate.language.reader.reading import Reading
from nucleate.language.secrets import offsets_after_masking

UNREAD = Reading(reader=0)
"""Stands in for the Reading of a message that format 1 stored, and of an event that is no message."""


def reading_of(logged: LoggedEvent) -> Reading:
    """The Reading, with the offsets of `logged.event.wording`."""
    if not (logged.reading and logged.is_masked):
        return logged.reading or UNREAD
    return logged.reading.moved(offsets_after_masking(logged.unmasked.wording, logged.event.wording))
