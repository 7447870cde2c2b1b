"""The numbers that shape entities."""

# Entities
ACTIVE_SITTINGS, ACTIVE_MENTIONS = 2, 3
"""A seed becomes active at either."""

NAMES_AN_EVENT = 8
BRIDGES = 16
PROFILE_LINES = 3
