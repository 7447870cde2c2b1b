"""Find every time that a text mentions."""

from dataclasses import replace
from datetime import datetime
from typing import Literal

from nucleate.language.times.clock import seconds_from
from nucleate.language.times.context import meridiem_hint, role_of
from nucleate.language.times.links import DATING_SLOTS
from nucleate.language.times.meaning import Meaning, Slots, Standpoint
from nucleate.language.times.mention import TimeMention
from nucleate.language.times.neighbours import ResolvedPhrase, borrow_day, bound_a_range, share_setting
from nucleate.language.times.phrases import Phrase, PhraseReader
from nucleate.language.times.resolve import resolve
from nucleate.language.times.tokens import Tokens, tokenize
from nucleate.language.times.triggers import likely_sentences


def find_times(
    text: str, now: datetime, *, day_first: bool = False, prefer: Literal["future", "past"] = "future"
) -> list[TimeMention]:
    """The dates, times, ranges and recurrences in an English text, in the order they are written.

    `now` is when the text was said, in the space's zone. `day_first` reads 3/4 as 3 April, and
    `prefer` settles expressions that name no direction, such as "on Friday" or "at 9".
    """
    if now.utcoffset() is None:
        raise ValueError(f"now={now.isoformat()} has no zone; give it the space's zone as its tzinfo")
    if prefer not in ("future", "past"):
        raise ValueError(f"prefer={prefer!r} is not a direction; use 'future' or 'past'")
    sentences = likely_sentences(text)
    if not sentences:
        return []
    tokens = tokenize(text, sentences)
    point = Standpoint(now, now.date(), 1 if prefer == "future" else -1)
    phrases = share_setting(tokens, list(PhraseReader(tokens, point.origin, day_first=day_first)))
    read: list[ResolvedPhrase] = []
    for phrase in phrases:
        previous = read[-1] if read else None
        try:
            if (
                previous
                and bound_a_range(tokens, previous, phrase)
                and (whole := _range(tokens, previous, phrase, point))
            ):
                read[-1] = whole
            elif slots := borrow_day(tokens, previous, phrase, point):
                read.append(ResolvedPhrase(phrase, _mention(tokens, phrase, slots, point)))
        except (ValueError, OverflowError):
            continue
    return [reading.mention for reading in read]


def _mention(tokens: Tokens, phrase: Phrase, slots: Slots, point: Standpoint) -> TimeMention:
    first, stop = phrase.first, phrase.stop
    said = Meaning(**slots)
    if said.hour is not None and not (said.meridiem or said.exact):
        said.hint = meridiem_hint(tokens, first, stop)
    start, end, grain, rule = resolve(said, point, dated=not DATING_SLOTS.isdisjoint(slots))
    role = said.role or role_of(tokens, first, stop)
    dated = said.relative or not DATING_SLOTS.isdisjoint(phrase.slots)
    inside = tokens.words[first:stop]
    span = tokens.span(first, stop + (tokens.words[stop] == ")" and inside.count("(") > inside.count(")")))
    return TimeMention(tokens.text[span[0] : span[1]], span, start, end, grain, dated, role, rule)


def _range(
    tokens: Tokens, opening: ResolvedPhrase, closing: Phrase, point: Standpoint
) -> ResolvedPhrase | None:
    begins = opening.mention
    now = begins.start if DATING_SLOTS.isdisjoint(closing.slots) else point.now
    ends = _mention(tokens, closing, closing.slots, Standpoint(now, begins.start.date(), 1))
    if seconds_from(begins.start, ends.end) <= 0:
        return None
    span = begins.span[0], ends.span[1]
    whole = replace(begins, text=tokens.text[span[0] : span[1]], span=span, end=ends.end)
    return ResolvedPhrase(Phrase(opening.phrase.first, closing.stop, {}), whole)
