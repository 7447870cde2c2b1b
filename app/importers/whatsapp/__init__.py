"""WhatsApp's "Export chat", from Android and from an iPhone."""

import re
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime, time, timedelta

from nucleate.importers.hints import DateOrder
from nucleate.importers.lines import Line
from nucleate.importers.message import ContentIds, Message
from nucleate.importers.source import ImportedRecord, Source
from nucleate.importers.text import AS_WINDOWS
from nucleate.importers.whatsapp.bodies import split_speaker, words_of
from nucleate.importers.whatsapp.dates import date_of
from nucleate.importers.whatsapp.phrases import NOTICE, TITLES
from nucleate.importers.whatsapp.stamps import UNMARKED, Stamp, split_stamp
from nucleate.importers.whatsapp.survey import Survey
from nucleate.importers.whatsapp.transcript import Transcript
from nucleate.schemas import InvalidEventError
from nucleate.schemas.moments import EPOCH

HEADER_BYTES = 1024
DISTINCT_CHARACTERS = 32
"""A text this long is named without its speaker, so that renaming a contact does not repeat it."""

DELIVERY_LAG = timedelta(minutes=5)
"""A larger step back in the hour that autumn repeats means that the clocks have changed."""

IPHONE_FILE = "_chat"
COPY_NUMBER = re.compile(r"(?: ?\(\d+\))+\Z")


def starts_at(line: Line, source: Source) -> bool:
    split = split_stamp(line.text[:HEADER_BYTES].decode(errors=AS_WINDOWS))
    return split is not None and bool(split_speaker(split[1]) or NOTICE.search(split[1]))


def read(source: Source) -> Iterator[ImportedRecord | Message]:
    with closing(Transcript(source)) as transcript:
        transcript.load()
        yield from _messages(source, transcript, Survey(transcript))
    if transcript.cut_at:
        raise source.error(f"the chat is cut off on line {transcript.cut_at}; copy or export it again")


def _messages(source: Source, transcript: Transcript, survey: Survey) -> Iterator[ImportedRecord | Message]:
    order, ids, previous = survey.dates.order(source), ContentIds(), EPOCH
    file = _file_name(source)
    title = next((match[1] for pattern in TITLES if (match := pattern.fullmatch(file))), survey.title)
    thread = f"WhatsApp: {title or file or 'chat'}"
    # A chat of two is named after the other one.
    own = survey.speakers - {title} if len(survey.speakers) == 2 and title in survey.speakers else set()
    for line, stamp, lead, entry in transcript.entries():
        speaker, body = split_speaker(entry) or ("", "")
        if not (text := words_of(body, marks_own=survey.marks_own)):
            continue
        try:
            local = _local_time(stamp, order)
        except InvalidEventError as error:
            yield source.refused(line, (lead + entry).encode(), error)
            continue
        at = source.placed(local).astimezone(UTC)
        if at < previous - DELIVERY_LAG:
            at = max(at, source.placed(local.replace(fold=1)).astimezone(UTC))
        previous, words = at, " ".join(text.split())
        # The wall clock, to the minute: only an iPhone has seconds, and --timezone may differ next time.
        minute = local.isoformat(timespec="minutes")
        name = ids.next(minute, speaker if len(words) < DISTINCT_CHARACTERS else "", words)
        origin = source.origin(line)
        yield Message(
            origin, "whatsapp", name, text, at, thread, speaker, seems_own=speaker in own, keeps_place=True
        )


def _local_time(stamp: Stamp, order: DateOrder) -> datetime:
    if stamp.unknown_word:
        problem = f"cannot tell which part of the day {stamp.unknown_word!r} means in {stamp.spelled!r}"
        raise InvalidEventError("invalid", f"{problem}; export again with the phone on a 24-hour clock")
    hour, minute, second = stamp.clock
    if (day := date_of(stamp.date, order)) is None or hour > 24 or max(minute, second) > 59:
        raise InvalidEventError("invalid", f"{stamp.spelled!r} is no time with the {order} first; correct it")
    return datetime.combine(day, time(hour % 24, minute, second))


def _file_name(source: Source) -> str:
    """An iPhone calls every chat `_chat.txt`, and names the zip."""
    path = source.path
    name = path.parent.name.removesuffix(".zip") if path.stem.startswith(IPHONE_FILE) else path.stem
    return COPY_NUMBER.sub("", " ".join(name.translate(UNMARKED).split()))
