"""What an event is about."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from nucleate.graph import tuning
from nucleate.graph.nodes.base import StoredNode
from nucleate.graph.reading import reading_of_text
from nucleate.graph.step import Step, once_a_step
from nucleate.language.emotion import intensity
from nucleate.language.encoder import Term
from nucleate.language.subjects import aptness
from nucleate.language.vectors import Vector
from nucleate.language.words import split_words
from nucleate.schemas import Activity, Calendar, Chat, Correct
from nucleate.schemas.events.recording import Position

TOPICAL = (Chat, Calendar, Activity, Position, Correct)
"""The events that join clusters and name entities."""


class Speakers(StoredNode):
    """The words of the speakers' names. People address each other on every topic, so these are none."""

    prefix = "speakers-"
    type: Literal["speakers"] = "speakers"
    words: tuple[str, ...] = ()
    owners: tuple[str, ...] = ()
    """Those of them that are the owner's."""

    greeted: tuple[str, ...] = ()
    """What else people are called to their faces."""


class Topic(NamedTuple):
    terms: list[Term]
    vector: Vector
    weight: float
    """How much the event says, from 0 to 1."""


text_of = reading_of_text(str)
words_of = reading_of_text(split_words)


@once_a_step
def emotion_of(step: Step) -> float:
    return intensity(text_of(step), words_of(step)) if isinstance(step.event, Chat) else 0.0


@once_a_step
def topic_of(step: Step) -> Topic | None:
    """The event's topic, or None when it is only small talk."""
    return topic_in(step, words_of(step))


def topic_in(step: Step, words: Sequence[str]) -> Topic | None:
    speakers = step.space.single(Speakers)
    names, least = speakers.words + speakers.greeted, tuning.LEAST_APTNESS * isinstance(step.event, Chat)
    terms = [
        term for term in step.encoder.terms(words) if aptness(term.word) >= least and term.word not in names
    ]
    substance = math.fsum([term.weight for term in terms])
    if substance < tuning.LEAST_SUBSTANCE:
        return None
    return Topic(terms, step.encoder.vector(terms), min(1.0, substance / tuning.FULL_SUBSTANCE))
