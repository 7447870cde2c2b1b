"""What an event is about."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from nucleate.graph.core import tuning
from nucleate.graph.core.node import StoredNode
from nucleate.graph.core.reading import text_reader
from nucleate.graph.core.step import Step, once_a_step
from nucleate.language.embedding.encoder import Term
from nucleate.language.embedding.vectors import Vector
from nucleate.language.embedding.word_bags import topicality
from nucleate.language.reader.emotion import intensity
from nucleate.language.text import split_words
from nucleate.schemas import Activity, Calendar, Chat, Correct
from nucleate.schemas.events.recording import PositionEvent

TOPICAL = (Chat, Calendar, Activity, PositionEvent, Correct)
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


text_of = text_reader(str)
words_of = text_reader(split_words)


@once_a_step
def emotion_of(step: Step) -> float:
    return intensity(text_of(step), words_of(step)) if isinstance(step.event, Chat) else 0.0


@once_a_step
def topic_of(step: Step) -> Topic | None:
    """The event's topic, or None when it is only small talk."""
    return topic_in(step, words_of(step))


def topic_in(step: Step, words: Sequence[str]) -> Topic | None:
    speakers = step.space.single(Speakers)
    names, least = speakers.words + speakers.greeted, tuning.LEAST_TOPICALITY * isinstance(step.event, Chat)
    terms = [
        term
        for term in step.encoder.terms(words)
        if topicality(term.word) >= least and term.word not in names
    ]
    substance = math.fsum([term.weight for term in terms])
    if substance < tuning.LEAST_SUBSTANCE:
        return None
    return Topic(terms, step.encoder.vector(terms), min(1.0, substance / tuning.FULL_SUBSTANCE))
