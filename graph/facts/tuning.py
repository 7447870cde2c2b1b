"""The numbers that shape facts, states and decisions. Closeness is the best cosine between two words."""

# Facts
CLAIMS_PER_EVENT = 8
PROFILE_FACTS = 12
COMPARED_FACTS = 32
"""A new statement is weighed against at most this many of the latest facts that it could end."""

# States and patterns
STATE_DAYS = 14
SAME_STATE_COSINE = 0.75
PATTERN_DAYS = 3
PINS = 10

# Decisions, tradeoffs and constraints
COMPARED = 64
"""Of each kind, the latest this many are compared with a new one."""

SAME_WORD = 0.7
CLOSE = 0.5
AROUND, AROUND_SHARE = 0.4, 0.8
LOOSELY_CLOSE = 0.3
"""Enough when something else agrees too, such as the unit of an amount."""

LINKS = 4
RECURRING_SITTINGS = 3
TREND_STEPS = 4
