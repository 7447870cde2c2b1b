"""Whole spaces: listing, exporting, refolding, forgetting, saving."""

from collections.abc import Iterable
from datetime import date
from os import PathLike
from pathlib import Path
from typing import Any

from nucleate.operations.base import Operations
from nucleate.schemas import Receipt, SpaceStats
from nucleate.streams.backup import saved_space
from nucleate.streams.backup.saved_file import opened
from nucleate.streams.erasure.selection import import_name


class SpaceOperations(Operations):
    def spaces(self) -> list[SpaceStats]:
        """Every space with its statistics, by name."""
        with self._using() as backend:
            return [backend.reader.stats(meta) for meta in backend.reader.metas() if not meta.empty]

    def export(self, space: str) -> dict[str, list[dict[str, Any]]]:
        """The whole graph as `{"nodes": [...], "edges": [...]}`. The same log always gives the same."""
        with self._reading(space) as backend:
            return backend.reader.export(space)

    def rebuild(self, space: str) -> Receipt:
        """Fold a space again from its stored events. No old signal is repeated."""
        with self._reading(space) as backend:
            return Receipt() if backend.reader.meta(space).empty else self._command("rebuild", space)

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

    def erase(self, space: str) -> Receipt:
        """Remove all that a space holds. Only its counters stay, and it can be used again."""
        return self._purge("erase", space)

    def save(self, space: str, path: str | PathLike[str]) -> None:
        """Write a space's log to a file, which `restore` reads in either mode."""
        with self._reading(space) as backend:
            saved_space.save(backend.store, backend.reader.meta(space), Path(path))

    def restore(self, path: str | PathLike[str], *, space: str | None = None) -> Receipt:
        """Fill an empty space from a saved file: by default, the space that was saved."""
        with opened(Path(path)) as saved:
            name = saved.space if space is None else space
            with self._reading(name) as backend:
                saved_space.restore(backend.store, saved, name)
                return self._command("rebuild", name)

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
