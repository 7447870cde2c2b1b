"""How the concepts agree with labelled groups, beside one pass of nearest-centroid on plain vectors."""

from collections.abc import Hashable, Sequence

import numpy as np

from benchmarks.quality.cases import SPACE, Case, Table, mean, plain_vectors, remembered, text_in
from nucleate.graph.concepts.tuning import JOIN_COSINE
from nucleate.language.embedding.vectors import Vector


def score(cases: list[Case]) -> Table:
    rows: dict[str, list[dict[str, float]]] = {"Nucleate": [], "plain vectors": []}
    for case in cases:
        vectors = plain_vectors(list(map(text_in, case["events"])))
        for name, groups in (("Nucleate", _ours(case)), ("plain vectors", _one_pass(vectors))):
            rows[name].append(_figures(_numbered(case["labels"]), _numbered(groups), vectors))
    return {
        name: {column: mean([row[column] for row in own]) for column in own[0]} for name, own in rows.items()
    }


def _ours(case: Case) -> list[str]:
    """An event counts for the largest concept that has it, or else stands alone."""
    with remembered(case) as memory:
        largest_first = sorted(memory.concepts(SPACE, status="all"), key=lambda each: -len(each.evidence))
    homes: dict[str, str] = {}
    for concept in largest_first:
        for event_id in concept.evidence:
            homes.setdefault(event_id, concept.id)
    return [homes.get(event["id"], f"alone {event['id']}") for event in case["events"]]


def _one_pass(vectors: Vector) -> list[int]:
    sums, directions, groups, founded = np.zeros_like(vectors), np.zeros_like(vectors), [], 0
    for vector in vectors:
        cosines = np.append(directions[:founded] @ vector, JOIN_COSINE)
        groups.append(group := int(cosines.argmax()))
        founded = max(founded, group + 1)
        sums[group] += vector
        directions[group] = sums[group] / (np.linalg.norm(sums[group]) or 1)
    return groups


def _numbered(labels: Sequence[Hashable]) -> list[int]:
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(label, len(numbers)) for label in labels]


def _entropy(counts: Vector) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-shares @ np.log(shares))


def _figures(labels: list[int], groups: list[int], vectors: Vector) -> dict[str, float]:
    """Separation is 1 less the cosine between a group's centroid and the nearest other, on average."""
    table = np.zeros((max(groups) + 1, max(labels) + 1), np.float32)
    np.add.at(table, (groups, labels), 1)
    apart = _entropy(table.sum(axis=0)) + _entropy(table.sum(axis=1))
    sums = np.zeros((len(table), vectors.shape[1]), np.float32)
    np.add.at(sums, groups, vectors)
    centroids = sums[table.sum(axis=1) > 1]
    centroids /= np.maximum(np.linalg.norm(centroids, axis=1, keepdims=True), 1e-9)
    nearest = (centroids @ centroids.T - np.eye(len(centroids))).max(axis=1, initial=0)
    return {
        "NMI": 2 * (1 - _entropy(table.ravel()) / apart) if apart else 1.0,
        "purity": float(table.max(axis=1).sum()) / len(labels),
        "events a concept": len(labels) / len(table),
        "separation": 1 - mean(nearest.tolist()),
    }
