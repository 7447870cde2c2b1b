"""The stretches of a message that state a task."""

from itertools import pairwise
from typing import NamedTuple

from nucleate.graph.intents.deadlines import times_in
from nucleate.graph.intents.utterance import Utterance
from nucleate.language.acts.clauses import LINKS
from nucleate.language.acts.reader import Clause
from nucleate.language.gists import telling
from nucleate.language.verbs import VERBS, base_of
from nucleate.language.wordlists import FUNCTION_WORDS

CARRIED_ON_CHANCE = 0.15
DECLARING = frozenset(("planning", "gonna", "self", "todo"))
"""A clause with one of these is a candidate whatever the network says, since its form may settle it."""

SUBJECTS = frozenset(("i", "we", "also"))
MODALS = frozenset(("need", "have", "must", "should", "gotta", "will"))
STAND_INS = frozenset(("it", "them", "him", "her"))
BEFORE_A_TIME = frozenset(("at", "on", "by", "before", "for", "until", "till", "from", "within"))


class Statement(NamedTuple):
    clauses: list[Clause]
    chance: float
    reminder: bool


def statements_in(said: Utterance, least: float) -> list[Statement]:
    """Those that are at least this likely. Clauses that carry one another on make one statement."""
    opening, asks = min(least, CARRIED_ON_CHANCE), said.asks_for_reminder
    runs: list[list[Clause]] = []
    for clause in said.clauses:
        follows = runs and runs[-1][-1].number == clause.number - 1
        if follows and not asks(clause) and _carries_on(runs[-1], clause):
            runs[-1].append(clause)
        elif clause.acts.new >= opening or _plans(clause) or asks(clause):
            runs.append([clause])
    found = []
    for run in runs:
        reminder = any(map(asks, run))
        chance = 1.0 if reminder else max(clause.acts.new for clause in run)
        if chance >= least or any(map(_plans, run)):
            found.append(Statement(run, chance, reminder))
    return found


def _plans(clause: Clause) -> bool:
    return not DECLARING.isdisjoint(clause.tokens)


def _carries_on(run: list[Clause], clause: Clause) -> bool:
    """A clause with an order of its own is another task. One with no verb goes on with a list."""
    if not _names_a_task(run):
        return True
    opening = next((token for token in clause.tokens if token not in LINKS), "")
    if opening in VERBS or any(one in SUBJECTS and two in MODALS for one, two in pairwise(clause.tokens)):
        return clause.joins and not STAND_INS.isdisjoint(clause.tokens)
    plain = all(token in LINKS or not (token in FUNCTION_WORDS or base_of(token)) for token in clause.tokens)
    listed = plain and run[-1].tokens[-1] == "," and ("and" in clause.tokens or clause.tokens[-1] == ",")
    return listed or (clause.joins and clause.acts.new >= CARRIED_ON_CHANCE)


def _names_a_task(clauses: list[Clause]) -> bool:
    """ "Note to self:" and "Remind me tomorrow," do not."""
    words = telling([token for clause in clauses for token in clause.tokens])
    return any(
        word not in ("note", "self", "todo", "list", "reminder") and not word[0].isdigit() for word in words
    )


def text_of(said: Utterance, clauses: list[Clause], *, with_times: bool = True) -> str:
    start, stop = said.spans[clauses[0].number][0], said.spans[clauses[-1].number][1]
    pieces = []
    for when in [] if with_times else times_in(said, clauses):
        pieces.append(_without_preposition(said.text[start : when.span[0]]))
        start = when.span[1]
    return " ".join([*pieces, said.text[start:stop]])


def _without_preposition(text: str) -> str:
    words = text.split()
    while words and words[-1].lower() in BEFORE_A_TIME:
        words.pop()
    return " ".join(words)
