"""Names made by hashing, so that a replay makes the same ones."""

from hashlib import blake2b

EVENT_PREFIX = "e-"
ARCHIVE_PREFIX = "~"
"""Of the nodes that are written once and never loaded for the fold. It sorts after every other id."""

UNNAMED_PREFIX = "~"
"""Of the id that is made for an event that came without one."""


def hash_of(*parts: object) -> str:
    """96 bits of hash, in hexadecimal. No two lists of parts are joined into the same text."""
    spelled = "".join([f"{len(text)}:{text}" for text in map(str, parts)])
    return blake2b(spelled.encode(), digest_size=12).hexdigest()


def event_node_id(event_id: str) -> str:
    return EVENT_PREFIX + hash_of("event", event_id)


def is_event(node_id: str) -> bool:
    return node_id.startswith(EVENT_PREFIX)


def id_ranges(prefix: str) -> list[list[str]]:
    """The spans of ids that hold a prefix. An empty prefix means all but events and the archive."""
    last = ARCHIVE_PREFIX
    return [[prefix, prefix + last]] if prefix else [["", EVENT_PREFIX], [EVENT_PREFIX + last, last]]
