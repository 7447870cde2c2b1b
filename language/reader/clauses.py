"""From the encoder's tags on each word to clauses, with their acts and spans."""

from itertools import groupby
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from nucleate.language.reader.networks import ACTS, COLUMNS, Tags
from nucleate.language.reader.reading import CERTAIN, TASK_ACTS, Span, SpanKind, TaggedClause

LIKELY = 0.5
LEAST_TASK = 0.05
"""A clause that is less likely than this to state a task keeps no spans."""

LEAST_INSIDE = 0.25
"""A word this likely to be in a task or a time is taken in, if it adjoins one that is `LIKELY`."""

LEAST_CLARITY = 0.6
"""Below this, the words of a task would make no sensible title. Only a reminder keeps them."""

GROWN: tuple[SpanKind, ...] = ("task", "time")
TASK_COLUMNS = [COLUMNS[act] for act in TASK_ACTS]


def clause_starts(tags: Tags) -> list[int]:
    """Where each further clause starts.

    "And" or "so" could go with either clause, so the doubt between two neighbouring words is added up.
    """
    scores = [0.0, *tags[1:, COLUMNS["start"]].tolist(), 0.0]
    return [
        at
        for at, (before, score, after) in enumerate(zip(scores, scores[1:], scores[2:], strict=False), 1)
        if (before < score >= after and score + max(before, after) >= LIKELY)
        or min(score, max(before, after)) >= LIKELY
    ]


def are_one_task(first: Tags, second: Tags) -> bool:
    """Whether two neighbouring clauses are halves of one task, as "remind me at 5" and "to call Jo" are.

    Both state a task, yet one names nothing to do. An alarm needs no name, and two times are two tasks.
    """
    halves = first, second
    if any(each[:, TASK_COLUMNS].sum(axis=1).mean() < LIKELY for each in halves):
        return False
    alarms, named, timed = (
        [reduce(each[:, COLUMNS[name]]) >= LIKELY for each in halves]
        for name, reduce in (("alarm", np.mean), ("task", np.max), ("time", np.max))
    )
    return not all(named) and alarms[0] == alarms[1] and not (all(timed) and (alarms[0] or not any(named)))


def clause_of(words: list[Span], tags: Tags) -> TaggedClause:
    percents = np.rint(CERTAIN * tags[:, : len(ACTS)].mean(axis=0)).astype(int).tolist()
    acts = {act: percent for act, percent in zip(ACTS, percents, strict=True) if percent}
    spans = {}
    if sum(acts.get(act, 0) for act in TASK_ACTS) >= CERTAIN * LEAST_TASK:
        for kind in get_args(SpanKind):
            if runs := _runs(words, _probabilities(tags, kind), LEAST_INSIDE if kind in GROWN else LIKELY):
                spans[kind] = runs
    if "task" in spans and acts.get("remind", 0) < CERTAIN * LIKELY and not _is_clear(tags):
        del spans["task"]
    return TaggedClause(Span(words[0].start, words[-1].stop), acts, spans)


def _is_clear(tags: Tags) -> bool:
    """Whether the task's words stand out. The measure is their expected overlap with the true ones."""
    probabilities = _probabilities(tags, "task")
    chosen = probabilities[probabilities >= LIKELY]
    return bool(2 * chosen.sum() >= LEAST_CLARITY * (probabilities.sum() + len(chosen)))


def _probabilities(tags: Tags, kind: SpanKind) -> NDArray[np.float32]:
    """A word belongs to the task, its time or its negation, and never to two of them."""
    own = tags[:, COLUMNS[kind]]
    if kind not in (rivals := ("task", "time", "not")):
        return own
    return np.where(own >= tags[:, [COLUMNS[each] for each in rivals]].max(axis=1), own, 0)


def _runs(words: list[Span], probabilities: NDArray[np.float32], least: float) -> tuple[Span, ...]:
    values = probabilities.tolist()
    runs = (list(run) for inside, run in groupby(range(len(words)), lambda at: values[at] >= least) if inside)
    sure = (run for run in runs if max(values[at] for at in run) >= LIKELY)
    return tuple(Span(words[run[0]].start, words[run[-1]].stop) for run in sure)
