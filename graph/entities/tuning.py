"""The numbers that shape entities. Changing one changes what a log folds into."""

ACTIVE_SITTINGS, ACTIVE_MENTIONS = 2, 3
"""A seed becomes active once it is named in this many sittings, or this many times."""

NAMES_PER_EVENT = 8
MAX_LINKS = 16
"""An entity stays linked to this many of the entities that are named together with it."""

PROFILE_QUOTES = 3


FULL_LINK_EVENTS = 4
"""The edge between two entities has its full weight once this many events have named both."""
