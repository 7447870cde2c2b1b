"""How likely a stretch of a message is to be a task for the owner's list, by the third network.

The act network hears each clause nearly alone. This one sees the whole statement, and where it stands.
"""

import math
from functools import cache

import numpy as np

from nucleate.graph.intents.form import by_form
from nucleate.graph.intents.matters import Matters
from nucleate.graph.intents.statements import Statement, text_of
from nucleate.graph.intents.utterance import DATE_WORDS, Utterance, turns_before
from nucleate.graph.step import Step
from nucleate.language.gists import telling, weight_of
from nucleate.language.network import Dense, chances_from, on_grid, stored_weights
from nucleate.language.phrases import PHRASES
from nucleate.language.verbs import VERBS

FIRST_PERSON = frozenset(("i", "i'll", "ill", "i'm", "im", "i've", "ive", "me", "we", "we'll", "my"))
SECOND_PERSON = frozenset(("you", "u", "your", "ur", "you'll", "you're", "please", "pls"))
CERTAIN = 0.97
"""A clause that the act network is this sure of is not weighed again, unless it has rivals."""


@cache
def trained_network() -> Dense:
    return Dense(stored_weights("tasks"))


def weighed(step: Step, said: Utterance, statements: list[Statement]) -> list[Statement]:
    if not statements:
        return []
    doubtful = [
        each for each in statements if not each.reminder and (each.chance < CERTAIN or len(statements) > 1)
    ]
    if not doubtful:
        return [by_form(said, each) for each in statements]
    inputs = on_grid(np.array([features(step, said, each, statements) for each in doubtful], np.float64))
    chances = iter(chances_from(trained_network().scores(inputs))[:, 1].tolist())
    return [
        by_form(said, each._replace(chance=next(chances)) if each in doubtful else each)
        for each in statements
    ]


def features(step: Step, said: Utterance, statement: Statement, all_of_them: list[Statement]) -> list[float]:
    tokens = [token for clause in statement.clauses for token in clause.tokens]
    best, first = max(statement.clauses, key=lambda each: each.acts.new), statement.clauses[0].number
    rivals = [each for each in all_of_them if each is not statement]
    lead_in = PHRASES["lead_in"].search(text := text_of(said, statement.clauses))
    verb_follows = lead_in is not None and text[lead_in.end() :].partition(" ")[0].lower() in VERBS
    turns = turns_before(step)[:1]
    own, first_person = said.role == "user", not FIRST_PERSON.isdisjoint(tokens)
    return [
        math.log((statement.chance + 0.01) / (1.01 - statement.chance)) / 2,
        *map(math.sqrt, best.acts),
        *(max(column) for column in list(zip(*(each.acts for each in said.clauses), strict=True))[2:]),
        own,
        own and first_person,
        own and not SECOND_PERSON.isdisjoint(tokens),
        not own and first_person,
        not own and not SECOND_PERSON.isdisjoint(tokens),
        own and "?" in tokens[-1],
        lead_in is not None,
        verb_follows,
        not VERBS.isdisjoint(tokens[:2]),
        not VERBS.isdisjoint(tokens),
        not DATE_WORDS.isdisjoint(tokens),
        min(math.fsum(map(weight_of, telling(tokens))), 4) / 2,
        len(telling(tokens)) <= 1,
        math.log(len(tokens)) / 2,
        math.log(len(said.clauses)) / 2,
        first == 0,
        max([each.chance for each in rivals], default=0),
        any(each.clauses[-1].number == first - 1 for each in rivals),
        any(each.clauses[0].number == statement.clauses[-1].number + 1 for each in rivals),
        own and any(step.space.index(Matters).by_event.get(each.id) for each in turns),
    ]
