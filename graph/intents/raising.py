"""Crystallizing an intent."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from nucleate.graph.fold.accumulate import cluster_of
from nucleate.graph.ids import event_node_id
from nucleate.graph.intents import tuning
from nucleate.graph.intents.ownership import owners_in, thread_of
from nucleate.graph.nodes.intent import StoredIntent
from nucleate.graph.step import Step
from nucleate.schemas import EdgeType, limits

JUST_BEFORE = timedelta(microseconds=1)


def raise_intent(step: Step, evidence: Sequence[str], words: Sequence[str], **fields: Any) -> StoredIntent:
    """Found and announce an intent on this evidence. The caller finishes it, and then keeps it."""
    cited = list(dict.fromkeys(evidence))
    intent = StoredIntent(
        id=step.new_id(StoredIntent),
        crystallized_at=step.at,
        last_at=step.at,
        nudged_through=step.at - JUST_BEFORE,
        zone=step.zone_name,
        thread=thread_of(step),
        evidence=cited[-limits.EVIDENCE_IDS :],
        words=tuple(words[: tuning.OWN_WORDS]),
        **{"owners": owners_in(step)} | fields,
    )
    for number, event_id in enumerate(cited):
        step.link(event_node_id(event_id), EdgeType.REINFORCES if number else EdgeType.GROUNDS, intent.id)
    if cluster := cluster_of(step):
        step.link(cluster.id, EdgeType.TRIGGERS, intent.id)
    step.announce(
        "intent.crystallized", intent, intent.why, density=intent.density, threshold=intent.threshold
    )
    return intent
