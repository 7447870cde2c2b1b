"""Whole spaces: listing, exporting, refolding and forgetting them, their clocks, and their output."""

from collections.abc import Iterable
from datetime import UTC, date, datetime
from itertools import islice
from os import PathLike
from typing import Any

from nucleate.operations.base import OperationsBase, require_range
from nucleate.operations.operation import Operation
from nucleate.schemas import Receipt, Reject, Signal, SpaceStats, limits
from nucleate.schemas.files import import_name


class SpaceOperations(OperationsBase):
    @Operation("read", own_route=True)
    def spaces(self) -> list[SpaceStats]:
        """Every space with its statistics, by name."""
        with self._using() as backend:
            return [backend.reader.stats(meta) for meta in backend.reader.metas() if not meta.empty]

    @Operation("read", pool="search")
    def export(self, space: str) -> dict[str, list[dict[str, Any]]]:
        """The whole graph as `{"nodes": [...], "edges": [...]}`. The same log always gives the same."""
        with self._reading(space) as backend:
            return backend.reader.export(space)

    @Operation("write")
    def rebuild(self, space: str, *, reread: bool = False) -> Receipt:
        """Fold a space again from its stored events. No old signal is repeated.

        With `reread`, today's reader first reads the stored messages anew, which can add and remove intents.
        """
        with self._reading(space) as backend:
            if backend.reader.meta(space).empty:
                return Receipt()
            return self._command("rebuild", space, reread=reread)

    @Operation("write")
    def forget(
        self,
        space: str,
        event_id: str | Iterable[str] | None = None,
        *,
        thread: str | None = None,
        tag: str | None = None,
        imported: str | PathLike[str] | None = None,
        since: date | None = None,
        until: date | None = None,
    ) -> Receipt:
        """Remove the events that fit every selector that is given, and all that was derived from them.

        `imported` is a file that was ingested. The range is [since, until), with dates and naive times in
        the space's zone. An id that the space lacks, or selectors that nothing fits, are `rejected`.
        """
        with self._reading(space) as backend:
            return self._purge(
                "forget",
                space,
                events=[event_id] if isinstance(event_id, str) else event_id and list(event_id),
                thread=thread,
                tag=tag,
                imported=imported and self._import_name(imported),
                since=since,
                until=until,
                timezone=backend.reader.meta(space).timezone or "UTC",
            )

    @Operation("write")
    def erase(self, space: str) -> Receipt:
        """Remove all that a space holds. Only its counters stay, and it can be used again."""
        return self._purge("erase", space)

    @Operation("read")
    def rejects(self, space: str, event_id: str | None = None) -> list[Reject]:
        """What the space refused in the last 30 days and why, oldest first: all of it, or one event."""
        with self._reading(space) as backend:
            return [each for each in backend.reader.rejects(space) if event_id in (None, each.event_id)]

    @Operation("write")
    def advance(self, space: str, to: datetime | None = None) -> Receipt:
        """Let time pass in a space, by default until now. Messages past its retention limit are forgotten.

        A time in the future is only simulated, so it forgets nothing early.
        """
        with self._using() as backend:
            receipt = self._command("tick", space, at=to, simulated=to is not None)
            if last_tick := backend.reader.meta(space).last_tick:
                receipt.add(backend.forget_expired(space, min(last_tick, datetime.now(UTC)).timestamp()))
            return receipt

    @Operation("read", own_route=True)
    def signals(self, space: str, *, after: int = 0, limit: int | None = None) -> list[Signal]:
        """The signals of the last 30 days whose `seq` is above `after`, in order: all, or the first few."""
        require_range("after", after, 0, limits.SEQ)
        require_range("limit", limit or 0, 0, limits.SEQ)
        with self._reading(space) as backend:
            return list(islice(backend.reader.signals(space, after), limit))

    def _import_name(self, path: str | PathLike[str]) -> str:
        return import_name(path)

    def _purge(self, event_type: str, space: str, **fields: object) -> Receipt:
        with self._using() as backend:
            # First, since the command can remove the events and then fail for want of disk.
            backend.search.drop(space)
            receipt = self._command(event_type, space, **fields)
            if receipt.accepted:
                backend.retire_snapshot(space)
            return receipt
