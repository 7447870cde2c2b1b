"""Each clause beside the few matters that it may be about, described in numbers for the network.

Nothing here reads a status or a time that a tick can change.
"""

import math
from typing import NamedTuple

from nucleate.graph import tuning as general
from nucleate.graph.intents import tuning
from nucleate.graph.intents.candidates import Candidates, candidates_of, turns_ago
from nucleate.graph.intents.likeness import Likeness, likeness, wording_of
from nucleate.graph.intents.matters import Matters
from nucleate.graph.intents.utterance import DATE_WORDS, Utterance, utterance_of
from nucleate.graph.nodes.intent import StoredIntent
from nucleate.graph.nodes.matter import Matter
from nucleate.graph.step import Step
from nucleate.language.acts.reader import Acts, Clause
from nucleate.language.gists import Gist

STAND_INS = frozenset(
    ("it", "it's", "its", "them", "they", "they're", "theyre", "that", "those", "one", "ones")
)
REPEATS = frozenset(("again", "still", "another", "keeps", "back", "same"))
NO_ACTS = Acts._make([0.0] * len(Acts._fields))


class Pair(NamedTuple):
    clause: Clause
    matter: Matter
    likeness: Likeness
    features: list[float]


def pairs_of(step: Step) -> list[Pair]:
    return [pair for candidates in candidates_of(step) for pair in _pairs_for(step, candidates)]


def _pairs_for(step: Step, candidates: Candidates) -> list[Pair]:
    (clause, gist, matters), said, turns = candidates, utterance_of(step), turns_ago(step)
    of_clause, by_root = _clause_features(said, clause, gist), step.space.index(Matters).by_root
    restates = clause.acts.new >= tuning.TASK_CHANCE or said.asks_for_reminder(clause)
    likenesses = [likeness(said, gist, wording_of(each), by_root, restates=restates) for each in matters]
    best, second = [*sorted([each.overall for each in likenesses], reverse=True), 0.0][:2]
    pairs = []
    for matter, like in zip(matters, likenesses, strict=True):
        lead = like.overall - (second if like.overall == best else best)
        circumstances = _circumstances(step, said, matter, turns.get(matter.id))
        pairs.append(Pair(clause, matter, like, [*of_clause, *like.features, lead, *circumstances]))
    return pairs


def _clause_features(said: Utterance, clause: Clause, gist: Gist) -> list[float]:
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
