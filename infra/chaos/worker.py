"""`nucleate worker`, with a rule that fails on poison. The first argument may name a guard to take away."""

import sys
from collections.abc import Collection

from nucleate.cli.main import main
from nucleate.graph.core import pipeline
from nucleate.graph.core.step import Step
from nucleate.graph.store.neo4j import Neo4jStore
from nucleate.graph.store.neo4j_connection import QUERIES
from nucleate.graph.store.rows import PendingOutbox, RejectRow
from nucleate.schemas import Chat

POISON = "poison"
FENCE = "toInteger(cursors + metas = size($in.cursors) + size($in.metas))"


def fail_on_poison(step: Step) -> None:
    """It runs last, so the other rules have changed the space by then."""
    if POISON in step.event.tags:
        raise RuntimeError


def remove_fence() -> None:
    assert FENCE in QUERIES["commit"]
    QUERIES["commit"] = QUERIES["commit"].replace(FENCE, "1")


def remove_relay_position() -> None:
    """Whatever was committed then counts as sent."""
    pending_outbox = Neo4jStore.pending_outbox

    def all_sent(
        store: Neo4jStore, partitions: Collection[str]
    ) -> tuple[list[PendingOutbox], list[RejectRow]]:
        marked, rejects = pending_outbox(store, partitions)
        return [
            PendingOutbox(meta.name, meta.seq) for meta in store.metas([each.space for each in marked])
        ], rejects

    setattr(Neo4jStore, "pending_outbox", all_sent)  # noqa: B010 - mypy forbids assigning to a method


GUARDS = {"fence": remove_fence, "relay": remove_relay_position}

if __name__ == "__main__":
    if sys.argv[1] in GUARDS:
        GUARDS[sys.argv.pop(1)]()
    pipeline.RULES += ((fail_on_poison, (Chat,)),)
    main()
