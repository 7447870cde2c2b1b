"""Ids are hashes, so that folding the same log again gives the same ids."""

from hashlib import blake2b

EVENT_PREFIX = "e-"
ARCHIVE_PREFIX = "~"
"""Starts the id of a node that is written once and never loaded for the fold. It sorts after all others."""

UNNAMED_PREFIX = "~"
"""Starts the id that is generated for an event that came without one."""


def hash_of(*parts: object) -> str:
    """Return a 96-bit hash in hexadecimal. Parts get a length prefix, so ("ab", "c") is not ("a", "bc")."""
    joined = "".join([f"{len(text)}:{text}" for text in map(str, parts)])
    return blake2b(joined.encode(), digest_size=12).hexdigest()


def event_node_id(event_id: str) -> str:
    return EVENT_PREFIX + hash_of("event", event_id)


def ordinal_id(prefix: str, event_id: str, ordinal: int) -> str:
    """Return the id of the first, second or later node of one type that an event makes."""
    return prefix + hash_of(prefix, event_id, ordinal)


def is_event(node_id: str) -> bool:
    return node_id.startswith(EVENT_PREFIX)


def id_ranges(prefix: str) -> list[list[str]]:
    """Return the ranges of ids with a prefix. An empty prefix means all nodes but events and the archive."""
    last = ARCHIVE_PREFIX
    return [[prefix, prefix + last]] if prefix else [["", EVENT_PREFIX], [EVENT_PREFIX + last, last]]
