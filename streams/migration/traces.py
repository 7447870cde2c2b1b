"""What the store still knows of each intent of a format 1 space: from its graph, and from its signals."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast

from pydantic_core import from_json

from nucleate.graph.calendar.entries import StoredTime
from nucleate.graph.core.ids import ARCHIVE_PREFIX, event_node_id
from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.core.records import Due
from nucleate.graph.intents import tuning
from nucleate.graph.intents.nodes import StoredIntent
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import EventRow, NodeRow, SignalRow
from nucleate.language.embedding.word_bags import content_words_in
from nucleate.schemas import Intent, Signal
from nucleate.schemas.nodes.base import IntentStatus
from nucleate.streams.core.codec import node_from
from nucleate.streams.core.pages import PAGE_ROWS, signal_rows_after

# The reasons are as format 1 worded them. Nothing else tells a message's doing from a timer's.
OCCURRENCE_DONE = "This occurrence is done."
MODIFIED = "The owner changed it."
ASKED_FOR = "You asked to be reminded of it"
VERDICTS = {
    "The owner accepted it.",
    "The owner dismissed it.",
    "The owner snoozed it.",
    "The owner marked it as done.",
}
MOVES = {
    "A later message changes when it is due.",
    "A later message shows that it is begun.",
    "It has come up again.",
}
CLOSINGS = {
    "A later message shows that it is done.",
    "A later message calls it off.",
    "It was done again.",
    "An event that it rested on was corrected.",
    OCCURRENCE_DONE,
}
SAID = VERDICTS | MOVES | CLOSINGS


class Place(NamedTuple):
    position: int
    type: str


@dataclass
class Trace:
    intent: StoredIntent
    """As it last stood. From signals, it has only the public fields."""

    evidence: list[str] = field(default_factory=list)
    changes: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The fields of a `Change`, by the id of the event that made it."""

    first: Intent | None = None
    """As its earliest signal showed it."""

    first_is_raising: bool = False
    modified: bool = False
    in_graph: bool = False
    changed_by: int | str = 0
    """The last event that changed it: its position or, from signals, its id."""

    deadline: NodeRow | None = None
    """Its time node, whose position is that of the event that last set `due`."""

    def note(self, cause: str, **fields: object) -> None:
        self.changes.setdefault(cause, {}).update(fields)

    def note_status(self, cause: str, status: IntentStatus, why: str) -> None:
        status = "done" if why == OCCURRENCE_DONE else status
        self.note(cause, status=status, why=why, is_verdict=why in VERDICTS)


def due_of(intent: Intent, **known: object) -> Due | None:
    shown = intent.model_dump(include={"all_day", "rule", "zone_guessed"}) | {"at": intent.due}
    return Due.model_validate(shown | known) if intent.due else None


def traces_in_signals(
    store: Store, meta: SpaceMeta, wanted: Callable[[SignalRow], bool] = lambda _: True
) -> dict[str, Trace]:
    """Every change of an intent is signalled, except a mere mention. Signals are kept for 30 days."""
    traces: dict[str, Trace] = {}
    rows = () if meta.erasing else signal_rows_after(store, meta.name, 0)
    for signal in (
        Signal.model_validate_json(row.body) for row in rows if row.type.startswith("intent.") and wanted(row)
    ):
        if signal.type == "intent.retracted" and signal.node:
            traces.pop(signal.node.id, None)
        elif isinstance(shown := signal.node, Intent):
            if shown.id not in traces:
                traces[shown.id] = Trace(
                    _as_stored(shown), first=shown, first_is_raising=signal.type == "intent.crystallized"
                )
            _note_signal(traces[shown.id], signal, shown, meta)
    return traces


def _note_signal(trace: Trace, signal: Signal, shown: Intent, meta: SpaceMeta) -> None:
    before, cause = trace.intent, signal.cause
    trace.intent, trace.changed_by = _as_stored(shown), cause or trace.changed_by
    trace.modified |= signal.why == MODIFIED
    cited = set(trace.evidence[-len(shown.evidence) - len(before.evidence) :])
    trace.evidence += [each for each in shown.evidence if each not in cited]
    if signal.why in SAID:
        trace.note_status(cause, shown.status, signal.why)
        trace.note(cause, snoozed_until=shown.snoozed_until)
    if signal.why in MOVES and (shown.due, shown.rule) != (before.due, before.rule):
        trace.note(cause, due=due_of(shown, rule=shown.rule if shown.rule != before.rule else None))
    if shown.closed_by and shown.closed_by not in trace.changes:
        trace.note_status(shown.closed_by, shown.status, "A later message closed it.")
    fresh_at = max(trace.intent.fresh_at, signal.at)
    if trace.intent.awake and not shown.rule and meta.clock and fresh_at + tuning.EXPIRES_AFTER <= meta.clock:
        # If no later signal says that it expired, mentions that left no signal have kept it open.
        trace.intent.last_at = meta.clock


def _as_stored(shown: Intent) -> StoredIntent:
    implied = {
        "words": content_words_in(shown.title),
        "nudged_through": shown.crystallized_at,
        "reminder": shown.why.startswith(ASKED_FOR),
        "habit": shown.kind == "routine" and shown.why.startswith("You have done this"),
    }
    return StoredIntent.model_validate(shown.model_dump(include=set(Intent.model_fields)) | implied)


def traces_in_graph(store: Store, meta: SpaceMeta) -> dict[str, Trace]:
    """The graph has every intent, mention and change of status. Signals add the due times in between."""
    name, signalled = meta.name, traces_in_signals(store, meta, _adds_to_graph)
    times = {row.id: row for row in store.nodes(name, StoredTime.prefix) if row.fields["kind"] == "deadline"}
    traces = {}
    for row in store.nodes(name, StoredIntent.prefix):
        intent = intent_in(row)
        trace = traces[row.id] = signalled.get(row.id, Trace(intent))
        trace.intent, trace.changed_by, trace.in_graph = intent, row.position, True
        trace.first = trace.first if trace.first_is_raising else None
        trace.deadline = times.get(trace.intent.deadline or "")
    for ids in _pages(list(traces)):
        for intent_id, cited in store.evidence(name, ids).items():
            trace = traces[intent_id]
            trace.evidence = [event_id for _, event_id in cited]
            # A signal may be older than a refold that came to another result.
            kept = {*trace.evidence, trace.intent.closed_by}
            trace.changes = {
                cause: change
                for cause, change in trace.changes.items()
                if cause in kept or change.get("is_verdict") or change.get("why") == OCCURRENCE_DONE
            }
    for row in store.nodes(name, ARCHIVE_PREFIX + StoredIntent.prefix):
        if row.fields["node"] in traces and row.fields["why"] in SAID:
            traces[row.fields["node"]].note_status(*(row.fields[each] for each in ("cause", "action", "why")))
    return traces


def _adds_to_graph(row: SignalRow) -> bool:
    """Most signals are the work of timers, which a refold repeats."""
    if row.type in ("intent.nudge", "intent.expired"):
        return False
    return row.type != "intent.updated" or (why := from_json(row.body)["why"]) in SAID or why == MODIFIED


def intent_in(row: NodeRow) -> StoredIntent:
    return cast("StoredIntent", node_from(row))


def places_of(store: Store, space: str, event_ids: Collection[str]) -> dict[str, Place]:
    """Where these events are, unless they are forgotten."""
    return {
        row.event_id: Place(row.position, type_of(row))
        for ids in _pages(list(event_ids))
        for row in store.events_named(space, list(map(event_node_id, ids)))
        if not row.forgotten
    }


def type_of(row: EventRow) -> str:
    return str(from_json(row.body)["type"])


def _pages(ids: list[str]) -> Iterator[list[str]]:
    return (ids[start : start + PAGE_ROWS] for start in range(0, len(ids), PAGE_ROWS))
