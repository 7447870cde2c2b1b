"""Each clause beside the few open items that it may be about, described in numbers for the network."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from nucleate.graph.core.clock import DAY
from nucleate.graph.core.sittings import SITTING_SILENCE
from nucleate.graph.core.step import Step, cached_per_step
from nucleate.graph.intents import tuning
from nucleate.graph.intents.intent import OpenItem, StoredIntent
from nucleate.graph.intents.open_items import VERB_ROOTS, OpenItems, Similarity, item_words, similarity
from nucleate.graph.intents.utterance import DATE_WORDS, Utterance, turns_before, utterance_of
from nucleate.language.embedding.word_bags import BagEmbedding, bag_embedding, content_words
from nucleate.language.lexicon import root_of
from nucleate.language.reader.acts import Acts, Clause

STAND_INS = frozenset(
    ("it", "it's", "its", "them", "they", "they're", "theyre", "that", "those", "one", "ones")
)
REPEATS = frozenset(("again", "still", "another", "keeps", "back", "same"))
NO_ACTS = Acts._make([0.0] * len(Acts._fields))


class Candidates(NamedTuple):
    clause: Clause
    bag_embedding: BagEmbedding
    matters: list[OpenItem]


@cached_per_step
def turns_ago(step: Step) -> dict[str, int]:
    """For each matter that the last few turns spoke of, how many have come since."""
    by_event = step.space.index(OpenItems).by_event
    return {
        matter_id: distance
        for distance, logged in enumerate(turns_before(step))
        for matter_id in by_event.get(logged.id, ())
    }


def candidates_of(step: Step) -> Iterator[Candidates]:
    said, index = utterance_of(step), step.space.index(OpenItems)
    stirring = [clause for clause in said.clauses if 1 - clause.acts.none >= tuning.FAINT_CHANCE]
    if not stirring or not index.by_id:
        return
    beside = dict.fromkeys(turns_ago(step), 1.0)
    _tie(beside, index, said.roots[: 2 * tuning.AROUND_WORDS], tuning.BESIDE_SHARE)
    for clause in sorted(stirring, key=lambda each: each.acts.none)[: tuning.SEARCHED_CLAUSES]:
        chance, words = 1 - clause.acts.none, content_words(clause.tokens)[: tuning.AROUND_WORDS]
        clear, ties = chance >= tuning.CLEAR_CHANCE, dict(beside)
        _tie(ties, index, map(root_of, words), 1 - tuning.BESIDE_SHARE)
        meant = bag_embedding(words) if clear and words else None
        for matter_id, cosine in index.nearest(meant.vector) if meant else ():
            ties[matter_id] = ties.get(matter_id, 0) + cosine
        # A trouble is seldom told of twice in the same words.
        least = tuning.LEAST_PROMISE / (chance + tuning.TROUBLE_PROMISE * clause.acts.trouble * clear)
        ranked = sorted([(-tie, matter_id) for matter_id, tie in ties.items() if tie >= least])
        if matters := [each for _, key in ranked if _is_in_reach(each := index.by_id[key], step, clear)]:
            yield Candidates(clause, meant or bag_embedding(words), matters[: tuning.CANDIDATES])


def _tie(ties: dict[str, float], index: OpenItems, roots: Iterable[str], share: float) -> None:
    """Add how much of each matter these words name. A word that many have ties less."""
    for root in filter(index.by_root.__contains__, roots):
        having = index.by_root[root].pairs
        worth = share / math.sqrt(len(having)) * (0.5 if root in VERB_ROOTS else 1)
        for _, matter_id in having[-tuning.LATEST_BY_WORD :]:
            own = root in index.own_roots[matter_id]
            ties[matter_id] = ties.get(matter_id, 0) + (worth if own else worth * tuning.BESIDE_SHARE)


def _is_in_reach(matter: OpenItem, step: Step, clear: bool) -> bool:
    if not isinstance(matter, StoredIntent):
        return clear and step.at - matter.fresh_at <= tuning.MATCHABLE_FOR
    return bool(matter.rule) or step.at - matter.fresh_at <= tuning.MATCHABLE_FOR


class Pair(NamedTuple):
    clause: Clause
    matter: OpenItem
    similarity: Similarity
    features: list[float]


def pairs_of(step: Step) -> list[Pair]:
    return [pair for candidates in candidates_of(step) for pair in _pairs_for(step, candidates)]


def _pairs_for(step: Step, candidates: Candidates) -> list[Pair]:
    (clause, gist, matters), said, turns = candidates, utterance_of(step), turns_ago(step)
    of_clause, by_root = _clause_features(said, clause, gist), step.space.index(OpenItems).by_root
    restates = clause.acts.new >= tuning.TASK_CHANCE or said.asks_for_reminder(clause)
    likenesses = [similarity(said, gist, item_words(each), by_root, restates=restates) for each in matters]
    best, second = [*sorted([each.overall for each in likenesses], reverse=True), 0.0][:2]
    pairs = []
    for matter, like in zip(matters, likenesses, strict=True):
        lead = like.overall - (second if like.overall == best else best)
        circumstances = _circumstances(step, said, matter, turns.get(matter.id))
        pairs.append(Pair(clause, matter, like, [*of_clause, *like.features, lead, *circumstances]))
    return pairs


def _clause_features(said: Utterance, clause: Clause, gist: BagEmbedding) -> list[float]:
    nearby = said.clauses[max(0, clause.number - 2) : clause.number + 3]
    others = [each.acts for each in nearby if each is not clause]
    _, *of_others = map(max, zip(NO_ACTS, *others, strict=True))
    return [
        *map(math.sqrt, clause.acts),
        *of_others,
        said.role == "other",
        said.role == "assistant",
        not STAND_INS.isdisjoint(clause.tokens),
        not REPEATS.isdisjoint(clause.tokens),
        "?" in clause.tokens[-1],
        clause.number == 0,
        not DATE_WORDS.isdisjoint(clause.tokens),
        any(not DATE_WORDS.isdisjoint(each.tokens) for each in said.clauses[: tuning.SEARCHED_CLAUSES]),
        min(math.fsum(gist.weights.values()), 5) / 3,
        min(len(said.words), 20) / 10,
    ]


def _circumstances(step: Step, said: Utterance, matter: OpenItem, turn: int | None) -> list[float]:
    intent = matter if isinstance(matter, StoredIntent) else None
    silence = abs(step.timestamp - matter.last_at.timestamp())
    asker = intent and intent.asked_by
    due = intent.due if intent and not intent.rule else None
    days_left = (due.timestamp() - step.timestamp) / DAY if due else math.inf
    return [
        turn == 0,
        turn == 1,
        turn is not None,
        silence <= SITTING_SILENCE,
        math.log1p(silence / DAY) / 2,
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
