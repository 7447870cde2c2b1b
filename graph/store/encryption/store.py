"""A store that encrypts what it passes to another."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager

from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.store.base import Store
from nucleate.graph.store.encryption.cipher import Cipher
from nucleate.graph.store.encryption.codec import Codec
from nucleate.graph.store.rows import (
    Commit,
    Cursor,
    EdgeRow,
    EventRow,
    NodeRow,
    PendingOutbox,
    PublishedOutbox,
    RejectRow,
    SignalRow,
    SpaceRows,
    StoredDigest,
)


class EncryptedStore(Store):
    """Nothing is forwarded by default, so a method that `Store` gains cannot leak text unencrypted."""

    def __init__(self, inner: Store, cipher: Cipher) -> None:
        self._inner, self._cipher, self._codec = inner, cipher, Codec(cipher)

    def _masked(self, space: str, node_ids: Collection[str]) -> dict[str, str]:
        return {self._cipher.mask(space, node_id): node_id for node_id in node_ids}

    def encrypt(self, space: str, place: str, content: bytes) -> bytes:
        return self._cipher.encrypt(space, place, content).encode()

    def decrypt(self, space: str, place: str, content: bytes) -> bytes:
        return self._cipher.decrypt(space, place, content.decode(errors="replace"))

    def close(self) -> None:
        self._inner.close()

    def upgrade(self) -> None:
        self._inner.upgrade()

    def fact(self, key: str) -> str | None:
        return self._inner.fact(key)

    def record(self, key: str, value: str, *, replace: bool = False) -> str:
        return self._inner.record(key, value, replace=replace)

    def facts(self) -> dict[str, str]:
        return self._inner.facts()

    def clear(self) -> None:
        self._inner.clear()

    def commit(self, commit: Commit) -> None:
        self._inner.commit(self._codec.encrypted(commit))

    def write_lock(self) -> AbstractContextManager[None]:
        return self._inner.write_lock()

    def prune(self, before: float) -> None:
        self._inner.prune(before)

    def scrub(self, *, wait: bool) -> None:
        self._inner.scrub(wait=wait)

    def reading(self, space: str) -> AbstractContextManager[None]:
        return self._inner.reading(space)

    def metas(self, names: Collection[str] | None = None) -> list[SpaceMeta]:
        return list(map(self._codec.meta, self._inner.metas(names)))

    def spaces(self, names: Collection[str]) -> list[SpaceRows]:
        return list(map(self._codec.space, self._inner.spaces(names)))

    def known(self, ids: Mapping[str, Collection[str]]) -> dict[tuple[str, str], StoredDigest]:
        masked = {space: self._masked(space, wanted) for space, wanted in ids.items()}
        return {
            (space, masked[space][mask]): self._codec.known(space, masked[space][mask], stored)
            for (space, mask), stored in self._inner.known(masked).items()
        }

    def events(self, space: str, after: int, until: int) -> list[EventRow]:
        return [self._codec.event(space, row) for row in self._inner.events(space, after, until)]

    def events_at(self, space: str, positions: Collection[int]) -> list[EventRow]:
        return [self._codec.event(space, row) for row in self._inner.events_at(space, positions)]

    def events_named(self, space: str, node_ids: Collection[str]) -> list[EventRow]:
        stored = self._inner.events_named(space, self._masked(space, node_ids))
        return [self._codec.event(space, row) for row in stored]

    def due_spaces(self, until: float) -> list[str]:
        return self._inner.due_spaces(until)

    def nodes(self, space: str, prefix: str = "", limit: int | None = None) -> list[NodeRow]:
        stored = self._inner.nodes(space, self._cipher.mask(space, prefix), limit)
        return [self._codec.node(space, row) for row in stored]

    def edges(self, space: str, *, of_events: bool) -> list[EdgeRow]:
        return self._edges(space, self._inner.edges(space, of_events=of_events))

    def edges_from(self, space: str, node_ids: Collection[str]) -> list[EdgeRow]:
        return self._edges(space, self._inner.edges_from(space, self._masked(space, node_ids)))

    def edges_to(self, space: str, node_ids: Collection[str]) -> list[EdgeRow]:
        return self._edges(space, self._inner.edges_to(space, self._masked(space, node_ids)))

    def _edges(self, space: str, stored: list[EdgeRow]) -> list[EdgeRow]:
        return [self._codec.edge(space, row) for row in stored]

    def evidence(self, space: str, node_ids: Collection[str]) -> dict[str, list[tuple[int, str]]]:
        masked = self._masked(space, node_ids)
        return {
            masked[mask]: [
                (position, self._codec.event_id(space, position, name)) for position, name in events
            ]
            for mask, events in self._inner.evidence(space, masked).items()
        }

    def count_by_status(self, space: str, prefix: str) -> dict[str, int]:
        return self._inner.count_by_status(space, self._cipher.mask(space, prefix))

    def signals(self, space: str, after: int, limit: int) -> list[SignalRow]:
        return list(map(self._codec.signal, self._inner.signals(space, after, limit)))

    def signal_times(self, space: str, after: int, limit: int) -> dict[int, float]:
        return self._inner.signal_times(space, after, limit)

    def rejects(self, ids: Collection[str]) -> list[RejectRow]:
        return list(map(self._codec.reject, self._inner.rejects(ids)))

    def rejects_of(self, space: str | None) -> list[RejectRow]:
        return list(map(self._codec.reject, self._inner.rejects_of(space)))

    def cursors(self, names: Collection[str], *, claim: bool = False) -> list[Cursor]:
        return self._inner.cursors(names, claim=claim)

    def all_cursors(self) -> list[Cursor]:
        return self._inner.all_cursors()

    def pending_outbox(self, partitions: Collection[str]) -> tuple[list[PendingOutbox], list[RejectRow]]:
        spaces, rejects = self._inner.pending_outbox(partitions)
        return spaces, list(map(self._codec.reject, rejects))

    def mark_published(self, spaces: Sequence[PublishedOutbox], reject_ids: Collection[str]) -> None:
        self._inner.mark_published(spaces, reject_ids)
