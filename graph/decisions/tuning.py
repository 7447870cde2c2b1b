"""The numbers that shape positions. A similarity is the best cosine between two lists of words."""

COMPARED = 64
"""A new position is compared with this many of the latest of each kind."""

SAME_WORD = 0.7
CLOSE = 0.5
AROUND, AROUND_SHARE = 0.4, 0.8
LOOSELY_CLOSE = 0.3
"""This similarity is enough when something else agrees too, such as the unit of an amount."""

LINKS = 4
RECURRING_SITTINGS = 3
TREND_STEPS = 4
