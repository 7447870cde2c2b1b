"""Looking at an embedded store, and at what either store has recorded, without creating anything."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from nucleate.graph.store.encryption import keys
from nucleate.graph.store.sqlite import SqliteStore
from nucleate.streams.core import encoders


class StoreFacts(NamedTuple):
    encryption: str | None = None
    encoder: str | None = None

    @classmethod
    def read(cls, fact: Callable[[str], str | None]) -> "StoreFacts":
        encoder = fact(encoders.FACT)
        return cls(fact(keys.FACT) or (encoder and keys.UNENCRYPTED), encoder)

    def describe(self, key: str | None) -> str:
        """Say whether the store is encrypted. It raises if the key does not fit."""
        if self.encryption is None:
            return f"holds nothing yet, and will be created {'encrypted' if key else 'unencrypted'}"
        return (
            "is encrypted, and the key fits"
            if keys.master_key(self.encryption, key)
            else "opens, and is not encrypted"
        )


def scrub_needs(path: Path) -> int | None:
    """The free bytes that a pending scrub needs, or None if none is pending."""
    if not path.exists() or not path.stat().st_size:
        return None
    with closing(SqliteStore(path)) as store:
        return store.scrub_needs()


def store_facts_in(path: Path) -> StoreFacts:
    if not path.exists() or not path.stat().st_size:
        return StoreFacts()
    with closing(SqliteStore(path)) as store:
        store.metas()
        return StoreFacts.read(store.fact)
