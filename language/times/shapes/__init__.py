"""The grammar: the shapes of the pieces from which phrases are joined."""

from nucleate.language.times.shapes.clocks import CLOCKS, PARTS
from nucleate.language.times.shapes.dates import DATES, FEASTS, NUMERIC_DATES
from nucleate.language.times.shapes.notation import Shape, shape
from nucleate.language.times.shapes.periods import OFFSETS, PERIODS
from nucleate.language.times.shapes.recurrences import RECURRENCES

__all__ = ["SHAPES", "Shape"]

# These fill no slot, and so only keep their words from being read as anything else.
_IDIOMS = [
    shape("24 SLASH 7"),
    shape("good morning|afternoon|evening|night"),
    shape("every now and then|again"),
    shape("one day|morning|evening|night"),
    shape("in this day and age"),
    shape("at one with"),
    shape("one by one"),
    shape("chinese|lunar|islamic|jewish|persian new year"),
]
_VERSIONS = [shape("DIGITS DOT DIGITS DOT DIGITS")]

SHAPES = (
    _IDIOMS + RECURRENCES + DATES + NUMERIC_DATES + PERIODS + OFFSETS + CLOCKS + PARTS + FEASTS + _VERSIONS
)
