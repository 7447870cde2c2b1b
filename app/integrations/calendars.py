"""Follow calendars: download each one regularly, and publish the entries that differ from the space's."""

import logging
import re
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from io import BytesIO
from threading import Event
from typing import TYPE_CHECKING, NamedTuple

from nucleate.charsets import to_utf8
from nucleate.graph.calendar.entries import StoredTime
from nucleate.graph.calendar.recurrence.occurrence import CLOSED, occurrences, zone_of
from nucleate.graph.core.clock import instant
from nucleate.graph.core.ids import hash_of
from nucleate.graph.store.base import Store
from nucleate.importers import ical
from nucleate.importers.ical_components import CUT_SHORT, parse_property, unfold
from nucleate.importers.source import Hints, ImportJob, Source, SourceError, split_lines
from nucleate.integrations.calendar_feed import CUT_OFF, FeedError, download
from nucleate.schemas import Calendar, Receipt, limits
from nucleate.schemas.backoff import Backoff
from nucleate.schemas.contract import NucleateError
from nucleate.schemas.moments import EPOCH
from nucleate.settings import CalendarFeed
from nucleate.streams.core.codec import node_from
from nucleate.streams.erasure.selection import ID_PREFIX

if TYPE_CHECKING:
    from nucleate.memory import Memory


EntryKey = tuple[str, date | None]

START = re.compile(rb"\s*BEGIN:VCALENDAR", re.IGNORECASE)
END = b"END:VCALENDAR"
DROPPED = "missing-from-feed"
"""The tag of an entry that was cancelled for being missing, which another feed may then take over."""

UNCOMPARED = {"id": None, "at": None, "sequence": 0, "space": ""}
"""The fields that versions are not compared by, because servers set them anew on each download."""

LAST_SEQUENCE = 2**63 - 1

log = logging.getLogger(__name__)

RETRY_SECONDS = 60
PUBLISHED_AT_ONCE = 200
"""Entries are published in batches, because readers of the same memory wait for each call."""


class CalendarFollower:
    """`run` it in a thread of its own, and `stop` it from any."""

    def __init__(self, memory: "Memory", feeds: Sequence[CalendarFeed]) -> None:
        self._memory, self._feeds = memory, feeds
        self._stopped = Event()
        self._reported: dict[str, str | None] = {}

    def run(self) -> None:
        """Refresh each calendar now and then every so many minutes, until stopped. No failure ends it."""
        # The wall clock, since the monotonic one stands still while a laptop sleeps.
        due = dict.fromkeys(self._feeds, 0.0)
        backoff = Backoff(first_seconds=RETRY_SECONDS, longest_seconds=RETRY_SECONDS)
        while due and not self._stopped.is_set():
            feed = min(due, key=due.__getitem__)
            if (wait := due[feed] - time.time()) > 0:
                self._stopped.wait(min(wait, RETRY_SECONDS))
            else:
                pause = feed.minutes * 60 if self._attempt(feed) else backoff.fail()
                due[feed] = time.time() + pause

    def stop(self) -> None:
        """A download that is under way is left to end, and then publishes nothing."""
        self._stopped.set()

    def refresh(self, feed: CalendarFeed) -> Receipt:
        """Download one calendar and publish what differs. Without a whole copy it raises `FeedError`."""
        copy, receipt = read_copy(feed, download(feed)), Receipt()
        if self._stopped.is_set():
            return receipt
        with self._memory._reading(feed.space) as backend:
            stored = current_entries(backend.store, feed.space)
        others = {each.tag for each in self._feeds if each.space == feed.space} - {feed.tag}
        events = list(changed_entries(feed, copy, stored, others, datetime.now(UTC)))
        for start in range(0, len(events), PUBLISHED_AT_ONCE):
            if not self._stopped.is_set():
                receipt.add(self._memory.publish(events[start : start + PUBLISHED_AT_ONCE]))
        skipped = next(iter(copy.unreadable.values()), None)
        self._report(feed, skipped and f"has unreadable entries, which are skipped; one is at {skipped}")
        return receipt

    def _attempt(self, feed: CalendarFeed) -> bool:
        try:
            self.refresh(feed)
        except Exception as error:
            # Only our own messages are known not to quote the address.
            cause = error if isinstance(error, NucleateError) else type(error).__name__
            self._report(feed, f"was not refreshed, and will be tried again: {cause}")
            return False
        return True

    def _report(self, feed: CalendarFeed, problem: str | None) -> None:
        """Log the problem once, for as long as it stays the same."""
        if problem and problem != self._reported.get(feed.label) and not self._stopped.is_set():
            log.warning("%s %s", feed.label, problem)
        self._reported[feed.label] = problem


@dataclass
class CalendarCopy:
    """One download of a calendar."""

    entries: dict[EntryKey, Calendar] = field(default_factory=dict)
    unreadable: dict[str | None, str] = field(default_factory=dict)
    """Where each unreadable entry stands, by uid. None stands for entries whose uid is unreadable too."""

    def lacks(self, key: EntryKey) -> bool:
        """Whether the entry is certainly not in the download."""
        return key not in self.entries and self.unreadable.keys().isdisjoint((key[0], None))


def read_copy(feed: CalendarFeed, body: bytes) -> CalendarCopy:
    text = to_utf8(body).rstrip()
    if not START.match(text):
        raise FeedError("what came is no calendar; use the address that is offered as iCal or ICS")
    if text[-len(END) :].upper() != END:
        raise FeedError(CUT_OFF)
    copy = CalendarCopy()
    try:
        for found in ical.read(Source(BytesIO(body), "line", ImportJob("", feed.space, None, Hints()))):
            if isinstance(entry := found.event, Calendar):
                key = entry.uid, entry.recurrence_id
                copy.entries[key] = max(entry, copy.entries.get(key, entry), key=_version)
            elif CUT_SHORT in str(entry):
                raise FeedError(f"the copy is damaged at {found.origin}")
            else:
                copy.unreadable[_uid_in(found.record)] = found.origin.replace(":", " ")
    except SourceError:
        raise FeedError(CUT_OFF) from None
    return copy


def _version(entry: Calendar) -> tuple[int, datetime]:
    return entry.sequence, entry.at or EPOCH


def _uid_in(excerpt: bytes) -> str | None:
    """The last line is left out, since the excerpt may end inside it."""
    properties = [
        parse_property(line.text.decode(errors="replace")) for line in unfold(split_lines([excerpt]))
    ][:-1]
    uids = {each.text for each in properties if each and each.name == "UID"}
    return uids.pop() if len(uids) == 1 else None


class CurrentEntry(NamedTuple):
    """The space's current version of an entry."""

    entry: Calendar
    event_id: str


def current_entries(store: Store, space: str) -> dict[EntryKey, CurrentEntry]:
    with store.reading(space):
        nodes = list(map(node_from, store.nodes(space, StoredTime.prefix)))
    return {
        (node.entry.uid, node.entry.recurrence_id): CurrentEntry(node.entry, node.event_id)
        for node in nodes
        if isinstance(node, StoredTime) and node.entry and node.event_id
    }


def changed_entries(
    feed: CalendarFeed,
    copy: CalendarCopy,
    stored: Mapping[EntryKey, CurrentEntry],
    others: Collection[str],
    now: datetime,
) -> Iterator[Calendar]:
    """`others` are the tags of the space's other feeds. An entry that two have is left to the first."""
    listed_since = _listed_since(copy, now)
    missing = {
        key: _version_when_missing(known.entry, copy)
        for key, known in stored.items()
        if feed.tag in known.entry.tags and copy.lacks(key) and not _aged_out(known.entry, copy, listed_since)
    }
    for key, entry in (copy.entries | missing).items():
        known = stored.get(key)
        if known and _needs_no_change(known.entry, entry, others, missing=key in missing):
            continue
        tags = [feed.tag, *sorted(set(entry.tags) - {feed.tag})][: limits.TAGS]
        entry = entry.model_copy(update={"tags": tags})
        stem = f"{ID_PREFIX}{_digest(entry)}-"
        if not (known and known.event_id.startswith(stem)):
            # Naming it after its predecessor tells a restored version from the first, which is stored.
            name = stem + hash_of(known and known.event_id)
            yield entry.model_copy(update={"id": name} | _precedence(entry, known, now))


def _listed_since(copy: CalendarCopy, now: datetime) -> datetime:
    """How far back the copy certainly reaches. A series does not tell, since it is listed until it ends."""
    singles = (
        each for each in copy.entries.values() if not (each.rrule or each.rdates or each.recurrence_id)
    )
    ends = ((each.end or each.start, zone_of(each, UTC)) for each in singles if each.kind == "event")
    return min([now, *(instant(end, zone) for end, zone in ends if end)])


def _aged_out(entry: Calendar, copy: CalendarCopy, listed_since: datetime) -> bool:
    """Many servers list only the last few weeks. What is older than that took place all the same."""
    if entry.kind != "event" or (entry.uid, None) in copy.entries:
        return False
    return next(occurrences([entry], UTC, listed_since), None) is None


def _needs_no_change(known: Calendar, entry: Calendar, others: Collection[str], *, missing: bool) -> bool:
    if any(tag in others for tag in known.tags):
        return DROPPED not in known.tags
    return missing and known.status in CLOSED and entry.status in CLOSED


def _version_when_missing(entry: Calendar, copy: CalendarCopy) -> Calendar:
    """What becomes of a missing entry. A missing exception gives its occurrence back to the series."""
    series = copy.entries.get((entry.uid, None))
    if series and series.kind == "event" and (named := entry.recurrence_id):
        start = instant(named, zone_of(series, UTC))
        for each in occurrences([series], UTC, start, start + timedelta(seconds=1)):
            if each.original == start:
                times = {"recurrence_id": named, "start": named, "end": named + (each.end - each.start)}
                return series.model_copy(update=times | {"rrule": None, "rdates": [], "exdates": []})
    tags = [*entry.tags[: limits.TAGS - 1], DROPPED]
    return entry.model_copy(update={"status": "cancelled", "this_and_future": False, "tags": tags})


def _digest(entry: Calendar) -> str:
    return hash_of(entry.model_copy(update=UNCOMPARED | {"attendees": sorted(entry.attendees)}).canonical())


def _precedence(entry: Calendar, known: CurrentEntry | None, now: datetime) -> dict[str, object]:
    """A change must win whatever its stamps say. Without `at` it is as new as its arrival."""
    if known is None:
        return {"at": entry.at if entry.at and entry.at < now - limits.HISTORIC_AGE else None}
    return {"at": None, "sequence": max(entry.sequence, min(known.entry.sequence + 1, LAST_SEQUENCE))}
