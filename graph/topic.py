"""What an event is about."""

import math
from typing import Literal, NamedTuple

from nucleate.graph import tuning
from nucleate.graph.nodes.base import StoredNode
from nucleate.graph.step import Step, once_a_step
from nucleate.language.encoder import Term
from nucleate.language.vectors import Vector
from nucleate.language.words import split_words
from nucleate.schemas import Calendar


class Speakers(StoredNode):
    """The words of the speakers' names. People address each other on every topic, so these are none."""

    prefix = "speakers-"
    type: Literal["speakers"] = "speakers"
    words: tuple[str, ...] = ()
    owners: tuple[str, ...] = ()
    """Those of them that are the owner's."""


class Topic(NamedTuple):
    terms: list[Term]
    vector: Vector
    weight: float
    """How much the event says, from 0 to 1."""


@once_a_step
def topic_of(step: Step) -> Topic | None:
    """The event's topic, or None when it is only small talk."""
    # An entry's description is mostly boilerplate: dial-in numbers and disclaimers.
    text = step.event.title if isinstance(step.event, Calendar) else step.event.wording
    names = step.space.single(Speakers).words
    terms = [term for term in step.encoder.terms(split_words(text)) if term.word not in names]
    substance = math.fsum([term.weight for term in terms])
    if substance < tuning.LEAST_SUBSTANCE:
        return None
    return Topic(terms, step.encoder.vector(terms), min(1.0, substance / tuning.FULL_SUBSTANCE))
