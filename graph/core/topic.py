"""What the rules read from an event: its text, its words, its emotion and its topic."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.readings import own_reading, quotes_of, without_quotes
from nucleate.graph.core.speakers import Speakers
from nucleate.graph.core.step import Step, cached_per_step
from nucleate.language.embedding.encoder import Term
from nucleate.language.embedding.vectors import Vector
from nucleate.language.embedding.word_bags import topicality
from nucleate.language.reader.emotion import intensity
from nucleate.language.reader.reading import Span
from nucleate.language.text import CAPTION, PARSED_CHARACTERS, READ_CHARACTERS, split_words
from nucleate.schemas import Activity, Calendar, Chat, Correct
from nucleate.schemas.events import BaseEvent
from nucleate.schemas.events.records import PositionEvent

T = TypeVar("T")

TOPICAL = (Chat, Calendar, Activity, PositionEvent, Correct)
"""The events that join clusters and name entities."""
LEAST_SUBSTANCE = 0.6
"""An event whose word weights sum to less than this is small talk, and has no topic."""

FULL_SUBSTANCE = 2.0
"""The sum of word weights at which an event counts as a whole mention."""

LEAST_TOPICALITY = 0.25
"""In chat, a word that is less likely than this to be a subject is left out of the topic."""


@dataclass(frozen=True, eq=False)
class Reader(Generic[T]):
    """Reads something from an event alone, without its space, so a batch can be read ahead of the fold.

    Calling it with a step gives the result for that step's event. List it in `pipeline.READERS`.
    """

    read_many: Callable[[Sequence[LoggedEvent]], Sequence[T]]

    def __call__(self, step: Step) -> T:
        cache: dict[object, T] = step.cache
        if self not in cache:
            cache[self] = self.read_many([step.logged])[0]
        return cache[self]


@dataclass(frozen=True, eq=False)
class OwnTextReader(Reader[T]):
    read: Callable[[str], T]

    def __call__(self, step: Step) -> T:
        # Only the space knows of a role-play, so what was read ahead does not hold for one.
        if (quotes := _role_play_quotes(step)) is not None:
            return self.read(text_in(step.event, quotes))
        return super().__call__(step)


@cached_per_step
def _role_play_quotes(step: Step) -> tuple[Span, ...] | None:
    """All of the event's quotes, if a role-play adds to them."""
    if isinstance(step.event, Chat) and (quotes := own_reading(step).quotes):
        return quotes if quotes != quotes_of(step.logged) else None
    return None


def text_reader(read: Callable[[str], T]) -> Reader[T]:
    """A reader of the whole text, for what the event is about."""
    return Reader(lambda batch: [read(text_in(logged.event)) for logged in batch])


def own_text_reader(read: Callable[[str], T]) -> Reader[T]:
    """A reader of the text without its quotes, for what the speaker states."""
    return OwnTextReader(lambda batch: [read(text_in(each.event, quotes_of(each))) for each in batch], read)


def text_in(event: BaseEvent, without: tuple[Span, ...] = ()) -> str:
    """Return the text to read. A calendar entry's description is left out, since it is mostly boilerplate."""
    # Quotes are known only so far, and removing them must not bring later words into reach.
    limit = PARSED_CHARACTERS if without else READ_CHARACTERS
    text = without_quotes((event.title if type(event) is Calendar else event.wording)[:limit], without)
    return CAPTION.sub("", text) if "[" in text else text


class Topic(NamedTuple):
    terms: list[Term]
    vector: Vector
    weight: float
    """How much the event says, from 0 to 1."""


text_of = text_reader(str)
words_of = text_reader(split_words)
own_text_of = own_text_reader(str)


@cached_per_step
def emotion_of(step: Step) -> float:
    return intensity(text_of(step), words_of(step)) if isinstance(step.event, Chat) else 0.0


@cached_per_step
def topic_of(step: Step) -> Topic | None:
    """Return the event's topic, or None if the event is small talk."""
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
