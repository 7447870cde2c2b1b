"""One download of a calendar, known to be whole."""

import re
from dataclasses import dataclass, field
from datetime import date, datetime
from io import BytesIO

from nucleate.schemas import Calendar
from nucleate.schemas.moments import EPOCH
from nucleate.streams.calendars.download import CUT_OFF
from nucleate.streams.calendars.feed import Feed, FeedError
from nucleate.streams.sources.hints import NO_HINTS
from nucleate.streams.sources.ical.components import CUT_SHORT
from nucleate.streams.sources.ical.entries import read_entries
from nucleate.streams.sources.ical.properties import decoded, read_property, unfold
from nucleate.streams.sources.lines import plain_text, split_lines
from nucleate.streams.sources.source import Import, Source, SourceError

EntryKey = tuple[str, date | None]

OPENS = re.compile(rb"(?:\xef\xbb\xbf)?\s*BEGIN:VCALENDAR", re.IGNORECASE)
END = b"END:VCALENDAR"


@dataclass
class Copy:
    entries: dict[EntryKey, Calendar] = field(default_factory=dict)
    unreadable: dict[str | None, str] = field(default_factory=dict)
    """Why, by uid. None stands for entries whose uid is unreadable too."""

    def lacks(self, key: EntryKey) -> bool:
        """Whether the entry is certainly not in it."""
        return key not in self.entries and self.unreadable.keys().isdisjoint((key[0], None))


def read_copy(feed: Feed, body: bytes) -> Copy:
    text = b"".join(plain_text([body])).rstrip()
    if not OPENS.match(text):
        raise FeedError("what came is no calendar; use the address that is offered as iCal or ICS")
    if text[-len(END) :].upper() != END:
        raise FeedError(CUT_OFF)
    copy = Copy()
    try:
        for found in read_entries(Source(BytesIO(text), "line", Import("", feed.space, None, NO_HINTS))):
            if isinstance(entry := found.event, Calendar):
                key = entry.uid, entry.recurrence_id
                copy.entries[key] = max(entry, copy.entries.get(key, entry), key=_age)
            elif CUT_SHORT in str(entry):
                raise FeedError(f"the copy is damaged at {found.origin}")
            else:
                copy.unreadable[_uid_in(found.record)] = found.origin.replace(":", " ")
    except SourceError:
        raise FeedError(CUT_OFF) from None
    return copy


def _age(entry: Calendar) -> tuple[int, datetime]:
    return entry.sequence, entry.at or EPOCH


def _uid_in(excerpt: bytes) -> str | None:
    """The last line is left out, since the excerpt may end inside it."""
    properties = [read_property(decoded(line.text)) for line in unfold(split_lines([excerpt]))][:-1]
    uids = {each.text for each in properties if each and each.name == "UID"}
    return uids.pop() if len(uids) == 1 else None
