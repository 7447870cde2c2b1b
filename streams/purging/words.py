"""The words by which a copy of forgotten text is recognized."""

import re
from collections.abc import Iterator

from nucleate.language.wordlists import FUNCTION_WORDS

WORD = re.compile(r"\w+")


def words_in(value: object) -> set[str]:
    """Those in the strings of a JSON value, less the ones that say nothing."""
    return {word for text in _strings(value) for word in WORD.findall(text.casefold())} - FUNCTION_WORDS


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)
