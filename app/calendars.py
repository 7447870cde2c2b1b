"""Keeping spaces' calendars current from their addresses."""

import logging
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from threading import Event
from typing import TYPE_CHECKING

from nucleate.schemas import Receipt
from nucleate.schemas.errors import NucleateError
from nucleate.streams.calendars.changes import changes, held_entries
from nucleate.streams.calendars.copy import read_copy
from nucleate.streams.calendars.download import download
from nucleate.streams.calendars.feed import Feed

if TYPE_CHECKING:
    from nucleate.memory import Memory

log = logging.getLogger(__name__)

RETRY_SECONDS = 60
PUBLISHED_AT_ONCE = 200
"""Readers of the same memory wait for each call."""


class CalendarFollower:
    """`run` it in a thread of its own, and `stop` it from any."""

    def __init__(self, memory: "Memory", feeds: Sequence[Feed]) -> None:
        self._memory, self._feeds = memory, feeds
        self._stopped = Event()
        self._said: dict[str, str | None] = {}

    def run(self) -> None:
        """Refresh each calendar now and then every so many minutes, until stopped. No failure ends it."""
        # The wall clock, since the monotonic one stands still while a laptop sleeps.
        due = dict.fromkeys(self._feeds, 0.0)
        while due and not self._stopped.is_set():
            feed = min(due, key=due.__getitem__)
            if (wait := due[feed] - time.time()) > 0:
                self._stopped.wait(min(wait, RETRY_SECONDS))
            else:
                pause = feed.minutes * 60 if self._attempt(feed) else RETRY_SECONDS
                due[feed] = time.time() + pause

    def stop(self) -> None:
        """A download that is under way is left to end, and then publishes nothing."""
        self._stopped.set()

    def refresh(self, feed: Feed) -> Receipt:
        """Download one calendar and publish what differs. Without a whole copy it raises `FeedError`."""
        copy, receipt = read_copy(feed, download(feed)), Receipt()
        if self._stopped.is_set():
            return receipt
        with self._memory._reading(feed.space) as backend:
            held = held_entries(backend.store, feed.space)
        others = {each.tag for each in self._feeds if each.space == feed.space} - {feed.tag}
        events = list(changes(feed, copy, held, others, datetime.now(UTC)))
        for start in range(0, len(events), PUBLISHED_AT_ONCE):
            if not self._stopped.is_set():
                receipt.add(self._memory.publish(events[start : start + PUBLISHED_AT_ONCE]))
        skipped = next(iter(copy.unreadable.values()), None)
        self._say(feed, skipped and f"has unreadable entries, which are skipped; one is at {skipped}")
        return receipt

    def _attempt(self, feed: Feed) -> bool:
        try:
            self.refresh(feed)
        except Exception as error:
            # Only our own messages are known not to quote the address.
            cause = error if isinstance(error, NucleateError) else type(error).__name__
            self._say(feed, f"was not refreshed, and will be tried again: {cause}")
            return False
        return True

    def _say(self, feed: Feed, problem: str | None) -> None:
        """Once, for as long as it stays the same."""
        if problem and problem != self._said.get(feed.label) and not self._stopped.is_set():
            log.warning("%s %s", feed.label, problem)
        self._said[feed.label] = problem
