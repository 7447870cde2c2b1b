"""A cluster becomes a concept."""

from nucleate.graph.fold.accumulate import cluster_of
from nucleate.graph.history import record
from nucleate.graph.rules import Stage, rule
from nucleate.graph.step import Step
from nucleate.graph.topic import TOPICAL
from nucleate.graph.upkeep.clusters import retitle


@rule(Stage.CRYSTALLIZE, *TOPICAL)
def crystallize(step: Step) -> None:
    """Turn a cluster into a concept the first time that its density reaches the threshold.

    Density is taken at the cluster's own latest event, so that history imported into a space that
    is further along condenses as it would have at the time.
    """
    cluster = cluster_of(step)
    if cluster is None or cluster.status != "forming":
        return
    density = cluster.density(cluster.mass.as_of)
    if density >= cluster.threshold:
        cluster.status, cluster.crystallized_at = "active", step.at
        cluster.why = f"{cluster.size} related events since {cluster.first_at:%Y-%m-%d} grew dense enough."
        retitle(step, cluster)
        step.save(cluster)
        record(step, cluster.id, "accumulation", "crystallized", cluster.why)
        measured = {"density": round(density, 4), "threshold": cluster.threshold}
        step.announce("concept.crystallized", cluster, cluster.why, **measured)
