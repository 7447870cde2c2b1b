"""The few matters that each clause may be about.

The network is dear, so it sees only pairs with enough of an act and a tie between them.
"""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from nucleate.graph.intents import tuning
from nucleate.graph.intents.likeness import VERB_ROOTS
from nucleate.graph.intents.matters import Matters
from nucleate.graph.intents.utterance import turns_before, utterance_of
from nucleate.graph.nodes.intent import StoredIntent
from nucleate.graph.nodes.matter import Matter
from nucleate.graph.step import Step, once_a_step
from nucleate.language.acts.reader import Clause
from nucleate.language.gists import Gist, gist, telling
from nucleate.language.verbs import root_of


class Candidates(NamedTuple):
    clause: Clause
    gist: Gist
    matters: list[Matter]


@once_a_step
def turns_ago(step: Step) -> dict[str, int]:
    """For each matter that the last few turns spoke of, how many have come since."""
    by_event = step.space.index(Matters).by_event
    return {
        matter_id: distance
        for distance, logged in enumerate(turns_before(step))
        for matter_id in by_event.get(logged.id, ())
    }


def candidates_of(step: Step) -> Iterator[Candidates]:
    said, index = utterance_of(step), step.space.index(Matters)
    stirring = [clause for clause in said.clauses if 1 - clause.acts.none >= tuning.FAINT_CHANCE]
    if not stirring or not index.by_id:
        return
    beside = dict.fromkeys(turns_ago(step), 1.0)
    _tie(beside, index, said.roots[: 2 * tuning.AROUND_WORDS], tuning.BESIDE_SHARE)
    for clause in sorted(stirring, key=lambda each: each.acts.none)[: tuning.SEARCHED_CLAUSES]:
        chance, words = 1 - clause.acts.none, telling(clause.tokens)[: tuning.AROUND_WORDS]
        clear, ties = chance >= tuning.CLEAR_CHANCE, dict(beside)
        _tie(ties, index, map(root_of, words), 1 - tuning.BESIDE_SHARE)
        meant = gist(words) if clear and words else None
        for matter_id, cosine in index.nearest(meant.vector) if meant else ():
            ties[matter_id] = ties.get(matter_id, 0) + cosine
        # A trouble is seldom told of twice in the same words.
        least = tuning.LEAST_PROMISE / (chance + tuning.TROUBLE_PROMISE * clause.acts.trouble * clear)
        ranked = sorted([(-tie, matter_id) for matter_id, tie in ties.items() if tie >= least])
        if matters := [each for _, key in ranked if _is_in_reach(each := index.by_id[key], step, clear)]:
            yield Candidates(clause, meant or gist(words), matters[: tuning.CANDIDATES])


def _tie(ties: dict[str, float], index: Matters, roots: Iterable[str], share: float) -> None:
    """Add how much of each matter these words name. A word that many have ties less."""
    for root in filter(index.by_root.__contains__, roots):
        having = index.by_root[root].pairs
        worth = share / math.sqrt(len(having)) * (0.5 if root in VERB_ROOTS else 1)
        for _, matter_id in having[-tuning.LATEST_BY_WORD :]:
            own = root in index.own_roots[matter_id]
            ties[matter_id] = ties.get(matter_id, 0) + (worth if own else worth * tuning.BESIDE_SHARE)


def _is_in_reach(matter: Matter, step: Step, clear: bool) -> bool:
    if not isinstance(matter, StoredIntent):
        return clear and step.at - matter.fresh_at <= tuning.MATCHABLE_FOR
    return bool(matter.rule) or step.at - matter.fresh_at <= tuning.MATCHABLE_FOR
