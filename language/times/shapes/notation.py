"""How a shape is written.

A shape is a row of steps. A step is a word or a TAG, or several of them parted by `|`, and `>slot`
keeps its value under that name. Steps in `[brackets]` may be left out together. The longest match
is tried first, and among equals the one that is listed first.
"""

from typing import Any, NamedTuple

from nucleate.language.times.doubts import SURE, Doubt
from nucleate.language.times.meaning import Slots

ANCHOR = "days weekday day holiday"
TO = "-|to|until|through"


class Shape(NamedTuple):
    steps: str
    doubt: Doubt
    slots: Slots


def shape(steps: str, doubt: Doubt = SURE, **slots: Any) -> Shape:
    return Shape(steps, doubt, slots)
