"""Which open matters a message bears on, and how."""

from functools import cache
from typing import Literal, NamedTuple, get_args

import numpy as np

from nucleate.graph.core.step import Step, cached_per_step
from nucleate.graph.intents import tuning
from nucleate.graph.intents.intent import ANY_OWNER, Concern, OpenItem, StoredIntent
from nucleate.graph.intents.nudge_replies import nudge_reply_of
from nucleate.graph.intents.open_items import Concerns
from nucleate.graph.intents.ownership import Say, is_trouble, name_of, say_of
from nucleate.graph.intents.pairing import Pair, pairs_of
from nucleate.graph.intents.utterance import FAULT, utterance_of
from nucleate.language.embedding.word_bags import content_words
from nucleate.language.network import Dense, load_weights, quantize, softmax
from nucleate.language.reader.acts import Clause

Act = Literal["about", "progress", "postpone", "done", "cancel"]
ACTS: tuple[Act, ...] = get_args(Act)
"""The network's outputs after the first, which is "unrelated". A later one outweighs an earlier one."""


class Link(NamedTuple):
    clause: Clause
    matter: OpenItem
    act: Act
    chance: float
    """That the clause is about the matter at all."""

    postponing: float = 0.0
    """That it moves the deadline, given that it is about the matter."""

    may_change: bool = True
    """False when the speaker has no say in the matter, and only mentions it."""


@cache
def link_network() -> Dense:
    return Dense(load_weights("bearings"))


@cached_per_step
def links_of(step: Step) -> list[Link]:
    """A clause bears on its likeliest matter, and on others only if that is very likely."""
    if nudge_reply_of(step) or not (pairs := pairs_of(step)):
        return []
    found: list[Link] = []
    allowed = (_as_allowed(step, each) for each in judged(step, pairs) if each)
    for bearing in sorted(filter(None, allowed), key=lambda each: -each.chance):
        further = any(each.clause is bearing.clause for each in found)
        if bearing.chance >= (tuning.FURTHER_BEARING_CHANCE if further else _least_chance(step, bearing)):
            found.append(bearing)
    return found


def _as_allowed(step: Step, bearing: Link) -> Link | None:
    say = say_of(step, bearing.clause, bearing.matter, cancels=bearing.act == "cancel")
    if say is Say.CHANGE:
        return bearing
    # Anyone may tell of a trouble, and it is often one that several people share.
    if say is Say.NONE and not (is_trouble(bearing.matter) and bearing.act == "about"):
        return None
    return bearing._replace(act="about", may_change=False)


def _least_chance(step: Step, bearing: Link) -> float:
    """A concern needs three sittings, so one doubtful link does little harm, unless there are many to hit."""
    if not isinstance(bearing.matter, Concern) or bearing.clause.acts.trouble < tuning.TROUBLE_CHANCE:
        return tuning.BEARING_CHANCE
    crowding = len(step.space.index(Concerns).pairs) / tuning.FEW_CONCERNS
    return min(tuning.FURTHER_BEARING_CHANCE, tuning.CONCERN_BEARING_CHANCE * max(1, crowding))


def judged(step: Step, pairs: list[Pair]) -> list[Link | None]:
    inputs = quantize(np.array([pair.features for pair in pairs], np.float64))
    chances = softmax(link_network().scores(inputs)).tolist()
    return [_bearing(step, pair, each) for pair, each in zip(pairs, chances, strict=True)]


def _bearing(step: Step, pair: Pair, chances: list[float]) -> Link | None:
    clause, matter, (unrelated, *of_acts) = pair.clause, pair.matter, chances
    if clause.acts is FAULT:
        # A program says the same thing in the same words.
        same = pair.similarity.overlap >= tuning.SAME_FAULT_SHARE
        return Link(clause, matter, "about", 1.0) if same else None
    reminder = utterance_of(step).asks_for_reminder(clause)
    if reminder or clause.acts.new >= tuning.TASK_CHANCE:
        wanted = isinstance(matter, StoredIntent) and not (reminder and matter.status == "dismissed")
        if not wanted or pair.similarity.other_object:
            return None
        if pair.similarity.same_words or reminder:
            return Link(clause, matter, "about", 1.0 if pair.similarity.same_words else 1 - unrelated)
    if 1 - unrelated < tuning.CONCERN_BEARING_CHANCE:
        return None
    chance, act = max(zip(of_acts, ACTS, strict=True))
    if act in ("done", "cancel") and chance < tuning.CLOSING_CHANCE:
        act = "about"
    return Link(clause, matter, act, 1 - unrelated, of_acts[ACTS.index("postpone")] / (1 - unrelated or 1))


def strongest(bearings: list[Link]) -> dict[str, Link]:
    """For each matter, the bearing that changes most."""
    ordered = sorted(bearings, key=lambda each: (ACTS.index(each.act), each.may_change, each.chance))
    return {each.matter.id: each for each in ordered}


def mention(step: Step, matter: OpenItem, clause: Clause) -> None:
    """Record the message as evidence, and learn the words that it uses for the matter."""
    said = utterance_of(step)
    if not matter.evidence:
        # A concern is its first teller's. One that the owner is told of is the owner's too.
        matter.owners = (name_of(said.speaker), *(() if said.role == "user" else (ANY_OWNER,)))
    matter.learn(word for word in content_words(clause.tokens) if word in said.words)
    matter.last_at, matter.last_speaker = max(matter.last_at, step.at), said.speaker
    matter.awaits_answer = said.role == "other" and (
        "?" in clause.tokens[-1] or clause.acts.new > clause.acts.none
    )
