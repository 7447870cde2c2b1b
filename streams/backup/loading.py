"""Filling an empty store from a backup."""

import secrets
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby

from nucleate.graph.core.clock import DAY
from nucleate.graph.core.ids import hash_of
from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.store.base import Store, closed_on_error
from nucleate.graph.store.encryption import keys
from nucleate.graph.store.errors import StoreError, StoreUnavailableError
from nucleate.graph.store.rows import Commit, EventRow, RejectRow, SignalRow, SpaceWrite
from nucleate.streams.backup.backup_file import Part
from nucleate.streams.core.processor import Processor
from nucleate.streams.migration.spaces import needs_migration

RESTORING_FACT = "restoring"
IN_PROGRESS = "yes"

OWN_FACTS = {"format", "id", keys.FACT, RESTORING_FACT}


def begin_restore(store: Store, encryption: str | None, key: str | None) -> Store:
    """Reserve a store that is empty, or that a restore was cut short in. Any other is closed untouched."""
    with closed_on_error(store):
        if encryption:
            keys.master_key(encryption, key)
        if store.fact(RESTORING_FACT) != IN_PROGRESS and store.metas():
            raise StoreError(
                "The store already holds spaces, and a restore never overwrites any. Use an empty "
                "database or folder; `nucleate save` and `restore` move a single space."
            )
        store.record(RESTORING_FACT, IN_PROGRESS, replace=True)
        store.clear()
        if encryption:
            store.record(keys.FACT, encryption, replace=True)
    return store


def end_restore(store: Store) -> None:
    store.record(RESTORING_FACT, "", replace=True)


def require_not_restoring(store: Store) -> Store:
    with closed_on_error(store):
        if store.fact(RESTORING_FACT) == IN_PROGRESS:
            raise StoreUnavailableError(
                "A restore is filling the store. If it was cut short, run `nucleate restore` again."
            )
    return store


def record_replayed(store: Store, space: str, seq: int) -> None:
    store.record(f"replayed:{hash_of(space)}", str(seq), replace=True)


def replayed_through(store: Store, space: str) -> int:
    """The space's signals up to this `seq` had gone out before the store was lost."""
    return int(store.fact(f"replayed:{hash_of(space)}") or 0)


@dataclass
class SpacePositions:
    """Where each space stood when it was backed up."""

    spaces: int = 0
    offsets: dict[str, int] = field(default_factory=dict)
    relayed: dict[str, int] = field(default_factory=dict)


def load(store: Store, parts: Iterable[Part]) -> SpacePositions:
    """Store each log as one that is announced already, and waits for a refold."""
    loaded, meta = SpacePositions(), SpaceMeta(name="")

    def commit(write: SpaceWrite, now: float) -> None:
        store.commit(Commit(now, [write]))
        write.meta.version += 1

    for space, kind, content in parts:
        if kind == "head":
            meta = _unfolded(SpaceMeta.model_validate(content["head"]))
            loaded.offsets[space], loaded.relayed[space] = content["offset"], content["relayed"]
        elif kind == "events":
            commit(SpaceWrite(meta, events=[EventRow(*row) for row in content]), time.time())
        elif kind == "signals":
            # A commit gives its signals one age, which decides only on which day they are pruned.
            for _, run in groupby(content, lambda each: each[0] // DAY):
                times, rows = zip(*run, strict=True)
                commit(SpaceWrite(meta, signals=list(map(SignalRow._make, rows))), max(times))
        elif kind == "rejects":
            store.commit(Commit(time.time(), rejects=list(map(RejectRow._make, content))))
        else:
            for key in content.keys() - OWN_FACTS:
                store.record(key, content[key], replace=True)
    # Versions count from zero again, so no snapshot or worker of the lost store may pass for this one's.
    store.record("id", secrets.token_hex(8), replace=True)
    loaded.spaces = sum(not each.empty for each in store.metas())
    return loaded


def _unfolded(meta: SpaceMeta) -> SpaceMeta:
    """The generation stays, because annotations that are still in Kafka name it."""
    kept: dict[str, object] = {
        "generation": meta.generation,
        "clearing": False,
        "wiped": meta.start,
        "version": 0,
    }
    if needs_migration(meta):
        kept["clock"] = meta.clock  # The migration needs it, and then clears it.
    return meta.unfolded(meta.encoder).model_copy(update=kept)


def finish_refolds(processor: Processor, metas: Iterable[SpaceMeta]) -> None:
    for meta in metas:
        while meta.refolding:
            meta = processor.refold(meta.name).metas[meta.name]
