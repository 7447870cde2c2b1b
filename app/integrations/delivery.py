"""Handing signals to one receiver, a webhook or a command, at least once and across restarts."""

import json
from collections import deque
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from nucleate.graph.core.ids import hash_of
from nucleate.graph.store.base import Store
from nucleate.schemas.backoff import Backoff
from nucleate.streams.backup.loading import replayed_through

DeliveryResult = Literal["accepted", "refused", "crashed", "unavailable"]
"""`refused` blames the signal, `unavailable` the receiver, and `crashed` may be the fault of either."""

Send = Callable[[str], DeliveryResult]
"""It is given a signal's JSON."""

NUDGE = "intent.nudge"
PAGE_SIGNALS = 50
LONGEST_RETRY_SECONDS = 300
TRIES_BEFORE_DEFERRING: dict[DeliveryResult, int] = {"refused": 4, "crashed": 10}
MOST_DEFERRED = 10_000


@dataclass
class DeliveryProgress:
    """In one space, every signal up to `cursor` has been accepted, except those in `deferred`."""

    cursor: int
    deferred: list[int]
    stored_cursor: int
    stored_deferred: str
    next_backoff: Backoff
    deferred_backoff: Backoff
    untried: deque[int] = field(default_factory=deque)
    """The deferred signals that the current round of retries has yet to reach."""


class Delivery:
    """A space's signals go out in order, and its progress is kept in the store under the receiver's `name`.

    A signal that the receiver keeps refusing is deferred: later ones pass it, and it is retried on its own.
    """

    def __init__(
        self,
        name: str,
        spaces: Collection[str],
        types: Collection[str],
        warn: Callable[[str], None],
        *,
        first_retry_seconds: float,
        after: int | None = None,
        defer_at_once: bool = False,
    ) -> None:
        """No `spaces` or `types` means all. `after` replaces the stored cursor."""
        self._name, self._spaces, self._types, self._warn = name, spaces, types, warn
        self._first_retry_seconds, self._after = first_retry_seconds, after
        self._defer_at_once = defer_at_once
        self._progress: dict[str, DeliveryProgress] = {}

    @property
    def failing(self) -> bool:
        """Whether a signal of any space has failed and has not been accepted since."""
        return any(each.deferred or each.next_backoff.failures for each in self._progress.values())

    def poll(self, store: Store) -> dict[str, int]:
        """The latest `seq` of each space that has something to send.

        A new receiver starts from now, and a new space from its first signal.
        """
        metas = store.metas(self._spaces or None)
        if not self._progress and store.fact(self._name) is None:
            with store.write_lock():
                for meta in metas:
                    store.record(self._cursor_fact(meta.name), str(meta.seq))
                store.record(self._name, "begun")
        for meta in metas:
            if meta.name not in self._progress:
                self._progress[meta.name] = self._load(store, meta.name, meta.seq)
        return {
            meta.name: meta.seq
            for meta in metas
            if meta.seq > (progress := self._progress[meta.name]).cursor or progress.deferred
        }

    def deliver(self, store: Store, space: str, seq: int, send: Send) -> bool:
        """Send what is due, up to a page of new signals, and say whether the cursor moved.

        Signals are read again for each try, so words that were forgotten meanwhile are not sent.
        """
        progress = self._progress[space]
        before = progress.cursor
        try:
            if progress.deferred and progress.deferred_backoff.due:
                self._retry_deferred(store, space, progress, send)
            if seq > progress.cursor and progress.next_backoff.due:
                self._send_page(store, space, seq, progress, send)
        finally:
            self._record(store, space, progress)
        return progress.cursor > before

    def _send_page(self, store: Store, space: str, seq: int, progress: DeliveryProgress, send: Send) -> None:
        rows, replayed = store.signals(space, progress.cursor, PAGE_SIGNALS), replayed_through(store, space)
        if (gone := rows[0].seq - 1 if rows else seq) > progress.cursor:
            self._warn_gone(space, f"Signals {progress.cursor + 1} to {gone}")
            progress.cursor = gone
            progress.next_backoff.reset()
        for row in rows:
            sent_before_restore = row.type == NUDGE and row.seq <= replayed
            wanted = not sent_before_restore and (not self._types or row.type in self._types)
            if wanted and (outcome := send(row.body)) != "accepted":
                progress.next_backoff.fail()
                if not self._has_waited_enough(progress, outcome):
                    return
                self._defer(space, progress, row.seq)
            progress.cursor = row.seq
            progress.next_backoff.reset()
            if wanted and row.type == NUDGE:
                # The cursor is recorded now, so that a crash does not show a person this nudge twice.
                return

    def _has_waited_enough(self, progress: DeliveryProgress, outcome: DeliveryResult) -> bool:
        if outcome == "unavailable":
            return False
        # Otherwise a run of refused signals would hold up the space once for each of them.
        if self._defer_at_once or (progress.deferred and outcome == "refused"):
            return True
        return progress.next_backoff.failures >= TRIES_BEFORE_DEFERRING[outcome]

    def _defer(self, space: str, progress: DeliveryProgress, seq: int) -> None:
        if not progress.deferred:
            progress.deferred_backoff.reset()
            progress.deferred_backoff.fail()
        progress.deferred.append(seq)
        self._warn(f"Signal {seq} of {space!r} was not accepted. It will be tried again; later ones go on.")
        if len(progress.deferred) > MOST_DEFERRED:
            oldest = progress.deferred.pop(0)
            if progress.untried and progress.untried[0] == oldest:
                progress.untried.popleft()
            self._warn(f"Signal {oldest} of {space!r} is given up: {MOST_DEFERRED:,} later ones wait too.")

    def _retry_deferred(self, store: Store, space: str, progress: DeliveryProgress, send: Send) -> None:
        """Oldest first. After a page of failures it rests, and goes on from there the next time."""
        progress.untried, failures = progress.untried or deque(progress.deferred), 0
        while progress.untried and failures < PAGE_SIGNALS:
            seq = progress.untried[0]
            row = next((each for each in store.signals(space, seq - 1, 1) if each.seq == seq), None)
            if row is None:
                self._warn_gone(space, f"Signal {seq}")
            if (outcome := send(row.body) if row else "accepted") == "unavailable":
                break
            progress.untried.popleft()
            if outcome == "accepted":
                progress.deferred.remove(seq)
            else:
                failures += 1
        progress.deferred_backoff.fail()

    def _warn_gone(self, space: str, which: str) -> None:
        self._warn(f"{which} of {space!r} cannot be sent: erased, or over 30 days old.")

    def _load(self, store: Store, space: str, seq: int) -> DeliveryProgress:
        cursor = int(store.fact(self._cursor_fact(space)) or 0)
        deferred = store.fact(self._deferred_fact(space)) or "[]"
        # A backup reads the cursor after the signals, so a restored cursor may be past the last of them.
        start = min(cursor, seq) if self._after is None else self._after
        backoff = partial(Backoff, self._first_retry_seconds, LONGEST_RETRY_SECONDS)
        return DeliveryProgress(
            start,
            [each for each in json.loads(deferred) if each <= start],
            cursor,
            deferred,
            backoff(),
            backoff(),
        )

    def _record(self, store: Store, space: str, progress: DeliveryProgress) -> None:
        """The cursor is written last, so that a crash between the two repeats a signal and loses none."""
        if (deferred := json.dumps(progress.deferred)) != progress.stored_deferred:
            progress.stored_deferred = store.record(self._deferred_fact(space), deferred, replace=True)
        if progress.cursor != progress.stored_cursor:
            store.record(self._cursor_fact(space), str(progress.cursor), replace=True)
            progress.stored_cursor = progress.cursor

    def _cursor_fact(self, space: str) -> str:
        return f"{self._name}:{hash_of(space)}"

    def _deferred_fact(self, space: str) -> str:
        return f"{self._cursor_fact(space)}:deferred"
