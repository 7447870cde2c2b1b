"""Read the spans that are known to say when a task is due, whatever their language."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime

from nucleate.language.times.model import TimeMention
from nucleate.language.times.rewriting import ENGLISH, Language, languages, normalize, words_of
from nucleate.language.times.schedule import HourHints, read_schedule

_MOST_CHARACTERS = 200
"""Spans that are longer than this together are not a time."""
_CONTEXT_CHARACTERS = 80
"""How far on each side of the spans words count as signs of the language, and of the half of the day."""
_CUT = re.compile(r"[A-Za-z\u00c0-\u024f]{2}|\d\d")
_CUT_NUMBER = re.compile(r"\d[:./h]\d")
_LONG_WORD = re.compile(r"[a-z]{3}|[^\x00-\x7f]")
_LETTER = re.compile(r"[^\W\d_]")
_NEEDS_A_LANGUAGE = re.compile(r"\W*(?:half )?\d+\W*")
"""A lone number may be anything, and "half 9" is 9:30 in English but 8:30 in Dutch."""

_Span = tuple[int, int]


def read_times(
    text: str, spans: Sequence[tuple[int, int]], now: datetime, *, day_first: bool = False
) -> list[TimeMention]:
    """The times that some spans of a text give together, or none if a word of them cannot be read.

    `spans` are in order, and all speak of one task. They may be in English, German, Spanish, French,
    Italian, Portuguese or Chinese. `now` is when the text was said, in the space's zone. `day_first` reads
    3/4 in English as 3 April. Each mention has the span of the first pieces that stand together.
    """
    if now.utcoffset() is None:
        raise ValueError(f"now={now.isoformat()} has no zone; give it the space's zone as its tzinfo")
    runs = _runs(text, spans)
    pieces = [text[start:stop] for start, stop in runs]
    if not runs or sum(map(len, pieces)) > _MOST_CHARACTERS:
        return []
    around = text[max(runs[0][0] - _CONTEXT_CHARACTERS, 0) : runs[0][1] + _CONTEXT_CHARACTERS]
    context = words_of(around)
    for group in _candidates(normalize(" ".join(pieces)), context):
        readings = []
        for language in (each for each in group if not each.is_ruled_out(around)):
            hints = HourHints(_half_of_day(language, context), language.uses_24_hours(" ".join(pieces)))
            for english in _wordings(language, pieces):
                if found := read_schedule(english, now, hints, day_first=day_first):
                    readings.append([each.as_mention(pieces[0], runs[0]) for each in found])
                    break
            if readings and language.code == ENGLISH:
                break
        if readings:
            return readings[0] if all(each == readings[0] for each in readings) else []
    return []


def _runs(text: str, spans: Sequence[_Span]) -> list[_Span]:
    """The spans as whole words. Those that only white space parts are joined."""
    runs: list[_Span] = []
    for start, stop in spans:
        if not 0 <= start <= stop <= len(text):
            raise ValueError(f"span {(start, stop)} is not in a text of {len(text)} characters")
        if stop - start > _MOST_CHARACTERS or len(runs) > _MOST_CHARACTERS:
            return []
        piece = text[start:stop]
        if not piece.strip():
            continue
        start, stop = stop - len(piece.lstrip()), start + len(piece.rstrip())
        while _cuts_a_word(text, start) and stop - start <= _MOST_CHARACTERS:
            start -= 1
        while _cuts_a_word(text, stop) and stop - start <= _MOST_CHARACTERS:
            stop += 1
        if runs and not text[runs[-1][1] : start].strip():
            start, stop = min(runs[-1][0], start), max(runs.pop()[1], stop)
        runs.append((start, stop))
    return runs


def _cuts_a_word(text: str, at: int) -> bool:
    in_number = any(_CUT_NUMBER.match(text, start) for start in (at - 2, at - 1) if start >= 0)
    return in_number or (at > 0 and bool(_CUT.match(text, at - 1)))


def _candidates(phrase: str, context: tuple[str, ...]) -> list[list[Language]]:
    """The languages to try, grouped by how many of their common words are in the context, most first."""
    groups: dict[int, list[Language]] = {}
    for language in languages():
        groups.setdefault(len(language.markers.intersection(context)), []).append(language)
    ranked = [groups[count] for count in sorted(groups, reverse=True)]
    if max(groups) == 0 and _NEEDS_A_LANGUAGE.fullmatch(phrase):
        return [] if _LETTER.search("".join(context).replace("half", "")) else ranked
    # The phrase itself does not show its language if it is like "8h" or "3/4".
    return ranked if _LONG_WORD.search(phrase) and not _NEEDS_A_LANGUAGE.fullmatch(phrase) else ranked[:1]


def _wordings(language: Language, pieces: list[str]) -> Iterator[str]:
    if english := language.to_english(pieces):
        yield english
    if language.code == ENGLISH and not (english and "?" in english):
        # Rewriting takes apart what the grammar reads whole, such as "2026-05-27T09:30Z".
        yield " , ".join(pieces).rstrip(".!?")


def _half_of_day(language: Language, context: tuple[str, ...]) -> str | None:
    words = f" {' '.join(context)} "
    halves = {half for hint, half in language.hints.items() if f" {hint} " in words}
    # An alarm for a dinner is in the evening.
    return max(halves, default=None)
