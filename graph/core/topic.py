"""What can be read from an event alone, before it is folded."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from nucleate.graph.core.speakers import Speakers
from nucleate.graph.core.step import Step, cached_per_step
from nucleate.language.embedding.encoder import Term
from nucleate.language.embedding.vectors import Vector
from nucleate.language.embedding.word_bags import topicality
from nucleate.language.reader.acts import CAPTION
from nucleate.language.reader.emotion import intensity
from nucleate.language.text import READ_CHARACTERS, split_words
from nucleate.schemas import Activity, Calendar, Chat, Correct
from nucleate.schemas.events import BaseEvent
from nucleate.schemas.events.records import PositionEvent

T = TypeVar("T")

TOPICAL = (Chat, Calendar, Activity, PositionEvent, Correct)
"""The events that join clusters and name entities."""
LEAST_SUBSTANCE = 0.6
"""In summed word weights. An event that says less joins no cluster."""

FULL_SUBSTANCE = 2.0
LEAST_TOPICALITY = 0.25
"""In chat, a word that is less likely than this to be a subject is left out of the topic."""


@dataclass(frozen=True, eq=False)
class Reader(Generic[T]):
    """Called with a step, it gives the result for that step's event, which may have been read ahead."""

    read_many: Callable[[Sequence[BaseEvent]], Sequence[T]]

    def __call__(self, step: Step) -> T:
        known: dict[object, T] = step.cache
        if self not in known:
            known[self] = self.read_many([step.event])[0]
        return known[self]


def text_reader(read: Callable[[str], T]) -> Reader[T]:
    return Reader(lambda events: list(map(read, map(text_in, events))))


def text_in(event: BaseEvent) -> str:
    """What an event says. An entry's description is mostly boilerplate: dial-in numbers and disclaimers."""
    text = (event.title if type(event) is Calendar else event.wording)[:READ_CHARACTERS]
    return CAPTION.sub("", text) if "[" in text else text


class Topic(NamedTuple):
    terms: list[Term]
    vector: Vector
    weight: float
    """How much the event says, from 0 to 1."""


text_of = text_reader(str)
words_of = text_reader(split_words)


@cached_per_step
def emotion_of(step: Step) -> float:
    return intensity(text_of(step), words_of(step)) if isinstance(step.event, Chat) else 0.0


@cached_per_step
def topic_of(step: Step) -> Topic | None:
    """The event's topic, or None when it is only small talk."""
    return topic_in(step, words_of(step))


def topic_in(step: Step, words: Sequence[str]) -> Topic | None:
    speakers = step.space.single(Speakers)
    names, least = speakers.words + speakers.greeted, LEAST_TOPICALITY * isinstance(step.event, Chat)
    terms = [
        term
        for term in step.encoder.terms(words)
        if topicality(term.word) >= least and term.word not in names
    ]
    substance = math.fsum([term.weight for term in terms])
    if substance < LEAST_SUBSTANCE:
        return None
    return Topic(terms, step.encoder.vector(terms), min(1.0, substance / FULL_SUBSTANCE))
