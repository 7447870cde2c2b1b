"""A concept cools and falls dormant as its density decays. A mention or a recall revives it."""

from typing import Literal

from nucleate.graph.concepts import tuning
from nucleate.graph.concepts.cluster import Cluster
from nucleate.graph.concepts.clustering import LiveClusters, allocate_slot, cluster_of
from nucleate.graph.core.derived import merge_target_of_type
from nucleate.graph.core.history import record
from nucleate.graph.core.indexes import sorted_index
from nucleate.graph.core.node import StoredNode
from nucleate.graph.core.step import Step
from nucleate.schemas import Recalled, limits

NO_SITTING = 0
CONCEPTS_BY_FADE_TIME = sorted_index(
    Cluster, lambda cluster: cluster.fades_at if cluster.status == "active" and not cluster.faded else None
)


class Recalls(StoredNode):
    """The ids that were recalled most recently, each with its time, latest last."""

    prefix = "recalls-"
    type: Literal["recalls"] = "recalls"
    latest: tuple[tuple[str, float], ...] = ()


def fade(step: Step) -> None:
    """Announce the concepts that have fallen dormant. Readers compute the status, so this needs no alarm."""
    for cluster in step.space.index(CONCEPTS_BY_FADE_TIME).up_to(step.now.timestamp()):
        cluster.faded = True
        step.save(cluster)
        why = f"Nothing has been said of it since {cluster.last_at:%Y-%m-%d}."
        record(step, cluster.id, "decay", "faded", why)
        step.announce("concept.faded", cluster, why)


def revive_mentioned(step: Step) -> None:
    """Revive a dormant concept that the event has joined."""
    if (cluster := cluster_of(step)) and cluster.faded:
        _revive(step, cluster, "It has come up again.")


def revive_recalled(step: Step[Recalled]) -> None:
    """Add weight to the recalled concepts, and to those that cite a recalled event as evidence."""
    ids, space = dict.fromkeys(step.event.ids), step.space
    when = (step.at if step.event.at else step.now).timestamp()
    named = [merge_target_of_type(space, Cluster, each) for each in ids]
    citing = [each for each in space.index(LiveClusters).by_slot.values() if ids.keys() & each.evidence]
    for _, cluster in sorted({each.id: each for each in (*named, *citing) if each}.items()):
        if cluster.status == "active":
            cluster.mass = cluster.mass.plus(tuning.RECALL_WEIGHT, when, NO_SITTING)
            cluster.slot = allocate_slot(step) if cluster.slot is None else cluster.slot
            step.save(cluster)
            _revive(step, cluster, "It was recalled.")
    recalls = space.single(Recalls)
    earlier = [each for each in recalls.latest if each[0] not in ids]
    recalls.latest = (*earlier, *((each, when) for each in ids))[-limits.RECALLED_IDS :]
    step.save(recalls)


def _revive(step: Step, cluster: Cluster, why: str) -> None:
    if cluster.faded and cluster.fades_at > step.now.timestamp():
        cluster.faded = False
        step.save(cluster)
        record(step, cluster.id, "decay", "revived", why)
        step.announce("concept.revived", cluster, why)
