"""The words by which a copy of forgotten text is recognized."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator

from nucleate.language.lexicon import FUNCTION_WORDS

WORD = re.compile(r"\w+")
OPENING_WORDS = 12
OPENING_CHARACTERS = 400
CUT_OFF_WORDS = 3
"""A record that breaks off must have this many words of a text to count as a copy."""


class Openings:
    """How some texts begin, as they are and as JSON spells them."""

    def __init__(self, texts: Iterable[str]) -> None:
        starts = [text[:OPENING_CHARACTERS] for text in texts if words_in(text[:OPENING_CHARACTERS])]
        spellings = (
            each for text in starts for each in (text, json.dumps(text), json.dumps(text, ensure_ascii=False))
        )
        self._known = {" ".join(WORD.findall(each.casefold())[:OPENING_WORDS]) for each in spellings}
        self._sorted = sorted(self._known)

    def are_in(self, record: str) -> bool:
        """Whether the record has one of them word for word, or breaks off inside one."""
        words = WORD.findall(record.casefold())
        for start in range(len(words)):
            run = words[start : start + OPENING_WORDS]
            if any(" ".join(run[:length]) in self._known for length in range(1, len(run) + 1)):
                return True
            if CUT_OFF_WORDS <= len(run) == len(words) - start and self._starts_one(" ".join(run)):
                return True
        return False

    def _starts_one(self, text: str) -> bool:
        at = bisect_left(self._sorted, text)
        return at < len(self._sorted) and self._sorted[at].startswith(text)


def words_in(value: object) -> set[str]:
    """Those in the strings of a JSON value, less the ones that say nothing."""
    return {word for text in _strings(value) for word in WORD.findall(text.casefold())} - FUNCTION_WORDS


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)
