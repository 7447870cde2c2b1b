"""The numbers that shape facts, states, patterns and pins."""

CLAIMS_PER_EVENT = 8
PROFILE_FACTS = 12
COMPARED_FACTS = 32
"""A new claim is compared with at most this many of the latest facts that it could end."""

COMPARED_STATES = 64
STATE_DAYS = 14
SAME_STATE_COSINE = 0.75
PATTERN_DAYS = 3
PINS = 10
