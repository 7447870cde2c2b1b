"""The parsers, each as a function of bytes that raises only on a bug."""

import io
from contextlib import suppress
from datetime import datetime
from zoneinfo import ZoneInfo

from nucleate.importers import SourceError, read_events
from nucleate.language import find_times
from nucleate.language.reader.claims import claims_in, states_in
from nucleate.language.reader.message import read_message
from nucleate.language.reader.names import names_in, phrases_in
from nucleate.language.reader.stances import amounts_in, stances_in
from nucleate.language.text import READ_CHARACTERS, split_words
from nucleate.language.wording.task_titles import task_title
from nucleate.schemas import InvalidEventError
from nucleate.schemas.decoding import decode

MOMENTS = [
    datetime(2025, 6, 11, 10, 30, tzinfo=ZoneInfo("Europe/London")),
    datetime(2024, 2, 29, 23, 59, tzinfo=ZoneInfo("Pacific/Kiritimati")),
    datetime(2025, 11, 2, 1, 30, fold=1, tzinfo=ZoneInfo("America/New_York")),
    datetime(2025, 12, 31, 0, 0, tzinfo=ZoneInfo("Australia/Lord_Howe")),
]
NOTE = b"#"
"""A file that starts so is given a note's name, by which alone a note is known."""


def dates(data):
    """The first byte also chooses the moment and the options, so they stay the same as an input is pumped."""
    text, choice = data.decode(errors="replace"), data[0] if data else 0
    options = {"day_first": bool(choice & 4), "prefer": "past" if choice & 8 else "future"}
    for mention in find_times(text, MOMENTS[choice % len(MOMENTS)], **options):
        assert text[slice(*mention.span)] == mention.text
        assert mention.start.timestamp() <= mention.end.timestamp()


def cues(data):
    """The fold gives them no more of a text than this."""
    text = data.decode(errors="replace")[:READ_CHARACTERS]
    for read in (
        claims_in,
        states_in,
        stances_in,
        amounts_in,
        names_in,
        phrases_in,
        split_words,
    ):
        read(text)
    for clause in read_message(text).clauses:
        task_title(text, clause.spans, asked_by="Ana", earlier=[text])


def files(data):
    name = "note.md" if data.startswith(NOTE) else "sample"
    with suppress(SourceError):
        for found in read_events(io.BytesIO(data), name, space="ada", timezone="Europe/London"):
            if not isinstance(found.event, InvalidEventError):
                # What a reader gives must survive the way through Kafka.
                decode(found.event.canonical().encode())


TARGETS = {"dates": dates, "cues": cues, "files": files}
LONGEST = {"dates": 16_000, "cues": READ_CHARACTERS // 2, "files": 256_000}
"""How many bytes an input is pumped to, at most."""
