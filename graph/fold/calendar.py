"""Calendar entries become time nodes."""

from datetime import datetime

from nucleate.graph.entries import Entries
from nucleate.graph.fold.accumulate import cluster_of
from nucleate.graph.nodes.time import StoredTime
from nucleate.graph.rules import Stage, rule
from nucleate.graph.step import Step, once_a_step
from nucleate.graph.zones import instant, zone_or_offset
from nucleate.schemas import Calendar, EdgeType


@once_a_step
def version_before(step: Step) -> StoredTime | None:
    assert isinstance(step.event, Calendar)
    return step.space.index(Entries).by_uid.get(step.event.uid, {}).get(step.event.recurrence_id)


@once_a_step
def version_wins(step: Step) -> bool:
    """The highest sequence wins, and then the latest `at`."""
    assert isinstance(step.event, Calendar)
    known = version_before(step)
    return not (
        known and known.entry and (known.entry.sequence, known.revised_at) > (step.event.sequence, step.at)
    )


@rule(Stage.FOLLOW, Calendar)
def keep_entry(step: Step) -> None:
    """Keep one node an entry, showing the version that wins."""
    entry, known = step.event, version_before(step)
    assert isinstance(entry, Calendar)
    node_id = known.id if known else step.new_id(StoredTime)
    step.link(step.logged.node_id, EdgeType.REINFORCES if known else EdgeType.GROUNDS, node_id)
    if not version_wins(step):
        return
    cluster = cluster_of(step)
    node = StoredTime(
        id=node_id,
        kind="entry",
        title=entry.title,
        start=None,
        end=None,
        all_day=False,
        entry=entry.model_copy(update={"description": "", "meta": None}),
        event_id=step.logged.id,
        revised_at=step.at,
        cluster=cluster and cluster.id,
    )
    place(node, entry.zone or step.zone_name)
    step.save(node)
    if cluster:
        step.link(node_id, EdgeType.PART_OF, cluster.id)


def place(node: StoredTime, zone_name: str | None) -> None:
    """Read the entry's dates and floating times in a zone."""
    assert node.entry
    assert node.revised_at
    entry, zone = node.entry, zone_or_offset(zone_name, node.revised_at)
    start = (entry.due or entry.start) if entry.kind == "todo" else entry.start
    node.zone, node.all_day = zone_name, start is not None and not isinstance(start, datetime)
    node.start, node.end = (instant(each, zone) if each else None for each in (start, entry.end))
