"""Calendar entries become time nodes."""

from datetime import datetime
from zoneinfo import ZoneInfo

from nucleate.graph.entries import Entries, instant, key_of
from nucleate.graph.fold.accumulate import cluster_of
from nucleate.graph.nodes.time import StoredTime
from nucleate.graph.rules import Stage, rule
from nucleate.graph.step import Step
from nucleate.schemas import Calendar, EdgeType


@rule(Stage.NOTICE, Calendar)
def keep_entry(step: Step) -> None:
    """Keep one node an entry, showing the version with the highest sequence, then the latest `at`."""
    entry = step.event
    assert isinstance(entry, Calendar)
    known = step.space.index(Entries).by_key.get(key_of(entry))
    node_id = known.id if known else step.new_id(StoredTime)
    step.link(step.logged.node_id, EdgeType.REINFORCES if known else EdgeType.GROUNDS, node_id)
    if known and known.entry and (known.entry.sequence, known.revised_at) > (entry.sequence, step.at):
        return
    zone = ZoneInfo(entry.zone) if entry.zone else step.zone
    start = entry.start or entry.due
    step.save(
        StoredTime(
            id=node_id,
            kind="entry",
            title=entry.title,
            start=instant(start, zone),
            end=instant(entry.end, zone),
            all_day=start is not None and not isinstance(start, datetime),
            entry=entry.model_copy(update={"description": "", "meta": None}),
            revised_at=step.at,
        )
    )
    if cluster := cluster_of(step):
        step.link(node_id, EdgeType.PART_OF, cluster.id)
