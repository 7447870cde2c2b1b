"""Filling an empty store from a backup."""

import secrets
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby

from nucleate.graph.head import Head
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import Commit, EventRow, RejectRow, SignalRow, SpaceWrite
from nucleate.graph.store.sealing import lock
from nucleate.graph.tuning import DAY
from nucleate.streams.backup.file import Part
from nucleate.streams.backup.reserving import RESTORING
from nucleate.streams.processor import Processor

OWN_FACTS = {"format", "id", lock.FACT, RESTORING}


@dataclass
class Loaded:
    """Where each space stood when it was backed up."""

    offsets: dict[str, int] = field(default_factory=dict)
    relayed: dict[str, int] = field(default_factory=dict)


def load(store: Store, parts: Iterable[Part]) -> Loaded:
    """Store each log as one that is announced already, and waits for a refold."""
    loaded, head = Loaded(), Head(name="")

    def commit(write: SpaceWrite, now: float) -> None:
        store.commit(Commit(now, [write]))
        write.head.version += 1

    for space, kind, content in parts:
        if kind == "head":
            head = _unfolded(Head.model_validate(content["head"]))
            loaded.offsets[space], loaded.relayed[space] = content["offset"], content["relayed"]
        elif kind == "events":
            commit(SpaceWrite(head, events=list(map(EventRow._make, content))), time.time())
        elif kind == "signals":
            # A commit gives its signals one age, which decides only on which day they are pruned.
            for _, run in groupby(content, lambda each: each[0] // DAY):
                times, rows = zip(*run, strict=True)
                commit(SpaceWrite(head, signals=list(map(SignalRow._make, rows))), max(times))
        elif kind == "rejects":
            store.commit(Commit(time.time(), rejects=list(map(RejectRow._make, content))))
        else:
            for key in content.keys() - OWN_FACTS:
                store.record(key, content[key], replace=True)
    # Versions count from zero again, so no snapshot or worker of the lost store may pass for this one's.
    store.record("id", secrets.token_hex(8), replace=True)
    return loaded


def _unfolded(head: Head) -> Head:
    """The generation stays, because annotations that are still in Kafka name it."""
    kept = {"generation": head.generation, "clearing": False, "wiped": head.start, "version": 0}
    return head.unfolded(head.encoder).model_copy(update=kept)


def finish_refolds(processor: Processor, heads: Iterable[Head]) -> None:
    for head in heads:
        while head.refolding:
            head = processor.refold(head.name).heads[head.name]
