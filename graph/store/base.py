"""The interface that the SQLite and Neo4j stores implement."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager

from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.store.errors import StoreError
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

FORMAT_VERSION = 2


def require_format(found: int, where: str) -> None:
    if not 1 <= found <= FORMAT_VERSION:
        raise StoreError(
            f"{where} has format {found}, and this release of Nucleate reads formats up to "
            f"{FORMAT_VERSION}. Upgrade Nucleate to open it."
        )


class Store(ABC):
    """Spaces, their logs and their outboxes. One thread at a time may use an instance."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def upgrade(self) -> None:
        """Give a store of an earlier format this one's layout, after which earlier releases refuse it.

        Until then, only its facts and metas can be read. Each space is migrated later, by the processor.
        """

    def encrypt(self, space: str, place: str, content: bytes) -> bytes:
        """Encrypt something that is kept outside the store, if the store itself is encrypted."""
        return content

    def decrypt(self, space: str, place: str, content: bytes) -> bytes:
        return content

    # Facts about the whole store

    @abstractmethod
    def fact(self, key: str) -> str | None: ...

    @abstractmethod
    def record(self, key: str, value: str, *, replace: bool = False) -> str:
        """Record a fact unless there is one already, and return the one that is stored."""

    @abstractmethod
    def facts(self) -> dict[str, str]: ...

    # Writing

    @abstractmethod
    def clear(self) -> None:
        """Remove every space, reject and cursor. The facts stay."""

    @abstractmethod
    def commit(self, commit: Commit) -> None:
        """Write all of it durably, or none, and raise each of its spaces' and cursors' versions by one."""

    @abstractmethod
    def write_lock(self) -> AbstractContextManager[None]:
        """Keep other writers waiting, where the store can, so that commits in the block are not fenced.

        They are durable when the block ends, and may be undone if it raises.
        """

    @abstractmethod
    def prune(self, before: float) -> None:
        """Delete the signals and rejects stored before this time, except those still to be relayed."""

    @abstractmethod
    def scrub(self, *, wait: bool) -> None:
        """Rid the files of the bytes that were purged, where possible. Call it without the write lock.

        A lack of disk or another process's open read can prevent that. It is then left for the next call,
        and with `wait` this raises `ScrubPendingError`.
        """

    # Reading

    @abstractmethod
    def reading(self, space: str) -> AbstractContextManager[None]:
        """Let every read in the block see the same version of the space."""

    @abstractmethod
    def metas(self, names: Collection[str] | None = None) -> list[SpaceMeta]:
        """The meta of each named space that exists, or of every space, in no fixed order."""

    @abstractmethod
    def spaces(self, names: Collection[str]) -> list[SpaceRows]:
        """Those named spaces that exist, each as of one version, in no fixed order.

        Each has all its nodes but events and the archive, the edges from them, and the events at
        `meta.recent`. One that is `clearing` has only its meta.
        """

    @abstractmethod
    def known(self, ids: Mapping[str, Collection[str]]) -> dict[tuple[str, str], StoredDigest]:
        """Those of these event nodes, listed by space, that are stored."""

    @abstractmethod
    def events(self, space: str, after: int, until: int) -> list[EventRow]:
        """The log in order, from the position past `after` up to and including `until`."""

    @abstractmethod
    def events_at(self, space: str, positions: Collection[int]) -> list[EventRow]:
        """The events at these positions, in log order."""

    @abstractmethod
    def events_named(self, space: str, node_ids: Collection[str]) -> list[EventRow]:
        """The events whose nodes have these ids, in no fixed order."""

    @abstractmethod
    def due_spaces(self, until: float) -> list[str]:
        """The spaces whose `wake_at` is no later than this many seconds since 1970, earliest first."""

    @abstractmethod
    def nodes(self, space: str, prefix: str = "", limit: int | None = None) -> list[NodeRow]:
        """The nodes whose ids start so, in no fixed order. By default, all but events and the archive.

        A prefix ends with a kind's hyphen or a whole id, since an encrypted store masks the hash between.
        """

    @abstractmethod
    def edges(self, space: str, *, of_events: bool) -> list[EdgeRow]:
        """The edges that lead from events, or else all the others, in no fixed order."""

    @abstractmethod
    def edges_from(self, space: str, node_ids: Collection[str]) -> list[EdgeRow]:
        """The edges that lead from these nodes or events, in no fixed order."""

    @abstractmethod
    def edges_to(self, space: str, node_ids: Collection[str]) -> list[EdgeRow]:
        """The edges that lead to these nodes, in no fixed order."""

    @abstractmethod
    def evidence(self, space: str, node_ids: Collection[str]) -> dict[str, list[tuple[int, str]]]:
        """For each node, the position and the producer's id of each event that leads to it, in order."""

    @abstractmethod
    def count_by_status(self, space: str, prefix: str) -> dict[str, int]:
        """How many of the nodes whose ids start so have each `status`."""

    @abstractmethod
    def signals(self, space: str, after: int, limit: int) -> list[SignalRow]:
        """A space's signals in order, from the `seq` past `after`."""

    @abstractmethod
    def signal_times(self, space: str, after: int, limit: int) -> dict[int, float]:
        """When each of those signals was stored, by its `seq`."""

    @abstractmethod
    def rejects(self, ids: Collection[str]) -> list[RejectRow]: ...

    @abstractmethod
    def rejects_of(self, space: str | None) -> list[RejectRow]:
        """A space's rejects, or those whose space could not be read."""

    # A worker's progress

    @abstractmethod
    def cursors(self, names: Collection[str], *, claim: bool = False) -> list[Cursor]:
        """These cursors by name. A claim makes those that are missing, and fences off earlier owners."""

    @abstractmethod
    def all_cursors(self) -> list[Cursor]: ...

    @abstractmethod
    def pending_outbox(self, partitions: Collection[str]) -> tuple[list[PendingOutbox], list[RejectRow]]:
        """The spaces and rejects committed on these partitions that may not have been published."""

    @abstractmethod
    def mark_published(self, spaces: Sequence[PublishedOutbox], reject_ids: Collection[str]) -> None:
        """Record what has been published. A space's `relayed` never goes back."""


@contextmanager
def closed_on_error(store: Store) -> Iterator[None]:
    """For the checks that follow opening a store: the caller never gets one that fails them."""
    try:
        yield
    except BaseException:
        store.close()
        raise
