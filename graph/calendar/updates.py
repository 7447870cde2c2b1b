"""The rules for calendar events: store the entry, and notice when it clashes with another."""

from datetime import timedelta
from itertools import islice

from nucleate.graph.calendar.entries import (
    Entries,
    StoredTime,
    save_entry,
    takes_time,
    version_before,
    version_wins,
)
from nucleate.graph.concepts.clustering import cluster_of
from nucleate.graph.core.step import Step
from nucleate.language.wording.lines import one_line
from nucleate.schemas import Calendar, EdgeType

CHECKED_OCCURRENCES = 10
SCHEDULE_FIELDS = ("start", "end", "zone", "rrule", "rdates", "exdates", "status", "this_and_future")
ZONES_APART = timedelta(days=2)
"""An override is read in its series' zone, so it can start up to this much later than its node says."""


def store_entry(step: Step[Calendar]) -> None:
    """Keep one node for each entry, which shows the winning version."""
    entry, known = step.event, version_before(step)
    node_id = known.id if known else step.new_id(StoredTime)
    step.link(step.logged.node_id, EdgeType.REINFORCES if known else EdgeType.GROUNDS, node_id)
    if not version_wins(step):
        return
    cluster = cluster_of(step)
    kept = entry.model_copy(update={"description": "", "meta": None})
    save_entry(step, node_id, kept, step.at, event_id=step.logged.id, cluster=cluster.id if cluster else None)
    if cluster:
        step.link(node_id, EdgeType.PART_OF, cluster.id)


def notice_clash(step: Step[Calendar]) -> None:
    """Announce the first clash among the next few occurrences of an entry that is new or has moved."""
    entry, known = step.event, version_before(step)
    unmoved = known and all(getattr(known.entry, name) == getattr(entry, name) for name in SCHEDULE_FIELDS)
    if unmoved or not version_wins(step):
        return
    entries = step.space.index(Entries)
    node = entries.by_uid[entry.uid][entry.recurrence_id]
    since = max(step.now, node.start or step.now)
    until = since + ZONES_APART if entry.recurrence_id and not entry.this_and_future else None
    for ours in islice(entries.of_entry(entry.uid, since, until), CHECKED_OCCURRENCES):
        if entries.node_of(ours) is node and takes_time(ours) and (other := entries.first_clash(ours)):
            at = max(ours.start, other.start).astimezone(step.zone)
            titles = one_line(entry.title), one_line(other.entry.title)
            why = f'"{titles[0]}" clashes with "{titles[1]}" on {at:%Y-%m-%d at %H:%M}.'
            step.announce(
                "calendar.clash", node, why, evidence=[entries.node_of(other).event_id, step.logged.id]
            )
            return
