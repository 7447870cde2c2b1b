"""Keeping consumers in step across a refold, which is itself silent."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

from nucleate.graph.core.ids import event_node_id, hash_of
from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.space import Space
from nucleate.graph.core.step import Announcement
from nucleate.graph.intents.intent import StoredIntent
from nucleate.graph.intents.lifecycle import SIGNALS
from nucleate.schemas import Intent, Node


class PublishedState(NamedTuple):
    """An intent as consumers last heard of it, without its words."""

    id: str
    status: str
    mark: str
    """A hash of its public fields. Empty if a signal about it may never have reached them."""

    dismissal: list[str]
    """If it is dismissed, the node ids of the event that did that and then of its evidence."""

    @classmethod
    def parse(cls, entry: str) -> Self:
        return cls(*json.loads(entry))


def _mark(intent: StoredIntent) -> str:
    return hash_of(intent.model_dump_json(include=set(Intent.model_fields)))


def _told(intent: StoredIntent) -> PublishedState:
    dismissal = [intent.closed_by or "", *intent.evidence] if intent.status == "dismissed" else []
    return PublishedState(intent.id, intent.status, _mark(intent), list(map(event_node_id, dismissal)))


def published_state(space: Space) -> list[str]:
    """What consumers know. A refold that interrupts another has told them nothing new."""
    if space.meta.published_state is not None:
        return space.meta.published_state
    return sorted(json.dumps(_told(intent)) for intent in space.every(StoredIntent))


def corrections(space: Space, cause: LoggedEvent, own: Sequence[Announcement]) -> Iterator[Announcement]:
    """The signals that lead from what consumers were told to the refolded space, less the cause's `own`."""

    def announcement(kind: str, node: Node, why: str, **details: object) -> Announcement:
        signal_id = hash_of(space.meta.name, cause.position, cause.id, kind, node.id)
        return Announcement(signal_id, kind, node, why, details)

    told = {each.id: each for each in map(PublishedState.parse, space.meta.published_state or ())}
    intents = {intent.id: intent for intent in space.every(StoredIntent)}
    for gone in sorted(told.keys() - intents.keys()):
        yield announcement("intent.retracted", Node(id=gone, type="intent"), "What it rested on is gone.")
    covered = {each.node.id for each in own if each.node and each.type != "intent.nudge"}
    for intent_id in sorted(intents.keys() - covered):
        intent, before = intents[intent_id], told.get(intent_id)
        if (before and before.mark == _mark(intent)) or not (view := intent.view(cause.at)):
            continue
        if not before and intent.live:
            numbers = {"density": intent.density, "threshold": intent.threshold}
            yield announcement("intent.crystallized", view, intent.why, **numbers)
        elif told:
            ended = None if before and before.status == intent.status else SIGNALS.get(intent.status)
            yield announcement(ended or "intent.updated", view, "The space was folded again.")
