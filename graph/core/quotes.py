"""Picking the sentences that summaries and profiles quote."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from nucleate.graph.core.clock import DAY
from nucleate.graph.core.step import Step, cached_per_step
from nucleate.graph.core.topic import emotion_of, own_text_of, text_of, topic_of
from nucleate.language.text import SentenceEnd, split_sentences
from nucleate.language.wording.lines import one_line
from nucleate.schemas import Chat
from nucleate.schemas.events.observations import byline

READ_CHARACTERS = 1200
FULL_WORDS = 5
"""A sentence with this many of the event's topic words has the full score."""

QUESTION_FACTOR, FIRST_PERSON_FACTOR, SECOND_PERSON_FACTOR = 0.3, 1.3, 0.6
"""Factors of the score of a question, a sentence in the first person, and one in the second person."""

FIRST_PERSON = re.compile(r"\b(?:i|my|we|our)\b")
QUOTE_SPAN = 30 * DAY
"""A quote's score rises by 1 for each such span of time, so newer quotes replace older ones in the end."""


class Quote(NamedTuple):
    score: float
    event: str
    at: datetime
    speaker: str
    text: str

    def __str__(self) -> str:
        return f"{self.speaker}: {self.text}" if self.speaker else self.text

    def boosted(self, bonus: float) -> "Quote":
        """Add to the score. Callers give later quotes a higher bonus, so stored quotes need no decay."""
        return Quote(round(self.score + bonus, 3), *self[1:])


Quotes = tuple[Quote, ...]


@cached_per_step
def quote_of(step: Step) -> Quote | None:
    """Return the event's most informative sentence."""
    return _best_sentence(step, "")


def quote_about(step: Step, subjects: Sequence[str]) -> Quote | None:
    """Return the event's best sentence with one of these lower-case words, boosted by the event's time."""
    quote = quote_of(step)
    if not (quote and any(each in quote.text.lower() for each in subjects)):
        quote = next(filter(None, (_best_sentence(step, each) for each in subjects)), None)
    return quote.boosted(step.timestamp / QUOTE_SPAN) if quote else None


def _best_sentence(step: Step, subject: str) -> Quote | None:
    topic, text = topic_of(step), text_of(step)[:READ_CHARACTERS]
    words = [term.word for term in topic.terms] if topic else []
    best, chosen = 0.0, ""
    for sentence in split_sentences(text, SentenceEnd.NOT_BEFORE_LOWER_CASE):
        if subject in (lower := sentence.lower()):
            score = min(sum(map(lower.__contains__, words)) + bool(subject), FULL_WORDS) / FULL_WORDS
            if score * FIRST_PERSON_FACTOR > best and (score := score * _style_factor(lower)) > best:
                best, chosen = score, sentence
    if not chosen and not (emotion_of(step) and not subject):
        return None
    speaker = _attribution(step, chosen or text)
    return Quote(
        round(best + emotion_of(step), 3), step.logged.id, step.at, speaker, one_line(chosen or text)
    )


def _attribution(step: Step, sentence: str) -> str:
    """Whom to name beside a sentence of the event, with a remark if it is not their own."""
    if not isinstance(event := step.event, Chat):
        return ""
    speaker = one_line(event.speaker or "")
    if event.forwarded_from:
        return byline(speaker, one_line(event.forwarded_from))
    if sentence.strip() in own_text_of(step):
        return speaker
    return f"{speaker} (quoting)" if speaker else "Quoted"


def _style_factor(sentence: str) -> float:
    if "?" in sentence:
        return QUESTION_FACTOR
    if FIRST_PERSON.search(sentence):
        return FIRST_PERSON_FACTOR
    return SECOND_PERSON_FACTOR if "you" in sentence else 1.0


def best_of(quotes: Quotes, added: Iterable[Quote], most: int) -> Quotes:
    """Return the `most` quotes with the highest scores, best first, with no text twice."""
    for quote in added:
        if len(quotes) < most or quote.score > quotes[-1].score:
            others = [each for each in quotes if each.text != quote.text]
            quotes = tuple(sorted([*others, quote], reverse=True)[:most])
    return quotes


def summary_of(quotes: Quotes) -> str:
    """Join quotes in the order in which they were said."""
    sentences = map(str, sorted(quotes, key=lambda each: (each.at, each.event)))
    return " ".join(each if each[-1] in ".!?…" else f"{each}." for each in sentences)
