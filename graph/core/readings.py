"""An event's Reading, as the rules see it. The stored one has the offsets of the unmasked text."""

from nucleate.graph.core.log import LoggedEvent
from nucleate.language.reader.message import read_message
from nucleate.language.reader.reading import Reading
from nucleate.language.secrets import offsets_after_masking


def reading_of(logged: LoggedEvent) -> Reading:
    """The Reading, with the offsets of `logged.event.wording`."""
    reading = logged.reading or read_message(logged.unmasked.wording)
    if not logged.is_masked:
        return reading
    return reading.moved(offsets_after_masking(logged.unmasked.wording, logged.event.wording))
