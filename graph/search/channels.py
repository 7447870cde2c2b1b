"""The kinds of likeness that a search adds up, and which of them a search uses."""

from collections.abc import Collection
from typing import Literal

Mode = Literal["keyword", "semantic", "hybrid"]

CHANNELS = (
    "words",  # the query's words, by root
    "exact",  # the very text, every telling word, or a rare name or code
    "related",  # words whose vectors are near those of the query's words
    "meaning",  # the document's vector
    "neighbours",  # words and meaning of the turns around it
    "speaker",  # said by someone whom the query names
    "time",  # said in or soon after a time that the query names
    "dating",  # has a word of time, when the query is about one
    "novelty",  # brings up words that have not been used lately
    "personal",  # in the first person
    "hint",
    "thread",
)

_OFF_BY_MODE = {
    "keyword": {"related", "meaning"},
    "semantic": {"words", "exact"},
    "hybrid": set(),
}


def channels_for(mode: Mode, without: Collection[str]) -> frozenset[str]:
    """The channels that stay on."""
    if mode not in _OFF_BY_MODE:
        raise ValueError(f"There is no search mode {mode!r}. Choose from {', '.join(_OFF_BY_MODE)}.")
    if unknown := sorted(set(without).difference(CHANNELS)):
        raise ValueError(f"There is no search channel {unknown[0]!r}. Choose from {', '.join(CHANNELS)}.")
    return frozenset(CHANNELS).difference(without, _OFF_BY_MODE[mode])
