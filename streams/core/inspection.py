"""Looking at an embedded store, and at what either store has recorded, without creating anything."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from nucleate.graph.store.encryption import keys
from nucleate.graph.store.sqlite import SqliteStore
from nucleate.streams.core import encoders


class StoreFacts(NamedTuple):
    sealing: str | None = None
    encoder: str | None = None

    @classmethod
    def read(cls, fact: Callable[[str], str | None]) -> "StoreFacts":
        encoder = fact(encoders.FACT)
        return cls(fact(keys.FACT) or (encoder and keys.UNENCRYPTED), encoder)

    def describe(self, key: str | None) -> str:
        """It raises if the key does not fit."""
        if self.sealing is None:
            return f"holds nothing yet, and will be created {'sealed' if key else 'unsealed'}"
        return (
            "is sealed, and the key fits"
            if keys.master_key(self.sealing, key)
            else "opens, and is not sealed"
        )


def scrub_needs(path: Path) -> int | None:
    """The free bytes that an owed scrub needs. None if the store owes none."""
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
