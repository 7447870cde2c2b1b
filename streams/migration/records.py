"""Turning the trace of an intent into records on the events that raised and changed it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from nucleate.graph.core.ids import event_node_id, ordinal_id
from nucleate.graph.core.records import Change, Due, Raised, Recorded, State
from nucleate.graph.intents.nodes import BY_A_MODEL, StoredIntent
from nucleate.graph.store.base import Store
from nucleate.language.wording.lines import one_line
from nucleate.schemas import Intent, limits
from nucleate.streams.core.codec import event_from
from nucleate.streams.migration.traces import Place, Trace, due_of, places_of, type_of

MESSAGE_TYPES = ("chat", "activity", "correct")
MOST_ORDINALS = 64
"""How many of a message's possible intent ids are tried, to tell which message raised an intent."""

SHOWN_STATE = {*State.model_fields.keys() & Intent.model_fields.keys(), "old", "imported_at"}


def records_from(store: Store, space: str, traces: Mapping[str, Trace]) -> dict[int, Recorded]:
    """The records of a space, by log position."""
    named = {each for trace in traces.values() for each in (*trace.evidence, *trace.changes)}
    named.update(each.changed_by for each in traces.values() if isinstance(each.changed_by, str))
    places = places_of(store, space, named)
    raised: dict[int, list[tuple[int, Raised]]] = defaultdict(list)
    changes: dict[int, list[Change]] = defaultdict(list)
    states: dict[int, list[State]] = defaultdict(list)
    for _, trace in sorted(traces.items()):
        trace.evidence = [each for each in dict.fromkeys(trace.evidence) if each in places]
        if not trace.evidence:
            continue
        founder, ordinal = founder_of(trace.intent.id, trace.evidence) or (trace.evidence[0], MOST_ORDINALS)
        start = places[founder]
        # A calendar's to-do and a model's annotation raise their intents again by themselves.
        by_reader = start.type in MESSAGE_TYPES and trace.intent.why != BY_A_MODEL
        if by_reader:
            raised[start.position].append((ordinal, raised_in(store, space, trace, founder, places)))
        later = list(_changes(trace, start.position, places))
        for position, change in later:
            changes[position].append(change)
        if (by_reader or later) and (last := _state_position(trace, places)):
            states[last].append(_state(trace))
    return {
        position: Recorded(
            raised=tuple(each for _, each in sorted(raised[position], key=lambda pair: pair[0])),
            changes=tuple(changes[position]),
            states=tuple(states[position]),
        )
        for position in sorted({*raised, *changes, *states})
    }


def founder_of(intent_id: str, evidence: Sequence[str]) -> tuple[str, int] | None:
    """The event whose fold made this id, and the id's ordinal there."""
    tried = product(range(1, MOST_ORDINALS), evidence[: limits.EVIDENCE_IDS + 1])
    found = ((each, n) for n, each in tried if ordinal_id(StoredIntent.prefix, each, n) == intent_id)
    return next(found, None)


def raised_in(store: Store, space: str, trace: Trace, founder: str, places: Mapping[str, Place]) -> Raised:
    intent, earlier = trace.intent, trace.evidence[: trace.evidence.index(founder)]
    fields = intent.model_dump(include=Raised.model_fields.keys() - {"due"}, exclude_defaults=True)
    if trace.first and trace.modified:
        fields |= {"title": trace.first.title, "priority": trace.first.priority}
    if due := None if intent.anchor else _first_due(store, space, trace, founder, places):
        fields["due"] = due
    if not earlier:
        return Raised.model_validate(fields)
    rows = store.events_named(space, list(map(event_node_id, earlier)))
    secrets = {word for row in rows for word in event_from(row).secret_words}
    return Raised.model_validate(fields | {"earlier": earlier}).masked(secrets)


def _last_due(trace: Trace) -> Due | None:
    intent, text = trace.intent, one_line(trace.deadline.fields["title"]) if trace.deadline else ""
    return due_of(intent, by=intent.by, zone=intent.zone, text=text, at=intent.first or intent.due)


def _first_due(
    store: Store, space: str, trace: Trace, founder: str, places: Mapping[str, Place]
) -> Due | None:
    """The time that it was raised with. If a later event replaced that, only a signal still has it."""
    if trace.in_graph and not _was_moved(store, space, trace, founder, places):
        return _last_due(trace)
    return due_of(trace.first, by=trace.intent.by) if trace.first else Due()


def _was_moved(store: Store, space: str, trace: Trace, founder: str, places: Mapping[str, Place]) -> bool:
    """Whether a later message or feedback set its time. A new zone only reads the same words again."""
    if not trace.deadline or (position := trace.deadline.position) == places[founder].position:
        return False
    if any(places[each].position == position for each in trace.evidence):
        return True
    return "feedback" in map(type_of, store.events_at(space, [position]))


def _changes(trace: Trace, start: int, places: Mapping[str, Place]) -> Iterator[tuple[int, Change]]:
    cited = set(trace.evidence)
    for event_id in {*cited, *trace.changes}:
        place, fields = places.get(event_id), trace.changes.get(event_id, {})
        if place is None or place.position <= start or place.type not in MESSAGE_TYPES:
            continue
        if trace.deadline and trace.deadline.position == place.position and event_id in cited:
            fields = fields | {"due": _last_due(trace)}
        if fields.get("status") == "snoozed" and not fields.get("snoozed_until"):
            fields = fields | {"snoozed_until": trace.intent.snoozed_until}
        given = {name: value for name, value in (fields | {"cites": event_id in cited}).items() if value}
        yield place.position, Change.model_validate(given | {"intent": trace.intent.id})


def _state_position(trace: Trace, places: Mapping[str, Place]) -> int | None:
    """Expiry is left to the rules, so that a rebuild still undoes what a wrong clock did."""
    if trace.intent.status == "expired":
        return None
    if isinstance(trace.changed_by, int):
        return trace.changed_by
    return place.position if (place := places.get(trace.changed_by)) else None


def _state(trace: Trace) -> State:
    intent = trace.intent
    fields = intent.model_dump(include=set(State.model_fields) if trace.in_graph else SHOWN_STATE)
    follows = bool(intent.anchor or intent.todo) or not trace.in_graph
    return State.model_validate(fields | {"intent": intent.id, "follows_calendar": follows})
