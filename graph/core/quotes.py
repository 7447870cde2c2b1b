"""The sentences that summaries and profiles are made of."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from nucleate.graph.core.clock import DAY
from nucleate.graph.core.step import Step, cached_per_step
from nucleate.graph.core.topic import emotion_of, text_of, topic_of
from nucleate.language.text import SentenceEnd, split_sentences
from nucleate.language.wording.lines import one_line
from nucleate.schemas import Chat

READ_CHARACTERS = 1200
FULL_WORDS = 5
ASKING, OF_ONESELF, TO_THE_OTHER = 0.3, 1.3, 0.6
OWN = re.compile(r"\b(?:i|my|we|our)\b")
QUOTE_SPAN = 30 * DAY
"""A quote gives way to one that says nothing, once it is this much older."""


class Quote(NamedTuple):
    worth: float
    event: str
    at: datetime
    speaker: str
    text: str

    def __str__(self) -> str:
        return f"{self.speaker}: {self.text}" if self.speaker else self.text

    def raised(self, bonus: float) -> "Quote":
        """Worth only ever rises with time, so older quotes give way without being touched."""
        return Quote(round(self.worth + bonus, 3), *self[1:])


Quotes = tuple[Quote, ...]


@cached_per_step
def quote_of(step: Step) -> Quote | None:
    """The event's most telling sentence."""
    return quote_on(step, "")


def quote_on(step: Step, subject: str) -> Quote | None:
    """The most telling of the sentences that hold a lower-case word."""
    topic, text = topic_of(step), text_of(step)[:READ_CHARACTERS]
    words = [term.word for term in topic.terms] if topic else []
    best, chosen = 0.0, ""
    for sentence in split_sentences(text, SentenceEnd.NOT_BEFORE_LOWER_CASE):
        if subject in (lower := sentence.lower()):
            worth = min(sum(map(lower.__contains__, words)) + bool(subject), FULL_WORDS) / FULL_WORDS
            if worth * OF_ONESELF > best and (worth := worth * _voice(lower)) > best:
                best, chosen = worth, sentence
    if not chosen and not (emotion_of(step) and not subject):
        return None
    speaker = one_line(step.event.speaker or "") if isinstance(step.event, Chat) else ""
    return Quote(
        round(best + emotion_of(step), 3), step.logged.id, step.at, speaker, one_line(chosen or text)
    )


def _voice(sentence: str) -> float:
    if "?" in sentence:
        return ASKING
    return OF_ONESELF if OWN.search(sentence) else TO_THE_OTHER if "you" in sentence else 1.0


def best_of(quotes: Quotes, added: Iterable[Quote], most: int) -> Quotes:
    """The worthiest few, worthiest first. Of those with the same words, one."""
    for quote in added:
        if len(quotes) < most or quote.worth > quotes[-1].worth:
            others = [each for each in quotes if each.text != quote.text]
            quotes = tuple(sorted([*others, quote], reverse=True)[:most])
    return quotes


def summary_of(quotes: Quotes) -> str:
    """In the order in which they were said."""
    said = map(str, sorted(quotes, key=lambda each: (each.at, each.event)))
    return " ".join(each if each[-1] in ".!?…" else f"{each}." for each in said)
