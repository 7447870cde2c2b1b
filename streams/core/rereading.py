"""The first phase of `rebuild --reread`: giving a space's stored messages new Readings, in slices.

The new Readings replace the messages' records. But an intent that the owner or an agent has acted on gets a
fallback record, so that it stays even if today's reader misses it. The log is walked backwards, so such a
command is met before the message that raised its intent. The old graph is still there to describe it.
"""

from collections.abc import Sequence
from datetime import datetime

from nucleate.graph.core.ids import event_node_id
from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.core.records import Due, Raised, Recorded
from nucleate.graph.core.space import Space
from nucleate.graph.intents.nudges import next_nudge
from nucleate.graph.intents.tuning import LATE_AFTER
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import EventRow
from nucleate.schemas import Action, Feedback
from nucleate.streams.core.codec import event_from, event_row
from nucleate.streams.core.reading import read
from nucleate.streams.migration.records import founder_of, raised_in
from nucleate.streams.migration.traces import Trace, intent_in, places_of


def stale_before(space: Space, command: LoggedEvent) -> datetime | None:
    """A nudge that is earlier than this comes only from a new Reading, and is too late to be of use."""
    if space.meta.refolding:
        return None
    before, pending = command.received - LATE_AFTER, next_nudge(space)
    return before if pending is None else min(before, datetime.fromtimestamp(pending - 1, before.tzinfo))


def reread_slice(store: Store, meta: SpaceMeta, size: int) -> list[EventRow]:
    """Read the latest events that are left, note that in `meta`, and return the rows to rewrite."""
    rereading = meta.rereading
    assert rereading
    after = max(meta.start, rereading.position - size)
    rows = {row.position: row for row in store.events(meta.name, after, rereading.position)}
    events = {position: event_from(row) for position, row in rows.items()}
    for logged in list(events.values()):
        for intent_id in _acted_on(logged):
            _keep(store, meta, intent_id, logged.anchors, events)
    taken = [events[position] for position in rows if rereading.takes(position)]
    read([logged for logged in taken if logged.is_message])
    for logged in taken:
        if logged.recorded and not (logged.read_error or rereading.known):
            logged.recorded = _owners_part(logged.recorded)
    meta.rereading = rereading._replace(position=after) if after > meta.start else None
    changed = (each for each in events.values() if each.is_message and rereading.takes(each.position))
    rewritten = {each.position: event_row(each) for each in changed}
    # A tombstone's row has more than its event tells, so only the records of other rows are replaced.
    for position, row in rows.items():
        recorded = events[position].recorded
        if position not in rewritten and row.recorded != (packed := recorded and recorded.packed()):
            rewritten[position] = row._replace(recorded=packed or None)
    return list(rewritten.values())


def _acted_on(logged: LoggedEvent) -> list[str]:
    if isinstance(logged.event, Feedback | Action):
        return [logged.event.intent]
    return [each.intent for each in logged.recorded.changes if each.is_verdict] if logged.recorded else []


def _owners_part(recorded: Recorded) -> Recorded:
    return Recorded(
        raised=tuple(each for each in recorded.raised if each.fallback),
        changes=tuple(each for each in recorded.changes if each.is_verdict),
        stale_before=recorded.stale_before,
    )


def _keep(
    store: Store, meta: SpaceMeta, intent_id: str, anchors: Sequence[str], events: dict[int, LoggedEvent]
) -> None:
    """Put a fallback record on the message that raised the intent, and that message among the `events`."""
    assert meta.rereading
    found = founder_of(intent_id, anchors)
    if found is None:
        found = founder_of(intent_id, [each for _, each in store.evidence(meta.name, [intent_id])[intent_id]])
    for row in store.events_named(meta.name, [event_node_id(found[0])]) if found else ():
        founder = events.get(row.position) or event_from(row)
        recorded = founder.recorded or Recorded()
        known = next((each for each in recorded.raised if each.id == intent_id), None)
        if not (founder.is_message and meta.rereading.takes(row.position)) or (
            known and meta.rereading.known
        ):
            continue
        kept = (known or _described(store, meta, intent_id, founder)).model_copy(update={"fallback": True})
        others = (each for each in recorded.raised if each is not known)
        founder.recorded = recorded.model_copy(update={"raised": (*others, kept)})
        events[row.position] = founder


def _described(store: Store, meta: SpaceMeta, intent_id: str, founder: LoggedEvent) -> Raised:
    """The intent as the old graph has it. After a `forget`, that graph may hold forgotten words."""
    name = meta.name
    for row in () if meta.purging else store.nodes(name, intent_id):
        trace = Trace(intent_in(row), in_graph=True)
        places = places_of(store, name, [each for _, each in store.evidence(name, [intent_id])[intent_id]])
        trace.evidence = sorted(places, key=places.__getitem__)
        if trace.intent.deadline:
            trace.deadline = next(iter(store.nodes(name, trace.intent.deadline)), None)
        if founder.id in places:
            return raised_in(store, name, trace, founder.id, places)
    return Raised(id=intent_id, due=Due(), reminder="remind" in founder.event.wording.casefold())
