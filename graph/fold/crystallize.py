"""A cluster becomes a concept."""

from nucleate.graph import tuning
from nucleate.graph.fold.accumulate import cluster_of
from nucleate.graph.rules import Stage, rule
from nucleate.graph.step import Step
from nucleate.schemas import Activity, Calendar, Chat


@rule(Stage.CRYSTALLIZE, Chat, Calendar, Activity)
def crystallize(step: Step) -> None:
    """Turn a cluster into a concept the first time that its density reaches the threshold.

    Density is taken at the cluster's own latest event, so that history imported into a space that
    is further along condenses as it would have at the time.
    """
    cluster = cluster_of(step)
    if cluster is None or cluster.status != "forming":
        return
    density = cluster.density(cluster.mass.as_of)
    if density >= tuning.CONCEPT_THRESHOLD:
        cluster.status, cluster.crystallized_at = "active", step.at
        cluster.why = f"{cluster.size} related events since {cluster.first_at:%Y-%m-%d} grew dense enough."
        step.save(cluster)
        measured = {"density": round(density, 4), "threshold": tuning.CONCEPT_THRESHOLD}
        step.announce("concept.crystallized", cluster, cluster.why, **measured)
