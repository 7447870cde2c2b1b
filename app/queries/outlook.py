"""Open intents with the curves that raised them, and the clusters that may crystallize next."""

import heapq
from collections.abc import Iterator
from datetime import datetime

from nucleate.graph.concepts.cluster import Cluster
from nucleate.graph.core.clock import DAY
from nucleate.graph.core.preferences import profile_of
from nucleate.graph.core.sittings import DecayingWeight, Sitting
from nucleate.graph.core.space import Space
from nucleate.graph.core.step import Step
from nucleate.graph.intents.nodes import StoredIntent
from nucleate.graph.intents.queries import ranked
from nucleate.graph.intents.tuning import FULL_TROUBLE_PROBABILITY, LEAST_TROUBLE_WEIGHT
from nucleate.graph.intents.utterance import Utterance
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import EventRow
from nucleate.language.embedding.encoder import LexicalEncoder
from nucleate.queries.star_map import rows_named, star_of
from nucleate.schemas import Intent, limits
from nucleate.schemas.results.dashboard import ExplainedIntent, Outlook, Rise
from nucleate.streams.core.codec import event_from

CLOSE_SHARE = 0.4
"""Of its threshold, what a cluster's density must reach to be listed."""


def outlook_of(store: Store, space: Space, limit: int) -> Outlook:
    name, now = space.meta.name, space.meta.clock
    if now is None:
        return Outlook()
    awake = ranked(space)
    intents = [each.intent for each in awake[:limit]]
    rows = rows_named(store, name, (event_id for each in intents for event_id in each.evidence))
    explained = []
    for each in awake[:limit]:
        cited = sorted(rows[event_id] for event_id in each.intent.evidence if event_id in rows)
        curve = _curve(space, each.intent, _earliest(store, name, each.intent, cited))
        explained.append(
            ExplainedIntent(**dict(each), curve=curve, messages=[star_of(space, row) for row in cited])
        )
    snoozed = [each for each in space.every(StoredIntent) if each.status == "snoozed"]
    snoozed.sort(key=lambda each: (each.snoozed_until or now, each.id))
    return Outlook(
        as_of=now,
        timezone=space.meta.timezone,
        open=len(awake),
        intents=explained,
        snoozed=[Intent.model_validate(each.view(now)) for each in snoozed[:limit]],
        forming=[each.view(now) for each in _forming(space, now.timestamp(), limit)],
    )


def _forming(space: Space, now: float, limit: int) -> list[Cluster]:
    def share(cluster: Cluster) -> float:
        return cluster.density(now) / cluster.threshold

    live = (each for each in space.every(Cluster) if each.status == "forming" and each.slot is not None)
    close = (each for each in live if each.title and share(each) >= CLOSE_SHARE)
    return heapq.nlargest(limit, close, lambda each: (share(each), each.id))


def _earliest(store: Store, space: str, intent: Intent, latest: list[EventRow]) -> list[EventRow]:
    if intent.kind == "stated" or len(intent.evidence) < limits.EVIDENCE_IDS:
        return latest
    first = store.evidence(space, [intent.id])[intent.id][: limits.EVIDENCE_IDS]
    return store.events_at(space, [position for position, _ in first])


def _curve(space: Space, intent: Intent, cited: list[EventRow]) -> list[Rise]:
    """The fold keeps only the last value, so the steps before it are worked out again from the events."""
    earlier = [row for row in cited if datetime.fromisoformat(row.at) < intent.crystallized_at]
    curve, before = [], 0.0
    if intent.kind == "emergent":
        mass = DecayingWeight(half_life=profile_of(space).concern_half_life_days * DAY)
        for at, weight, sitting in _concern_mentions(space, earlier):
            left, mass = mass.at(at.timestamp()), mass.plus(weight, at.timestamp(), sitting)
            curve.append(Rise(at=at, before=round(left, 4), after=round(mass.value, 4)))
        before = mass.at(intent.crystallized_at.timestamp())
    elif intent.kind == "routine" and intent.density > 1:
        days = {row.at[: len("YYYY-MM-DD")]: row.at for row in earlier}
        times = sorted(map(datetime.fromisoformat, days.values()))[-max(1, round(intent.density) - 1) :]
        curve = [Rise(at=at, before=count, after=count + 1) for count, at in enumerate(times)]
        before = len(curve)
    return [*curve, Rise(at=intent.crystallized_at, before=round(before, 4), after=intent.density)]


def _concern_mentions(space: Space, rows: list[EventRow]) -> Iterator[tuple[datetime, float, int]]:
    """The first mention of each sitting that weighs enough, as `track_concerns` counts it."""
    sitting = None
    for logged in map(event_from, rows):
        # Acts are read without an encoder, so the one that needs no download will do.
        clauses = Utterance(Step(space, logged, LexicalEncoder()), logged).clauses
        weight = min(1.0, max((each.acts.trouble for each in clauses), default=0) / FULL_TROUBLE_PROBABILITY)
        when = logged.at.timestamp()
        if weight >= LEAST_TROUBLE_WEIGHT and not (sitting and sitting.admits(when)):
            sitting = Sitting(logged.position, when, when)
            yield logged.at, weight, sitting.number
