"""A message as words and marks."""

import re
from functools import lru_cache
from typing import NamedTuple

from nucleate.language.reader.names.lexicon import ABBREVIATIONS

MARGIN = 3
"""Line breaks put around the tokens, so that a rule can look this far to each side without checking."""

_TOKEN = re.compile(r"\w++(?>(?:['&-]\w++|[.:,/](?<=\d.)\d\w*+)*)|\S")
_EDGE = ["\n"] * MARGIN
_INSIDE_A_SENTENCE = frozenset(",&/(@+")


class NameTokens(NamedTuple):
    written: list[str]
    lower: list[str]

    def opens_sentence(self, at: int) -> bool:
        before = self.lower[at - 1]
        if before == ".":
            return self.lower[at - 2] not in ABBREVIATIONS
        return not before[0].isalnum() and before not in _INSIDE_A_SENTENCE

    def text(self, start: int, stop: int) -> str:
        return " ".join(self.written[start:stop]).replace(" .", ".").replace("# ", "#").removesuffix("'s")


def tokens_of(text: str) -> NameTokens:
    written = _EDGE.copy()
    for line in text.split("\n"):
        # Most words stand between two spaces, and a pattern is several times slower than `split`.
        for chunk in line.split():
            if chunk.isalpha():
                written.append(chunk)
            else:
                written += _pieces_of(chunk)
        written.append("\n")
    written += _EDGE
    return NameTokens(written, " ".join(written).lower().split(" "))


@lru_cache(maxsize=1 << 12)
def _pieces_of(chunk: str) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(chunk))
