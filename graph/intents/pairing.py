"""Each clause beside the few matters that it may be about, described in numbers for the network.

Nothing here reads a status or a time that a tick can change.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from nucleate.graph import tuning as general
from nucleate.graph.intents import tuning
from nucleate.graph.intents.matters import Matters, gist_of
from nucleate.graph.intents.utterance import DATE_WORDS, Utterance, turns_before, utterance_of
from nucleate.graph.nodes.intent import StoredIntent
from nucleate.graph.nodes.matter import Matter
from nucleate.graph.step import Step
from nucleate.language import gists
from nucleate.language.acts.reader import Clause
from nucleate.language.gists import Gist, telling
from nucleate.language.verbs import VERBS, root_of
from nucleate.language.wordlists import word_list

STAND_INS = frozenset(
    ("it", "it's", "its", "them", "they", "they're", "theyre", "that", "those", "one", "ones")
)
VERB_ROOTS = frozenset(map(root_of, VERBS))
HANDIWORK = frozenset(map(root_of, word_list("handiwork")))
REPEATS = frozenset(("again", "still", "another", "keeps", "back", "same"))


class Pair(NamedTuple):
    clause: Clause
    matter: Matter
    same_words: bool
    other_object: bool
    """The clause states a task, and it is plainly another."""

    overlap: float
    """The lesser of the shares that each has of the other's words."""

    features: list[float]


def pairs_of(step: Step) -> list[Pair]:
    said, index = utterance_of(step), step.space.index(Matters)
    stirring = [clause for clause in said.clauses if 1 - clause.acts.none >= tuning.FAINT_CHANCE]
    if not stirring or not index.by_id:
        return []
    turns = {
        matter_id: distance
        for distance, logged in reversed(list(enumerate(turns_before(step))))
        for matter_id in index.by_event.get(logged.id, ())
    }
    ties = _ties(index, said.words[: 2 * tuning.AROUND_WORDS], tuning.BESIDE_SHARE, dict.fromkeys(turns, 1.0))
    pairs = []
    for clause in sorted(stirring, key=lambda each: each.acts.none)[: tuning.SEARCHED_CLAUSES]:
        words = telling(clause.tokens)[: tuning.AROUND_WORDS]
        if matters := _candidates(step, clause, words, ties):
            pairs += _pairs_for(step, said, clause, gists.kept_gist(words), matters, turns)
    return pairs


def _ties(index: Matters, words: Sequence[str], share: float, before: dict[str, float]) -> dict[str, float]:
    """How much of each matter these words name. A word that many have ties less."""
    ties = dict(before)
    for root in map(root_of, words):
        if (having := index.by_root.get(root)) and having.pairs:
            worth = share / math.sqrt(len(having.pairs)) * (0.5 if root in VERB_ROOTS else 1)
            for _, matter_id in having.pairs[-tuning.LATEST_BY_WORD :]:
                own = root in index.own_roots[matter_id]
                ties[matter_id] = ties.get(matter_id, 0) + worth * (1 if own else tuning.BESIDE_SHARE)
    return ties


def _candidates(step: Step, clause: Clause, words: tuple[str, ...], beside: dict[str, float]) -> list[Matter]:
    """The network is dear, so it sees only pairs with enough of an act and a tie between them."""
    index, chance = step.space.index(Matters), 1 - clause.acts.none
    ties, clear = _ties(index, words, 1 - tuning.BESIDE_SHARE, beside), chance >= tuning.CLEAR_CHANCE
    if clear and words:
        for matter_id, cosine in index.nearest(gists.kept_gist(words).vector):
            ties[matter_id] = ties.get(matter_id, 0) + cosine
    # A trouble is seldom told of twice in the same words.
    least = tuning.LEAST_PROMISE / (chance + tuning.TROUBLE_PROMISE * clause.acts.trouble * clear)
    ranked = (
        index.by_id[each] for _, each in sorted((-tie, each) for each, tie in ties.items() if tie >= least)
    )
    return [each for each in ranked if _is_in_reach(each, step, clear)][: tuning.CANDIDATES]


def _pairs_for(
    step: Step, said: Utterance, clause: Clause, gist: Gist, matters: list[Matter], turns: dict[str, int]
) -> list[Pair]:
    of_clause = _clause_features(said, clause, gist)
    restates = clause.acts.new >= tuning.TASK_CHANCE or said.asks_for_reminder(clause)
    likenesses = [_likeness(step, said, gist, matter, restates=restates) for matter in matters]
    best, second = [*sorted((each.overall for each in likenesses), reverse=True), 0.0][:2]
    return [
        Pair(
            clause,
            matter,
            like.same_words,
            like.other_object,
            like.overlap,
            [
                *of_clause,
                *like.features,
                like.overall - (second if like.overall == best else best),
                *_circumstances(step, said, matter, turns.get(matter.id)),
            ],
        )
        for matter, like in zip(matters, likenesses, strict=True)
    ]


def _is_in_reach(matter: Matter, step: Step, clear: bool) -> bool:
    if not isinstance(matter, StoredIntent):
        return clear and step.at - matter.fresh_at <= tuning.MATCHABLE_FOR
    return bool(matter.rule) or step.at - matter.fresh_at <= tuning.MATCHABLE_FOR


def _clause_features(said: Utterance, clause: Clause, gist: Gist) -> list[float]:
    others = [
        each.acts
        for each in said.clauses[max(0, clause.number - 2) : clause.number + 3]
        if each is not clause
    ]
    return [
        *map(math.sqrt, clause.acts),
        *(max(column) for column in list(zip(*others, strict=True))[1:] or [(0.0,)] * (len(clause.acts) - 1)),
        said.role == "other",
        said.role == "assistant",
        not STAND_INS.isdisjoint(clause.tokens),
        not REPEATS.isdisjoint(clause.tokens),
        "?" in clause.tokens[-1],
        clause.number == 0,
        not DATE_WORDS.isdisjoint(clause.tokens),
        any(not DATE_WORDS.isdisjoint(each.tokens) for each in said.clauses[: tuning.SEARCHED_CLAUSES]),
        min(sum(gist.weights.values()), 5) / 3,
        min(len(said.words), 20) / 10,
    ]


class Likeness(NamedTuple):
    overall: float
    same_words: bool
    other_object: bool
    overlap: float
    features: list[float]


def _likeness(step: Step, said: Utterance, gist: Gist, matter: Matter, *, restates: bool) -> Likeness:
    theirs, ours, by_root = gist_of(matter), gist.weights, step.space.index(Matters).by_root
    own = {root: theirs.weights.get(root, 0.0) for root in map(root_of, matter.words)}
    both = [root for root in own if root in ours]
    things = sum([own[root] for root in both if root not in VERB_ROOTS])
    common = [root for root in ours if root in theirs.weights]
    around = sum([ours[root] for root in common if root not in own])
    beside = [root for root in said.roots if root in theirs.weights and root not in ours]
    beside_own = sum([own.get(root, 0.0) for root in beside])
    shared = sum([own[root] for root in both])
    of_theirs, of_ours = shared / (sum(own.values()) or 1), shared / (sum(ours.values()) or 1)
    matches = gist.likeness(theirs)
    whole = said.gist.cosine(theirs)
    near_own, near_around = matches[: len(matter.words)], matches[len(matter.words) :]
    near = [*sorted(near_own, reverse=True), 0.0, 0.0]
    meaning = gist.cosine(theirs)
    rarity = max([1 / len(by_root[root].pairs) for root in common if root in by_root], default=0)
    features = [
        min(things, 2),
        min(shared - things, 1),
        min(around, 2),
        min(beside_own, 2),
        min(len(beside), 3) / 2,
        of_theirs,
        of_ours,
        rarity,
        2 * near[0],
        2 * near[1],
        2 * max(near_around, default=0.0),
        3 * meaning,
        3 * whole,
    ]
    overall = things + (around + beside_own) / 2 + near[0] + 2 * meaning
    overlap = min(of_theirs, max(of_ours, (shared + around) / (sum(ours.values()) or 1)))
    if not restates:
        return Likeness(overall, False, False, overlap, features)
    same = min(of_theirs, of_ours) >= tuning.SAME_WORDS_SHARE and _numbers(own) == _numbers(ours)
    return Likeness(overall, same, _is_other_task(own, ours, bool(things)), overlap, features)


def _is_other_task(theirs: dict[str, float], ours: dict[str, float], share_a_thing: bool) -> bool:
    """Each names a thing or a number that the other does not; or "oil the gate" meets "paint the gate"."""
    only_theirs, only_ours = theirs.keys() - ours, ours.keys() - theirs
    if only_theirs - VERB_ROOTS and only_ours - VERB_ROOTS:
        return not share_a_thing or bool(_numbers(theirs) and _numbers(ours) - _numbers(theirs))
    return len(only_theirs) == len(only_ours) == 1 and (only_theirs | only_ours) <= HANDIWORK


def _numbers(roots: dict[str, float]) -> set[str]:
    return set(filter(str.isdigit, roots))


def _circumstances(step: Step, said: Utterance, matter: Matter, turn: int | None) -> list[float]:
    intent = matter if isinstance(matter, StoredIntent) else None
    silence = abs(step.seconds - matter.last_at.timestamp())
    asker = intent and intent.asked_by
    due = intent.due if intent and not intent.rule else None
    days_left = (due.timestamp() - step.seconds) / general.DAY if due else math.inf
    return [
        turn == 0,
        turn == 1,
        turn is not None,
        silence <= general.SITTING_SILENCE,
        math.log1p(silence / general.DAY) / 2,
        intent is None,
        intent is None or intent.kind == "emergent",
        min(len(matter.evidence), 4) / 2,
        matter.awaits_answer,
        matter.awaits_answer and turn is not None and said.role == "user",
        matter.last_speaker == said.speaker,
        bool(asker),
        bool(asker) and asker == said.speaker,
        bool(asker and asker.partition(" ")[0].lower() in said.text.lower()),
        bool(intent and intent.begun),
        due is not None,
        -1 <= days_left <= 2,
        days_left < -3,
    ]
