"""The stretches of a message that state a task."""

from typing import NamedTuple

from nucleate.graph.intents.deadlines import times_in
from nucleate.graph.intents.utterance import Utterance
from nucleate.language.acts.reader import Clause

CARRIED_ON_CHANCE = 0.15


class Statement(NamedTuple):
    clauses: list[Clause]
    chance: float
    reminder: bool


def statements_in(said: Utterance, least: float) -> list[Statement]:
    """Those that are at least this likely. Clauses that carry one another on make one statement."""
    asks = [said.asks_for_reminder(clause) for clause in said.clauses]
    runs: list[list[Clause]] = []
    for clause in said.clauses:
        last = runs[-1][-1] if runs and runs[-1][-1].number == clause.number - 1 else None
        if last and (clause.joins or not _names_a_task(said, runs[-1])) and not asks[clause.number]:
            if clause.acts.new >= CARRIED_ON_CHANCE or asks[last.number]:
                runs[-1].append(clause)
        elif clause.acts.new >= min(least, CARRIED_ON_CHANCE) or asks[clause.number]:
            runs.append([clause])
    found = []
    for run in runs:
        reminder = any(asks[clause.number] for clause in run)
        chance = 1.0 if reminder else max(clause.acts.new for clause in run)
        if chance >= least:
            found.append(Statement(run, chance, reminder))
    return found


def _names_a_task(said: Utterance, clauses: list[Clause]) -> bool:
    """ "Note to self:" and "Remind me tomorrow," do not."""
    words = said.telling([token for clause in clauses for token in clause.tokens])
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
    while words and words[-1].lower() in (
        "at",
        "on",
        "by",
        "before",
        "for",
        "until",
        "till",
        "from",
        "within",
    ):
        words.pop()
    return " ".join(words)
