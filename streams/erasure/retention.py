"""Which messages the retention limit takes, and which it spares for an intent that is open and dated."""

from collections.abc import Iterator
from datetime import datetime
from itertools import islice, pairwise
from operator import attrgetter

from nucleate.graph.core.ids import ARCHIVE_PREFIX, event_node_id
from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.space import Space
from nucleate.graph.core.speakers import is_owners
from nucleate.graph.curation.retention import cutoff, is_exempt
from nucleate.graph.intents.deadlines import NEIGHBOURS
from nucleate.graph.intents.lifecycle import VERDICT_REASONS
from nucleate.graph.intents.nodes import Nudges, StoredIntent
from nucleate.graph.intents.schedule import occurrences_from
from nucleate.graph.intents.tuning import EXPIRES_AFTER, OLD_AFTER, STALE_AFTER
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import EventRow
from nucleate.language import find_times
from nucleate.language.lexicon import PHRASES
from nucleate.schemas import Activity, Chat, Forget
from nucleate.streams.core.codec import event_from
from nucleate.streams.core.pages import log_of
from nucleate.streams.erasure.provenance import borrowed_words, events_before, turns_referred_to, words_in


def sweep(store: Store, space: Space, logged: LoggedEvent) -> list[EventRow]:
    """The messages to forget, in log order. It records the oldest that is left, which times the next sweep.

    During a refold the graph cannot say which intents are open, so the sweep waits for the next command.
    """
    meta, command = space.meta, logged.event
    assert isinstance(command, Forget)
    if meta.refolding or not meta.keep_days:
        return []
    until = cutoff(meta, logged.received.timestamp())
    until = min(until, command.until or until)
    intents = list(space.every(StoredIntent))
    needed_by = _needed(store, space, intents, list(filter(is_exempt, intents)))
    # After a long outage an intent expires as it sends its late nudge, which has yet to be delivered.
    nudged = {each.intent for each in space.single(Nudges).sent if logged.received - each.at < STALE_AFTER}
    just_expired = [each for each in intents if each.id in nudged and each.status == "expired"]
    needed_today = _needed(store, space, intents, just_expired)
    found = []
    meta.swept, meta.oldest, meta.exempt = meta.position, None, {}
    for row in log_of(store, meta):
        if row.forgotten or not isinstance(event_from(row).event, Chat | Activity):
            continue
        at = datetime.fromisoformat(row.at)
        seconds = at.timestamp()
        if row.event_id in needed_by:
            for intent_id in needed_by[row.event_id]:
                meta.exempt[intent_id] = min(seconds, meta.exempt.get(intent_id, seconds))
        elif at < until and row.event_id not in needed_today:
            found.append(row)
        else:
            seconds = max(seconds, until.timestamp())
            meta.oldest = seconds if meta.oldest is None else min(seconds, meta.oldest)
    return found


def _needed(
    store: Store, space: Space, intents: list[StoredIntent], exempt: list[StoredIntent]
) -> dict[str, set[str]]:
    """For each event that is spared, those of the `exempt` intents that need it."""
    if not exempt:
        return {}
    name = space.meta.name
    linked = store.evidence(name, [intent.id for intent in intents])
    evidence = {each.id: [event for _, event in linked[each.id]] or each.evidence for each in intents}
    raised_by: dict[str, list[StoredIntent]] = {}
    for intent in intents:
        for event_id in evidence[intent.id][:1]:
            raised_by.setdefault(event_id, []).append(intent)
    needed_by: dict[str, set[str]] = {}
    for intent in exempt:
        own = _of_routine(store, space, intent, evidence[intent.id]) if intent.rule else evidence[intent.id]
        needs = {*own, *_answers(store, name, intent), *_context(store, space, intent)}
        # A spared message may state a second task, which must not reopen for want of what closed it.
        others = [other for event_id in needs for other in raised_by.get(event_id, ()) if other.closed_by]
        needs.update(other.closed_by or "" for other in others)
        for event_id in needs:
            needed_by.setdefault(event_id, set()).add(intent.id)
    return needed_by


def _of_routine(store: Store, space: Space, routine: StoredIntent, evidence: list[str]) -> Iterator[str]:
    """The events that a routine needs. It may never close, so only reports that keep it open are spared."""
    rows = store.events_named(space.meta.name, list(map(event_node_id, evidence)))
    mentions = sorted(map(event_from, rows), key=attrgetter("at"))
    if not mentions:
        return
    yield from _ending_history(space, routine, mentions)
    kept = mentions[0]
    for each, following in pairwise(mentions):
        bridges = not routine.reminder and following.at - kept.at > EXPIRES_AFTER
        times = find_times(each.event.wording, each.at.astimezone(routine.tz))
        if each is mentions[0] or bridges or any(when.rule or when.start > each.at for when in times):
            kept = each
            yield each.id
    yield mentions[-1].id


def _ending_history(space: Space, routine: StoredIntent, mentions: list[LoggedEvent]) -> Iterator[str]:
    """The mentions that may be why a routine from old history did not expire when it was imported.

    They were recent when they arrived. None counts after the owner has spoken of the routine in the present.
    """
    old = {each.id for each in mentions if each.received - each.at > OLD_AFTER}
    if mentions[0].id not in old:
        return
    renewed = [each.received for each in mentions if each.id not in old and is_owners(each.event, space)]
    for each in mentions:
        if renewed and each.at > min(renewed):
            return
        # The first occurrence after a report may be the one that it finished early.
        unreported = next(islice(occurrences_from(routine, each.at), 1, None), each.received)
        if each.id not in old or unreported >= each.received:
            yield each.id


def _answers(store: Store, space: str, intent: StoredIntent) -> Iterator[str]:
    """The replies to the intent's nudges, such as "in an hour". Only its history names them."""
    for row in store.nodes(space, ARCHIVE_PREFIX + intent.id):
        if row.fields["why"] in VERDICT_REASONS.values():
            yield row.fields["cause"]


def _context(store: Store, space: Space, intent: StoredIntent) -> Iterator[str]:
    """The earlier messages that gave the intent its title, or the day that "by then" means."""
    name, title = space.meta.name, words_in(intent.title)
    sources = [edge.source for edge in store.edges_to(name, [intent.id]) if edge.type == "GROUNDS"]
    for row in store.events_named(name, [*sources, *map(event_node_id, intent.evidence[:2])]):
        source = event_from(row)
        if source.at != intent.crystallized_at:
            continue
        before = events_before(store, space.meta, row.position)
        yield from (
            turn.id for turn in turns_referred_to(source, before) if title & borrowed_words(source, turn)
        )
        if PHRASES["pointer"].search(source.event.wording):
            yield from (each.id for each in before[:NEIGHBOURS] if find_times(each.event.wording, each.at))
