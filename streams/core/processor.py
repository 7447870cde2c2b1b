"""From a batch of events to one commit. Both modes run this."""

import logging
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import groupby

from nucleate.graph.core.ids import ARCHIVE_PREFIX
from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.core.pipeline import read_ahead
from nucleate.graph.curation.retention import schedule_sweep
from nucleate.graph.store.base import Store
from nucleate.graph.store.errors import FencedError, RefusedError
from nucleate.graph.store.rows import Commit, Cursor, RejectRow, SignalRow, SpaceWrite, StoredDigest
from nucleate.language.embedding.encoder import Encoder
from nucleate.schemas import Configure, Erase, Receipt
from nucleate.streams.core import encoders
from nucleate.streams.core.admission import (
    OptimisticDedup,
    check_event,
    check_evidence,
    evidence_nodes,
    reject_event,
)
from nucleate.streams.core.cache import SpaceCache, gc_paused
from nucleate.streams.core.codec import event_from, reject_row
from nucleate.streams.core.machine_zone import append_zone_guess
from nucleate.streams.core.reading import read_new, unread
from nucleate.streams.core.rereading import reread_slice
from nucleate.streams.core.unit_of_work import FoldError, UnitOfWork
from nucleate.streams.erasure.forgetting import forget, redoes, renamed
from nucleate.streams.erasure.purge import Purge, erase, purges, wipe
from nucleate.streams.erasure.redaction import (
    blanked_rejects,
    metas_of,
    without_forgotten,
    without_unswept,
)
from nucleate.streams.erasure.selection import SelectionError
from nucleate.streams.migration.spaces import migrate, needs_migration

log = logging.getLogger(__name__)

REFOLD_EVENTS = 1000
OUTBOX_SECONDS = 30 * 24 * 3600
PRUNE_SECONDS = 3600


@dataclass
class BatchResult:
    """What was committed."""

    receipt: Receipt = field(default_factory=Receipt)
    metas: dict[str, SpaceMeta] = field(default_factory=dict)
    signals: list[SignalRow] = field(default_factory=list)
    rejects: list[RejectRow] = field(default_factory=list)
    purges: list[Purge] = field(default_factory=list)

    def add(self, later: "BatchResult") -> None:
        for purge in later.purges:
            purge.amend(self.signals, self.rejects)
        self.purges += later.purges
        self.receipt.add(later.receipt)
        self.metas |= later.metas
        self.signals += later.signals
        self.rejects += later.rejects


class Processor:
    """Admits, reads, folds and commits. A failure drops the touched spaces, so the call can be made again."""

    def __init__(
        self,
        store: Store,
        cache: SpaceCache,
        encoder: Encoder,
        partition_of: Callable[[str], str] | None = None,
    ) -> None:
        encoders.require(store, encoder)
        self._store = store
        self._cache = cache
        self._encoder = encoder
        self._partition_of: Callable[[str], str | None] = partition_of or (lambda _: None)
        self.before_commit: Callable[[], object] = lambda: None
        """Called when a batch has been folded, and only waiting for the store is left."""

        self.dedup: OptimisticDedup | None = None
        self.machine_zone: Callable[[], str | None] = lambda: None

    def read(self, events: Sequence[LoggedEvent]) -> None:
        """Read the messages that `process` will find new, for a caller that calls it under a lock."""
        ids: dict[str, list[str]] = defaultdict(list)
        for logged in unread(events):
            ids[logged.event.space].append(logged.node_id)
        known = self._store.known(ids) if ids else {}
        erased = {meta.name for meta in self._metas_of(known) if meta.erasing}
        for logged in events if known else ():
            if isinstance(logged.event, Erase):
                erased.add(logged.event.space)
            key = logged.event.space, logged.node_id
            if logged.event.space in erased or redoes(logged, known.get(key)):
                known.pop(key, None)
        read_new(events, known)

    def _metas_of(self, known: Collection[tuple[str, str]]) -> list[SpaceMeta]:
        return self._store.metas({space for space, _ in known}) if known else []

    @gc_paused()
    def process(
        self, events: Sequence[LoggedEvent], rejects: Sequence[RejectRow] = (), cursors: Sequence[Cursor] = ()
    ) -> BatchResult:
        """Fold the new events, and commit them with the undecodable `rejects` and the `cursors` past both."""
        rejects = without_forgotten(self._store, rejects)
        outcome, parts = BatchResult(), list(_parts(events))
        for part in parts[:-1]:
            outcome.add(self._process_part(part, rejects, ()))
            rejects = ()
        outcome.add(self._process_part(parts[-1] if parts else (), rejects, cursors))
        if self.dedup:
            self.dedup.note(outcome.receipt)
        return outcome

    def _process_part(
        self, events: Sequence[LoggedEvent], rejects: Sequence[RejectRow], cursors: Sequence[Cursor]
    ) -> BatchResult:
        # A repeat fails the commit just as a lost fence does. Only cursors keep the retry fenced.
        if cursors and self.dedup and self.dedup.fits(events):
            with suppress(FencedError, FoldError, RefusedError):
                return self._process(events, rejects, cursors, all_new=True)
        try:
            return self._process(events, rejects, cursors)
        except (FoldError, RefusedError):
            if not events:
                raise
        outcome = BatchResult()
        for part in self._isolate_failures(events):
            outcome.add(part)
        # The cursors go last. A crash before that redelivers the batch, whose events are then repeats.
        outcome.add(self._process([], rejects, cursors))
        return outcome

    def _isolate_failures(self, events: Sequence[LoggedEvent]) -> Iterator[BatchResult]:
        """Commit a batch in parts, rejecting each event that fails even alone."""
        parts = [events]
        while parts:
            part = parts.pop()
            try:
                yield self._process(part, (), ())
            except (FoldError, RefusedError) as error:
                if len(part) == 1:
                    yield self._reject_failed(part[0], error)
                    continue
                failed = error.logged if isinstance(error, FoldError) else part[len(part) // 2]
                at = next(index for index, logged in enumerate(part) if logged is failed)
                parts += filter(None, (part[at + 1 :], [failed], part[:at]))

    def _reject_failed(self, logged: LoggedEvent, error: Exception) -> BatchResult:
        log.error("Rejected the event at %s, which always fails", logged.origin, exc_info=error)
        reject = reject_event(logged, "failed", str(error))
        rows = [reject_row(reject, self._partition_of(logged.event.space))]
        return self._commit([], Receipt(rejected=[reject]), rows)

    def _process(
        self,
        events: Sequence[LoggedEvent],
        rejects: Sequence[RejectRow],
        cursors: Sequence[Cursor],
        *,
        all_new: bool = False,
    ) -> BatchResult:
        """Fold and commit in one transaction. `all_new` skips the lookup for repeats."""
        ids: dict[str, list[str]] = defaultdict(list)
        for logged in events:
            ids[logged.event.space] += logged.node_id, *evidence_nodes(logged)
        own = [row for row in rejects if row.space and row.partition == self._partition_of(row.space)]
        limited = {meta.name for meta in metas_of(self._store, own) if meta.may_have_limit}
        receipt, rows, touched = Receipt(), list(rejects), {}
        known, purge = {} if all_new else self._known(ids), None
        redone = [each for each in events if redoes(each, known.get((each.event.space, each.node_id)))]
        self._free_ids(redone)
        read_new(redone, {})
        read_new(events, known)
        with self._units_of_work([*ids, *limited.difference(ids)]) as units:
            for logged in read_ahead(events, lambda each: (each.event.space, each.node_id) not in known):
                space = logged.event.space
                unit, seen = units[space], known.get((space, logged.node_id))
                seen = None if redoes(logged, seen) else seen
                reject = check_evidence(logged, unit.space.meta, known)
                reject = reject or check_event(logged, unit.space, seen, self._store)
                if purges(logged) and not (reject or seen):
                    try:
                        purge = (erase if isinstance(logged.event, Erase) else forget)(
                            self._store, unit, logged
                        )
                    except SelectionError as error:
                        reject = reject_event(logged, "inapplicable", str(error))
                if reject:
                    receipt.rejected.append(reject)
                    rows.append(reject_row(reject, self._partition_of(space)))
                elif seen:
                    receipt.repeated.append(logged.id)
                else:
                    known[space, logged.node_id] = StoredDigest(logged.digest, logged.origin)
                    receipt.accepted.append(logged.id)
                    receipt.signals += append_zone_guess(unit, logged, self.machine_zone)
                    receipt.signals += [] if purge else unit.append(logged)
                    self._sweep_earlier_rejects(unit, logged)
                # A refusal rests on the cached meta, and a refold may be due, so those pass the fence too.
                if not seen or unit.space.meta.refolding:
                    touched[space] = unit
            for name in units.keys() & {row.space for row in rows}:
                if units[name].space.meta.may_have_limit:
                    schedule_sweep(units[name].space.meta, time.time())
                    touched[name] = units[name]
            writes = [
                unit.write(self._partition_of(name))
                for name, unit in touched.items()
                if unit.space.meta.position
            ]
            return self._commit(writes, receipt, rows, cursors, purge)

    def _sweep_earlier_rejects(self, unit: UnitOfWork, logged: LoggedEvent) -> None:
        """A reject does not say how old it is, so an event that sets a limit has them all swept at once."""
        sets_limit = isinstance(logged.event, Configure) and logged.event.keep_days
        if sets_limit and blanked_rejects(self._store, logged.event.space, []):
            schedule_sweep(unit.space.meta, 0)

    def _free_ids(self, redone: Sequence[LoggedEvent]) -> None:
        """Take the ids of an undone import from its tombstones, before the commit that uses them again."""
        ids = defaultdict(set)
        for logged in redone:
            ids[logged.event.space].add(logged.node_id)
        for name, node_ids in ids.items():
            with self._units_of_work([name]) as units:
                write = units[name].write(self._partition_of(name))
                write.rewritten_events = list(map(renamed, self._store.events_named(name, node_ids)))
                self._commit([write], Receipt())

    def _known(self, ids: dict[str, list[str]]) -> dict[tuple[str, str], StoredDigest]:
        """Look the events up. Any erase is finished first, or new events could pass for repeats."""
        known = self._store.known(ids) if ids else {}
        if not (erasing := [meta.name for meta in self._metas_of(known) if meta.erasing]):
            return known
        self._cache.drop(erasing)
        for name in erasing:
            while self._refold(name, REFOLD_EVENTS, ()).metas[name].erasing:
                pass
        return self._store.known(ids)

    @gc_paused()
    def refold(self, name: str, size: int | None = None, *, may_read: bool = True) -> BatchResult:
        """Do one slice of a refold: read some messages anew, remove some old rows, or fold some events again.

        Without `may_read`, a space whose messages are being read anew makes no progress.
        """
        skipped: set[int] = set()
        outcome = BatchResult()
        while True:
            try:
                outcome.add(self._refold(name, size or REFOLD_EVENTS, skipped, may_read=may_read))
            except FoldError as error:
                outcome.add(self._reject_failed(error.logged, error))
                skipped.add(error.logged.position)
            else:
                return outcome

    def _refold(
        self, name: str, size: int, skipped: Collection[int], *, may_read: bool = True
    ) -> BatchResult:
        with self._units_of_work([name]) as units:
            unit = units[name]
            meta = unit.space.meta
            if meta.rereading and not meta.erasing:
                if not may_read:
                    return BatchResult(metas={name: meta.model_copy()})
                write = unit.write(self._partition_of(name))
                write.rewritten_events = reread_slice(self._store, meta, size)
                return self._commit([write], Receipt())
            prefixes = ("", ARCHIVE_PREFIX) if meta.clearing else ()
            old = [row.id for prefix in prefixes for row in self._store.nodes(name, prefix, size)]
            meta.clearing = bool(old)
            if meta.erasing and not old:
                return self._commit([wipe(self._store, unit.write(self._partition_of(name)))], Receipt())
            # The slice that ends the clearing folds nothing, since its size was chosen for cheaper work.
            rows = [] if prefixes else self._store.events(name, meta.folded, meta.folded + size)
            for logged in read_ahead(list(map(event_from, rows))):
                if logged.position in skipped:
                    unit.space.advance_past(logged)
                else:
                    unit.fold(logged)
            write = unit.write(self._partition_of(name))
            write.removed_nodes += old
            return self._commit([write], Receipt(signals=unit.signals))

    def prune(self) -> None:
        """Delete the signals and rejects that have been kept long enough."""
        self._store.prune(time.time() - OUTBOX_SECONDS)

    @contextmanager
    def _units_of_work(self, names: Collection[str]) -> Iterator[dict[str, UnitOfWork]]:
        """Yield a unit for each space. If the block raises, the half-changed spaces leave the cache."""
        try:
            spaces = self._cache.get(names)
            for name in [name for name, space in spaces.items() if needs_migration(space.meta)]:
                migrate(self._store, spaces[name].meta, self._partition_of(name))
                self._cache.drop([name])
                spaces |= self._cache.get([name])
            if any(space.meta.encoder not in ("", self._encoder.fingerprint) for space in spaces.values()):
                encoders.require(self._store, self._encoder)
            units = {name: UnitOfWork(space, self._encoder) for name, space in spaces.items()}
            yield units
        except BaseException:
            self._cache.drop(names)
            raise
        self._cache.keep(unit.space for unit in units.values())

    def _commit(
        self,
        writes: list[SpaceWrite],
        receipt: Receipt,
        rejects: Sequence[RejectRow] = (),
        cursors: Sequence[Cursor] = (),
        purge: Purge | None = None,
    ) -> BatchResult:
        rejects = without_unswept(self._store, rejects, swept={write.meta.name for write in writes})
        if writes or rejects or cursors:
            commit = Commit(time.time(), writes, list(rejects), list(cursors))
            if purge:
                purge.join(commit)
            self.before_commit()
            self._store.commit(commit)
        for write in writes:
            write.meta.version += 1
        metas = {write.meta.name: write.meta.model_copy() for write in writes}
        signals = [row for write in writes for row in write.signals]
        return BatchResult(receipt, metas, signals, list(rejects), [purge] if purge else [])


def _parts(events: Sequence[LoggedEvent]) -> Iterator[Sequence[LoggedEvent]]:
    """A purge works on what is stored, so it is committed alone, after all that came before it."""
    if events and purges(events[0]):
        yield ()  # for the batch's undecodable records
    for alone, run in groupby(events, purges):
        listed = list(run)
        yield from ([each] for each in listed) if alone else [listed]
