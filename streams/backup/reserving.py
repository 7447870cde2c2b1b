"""What a restore records in the store: that it is under way, and afterwards what it made again."""

from nucleate.graph.ids import hash_of
from nucleate.graph.store.base import Store
from nucleate.graph.store.errors import StoreError, StoreUnavailableError
from nucleate.graph.store.sealing import lock

RESTORING = "restoring"
UNDER_WAY = "yes"


def reserved(store: Store, sealing: str | None, key: str | None) -> Store:
    """Take an empty store, or one that a restore was cut short in. Otherwise it is closed untouched."""
    try:
        if sealing:
            lock.master_key(sealing, key)
        if store.fact(RESTORING) != UNDER_WAY and store.heads():
            raise StoreError(
                "The store already holds spaces, and a restore never overwrites any. Use an empty "
                "database or folder; `nucleate save` and `restore` move a single space."
            )
        store.record(RESTORING, UNDER_WAY, replace=True)
        store.clear()
        if sealing:
            store.record(lock.FACT, sealing, replace=True)
    except BaseException:
        store.close()
        raise
    return store


def release(store: Store) -> None:
    store.record(RESTORING, "", replace=True)


def unless_restoring(store: Store) -> Store:
    try:
        if store.fact(RESTORING) == UNDER_WAY:
            raise StoreUnavailableError(
                "A restore is filling the store. If it was cut short, run `nucleate restore` again."
            )
    except BaseException:
        store.close()
        raise
    return store


def record_replayed(store: Store, space: str, seq: int) -> None:
    store.record(f"replayed:{hash_of(space)}", str(seq), replace=True)


def replayed_through(store: Store, space: str) -> int:
    """The space's signals up to this `seq` had gone out before the store was lost."""
    return int(store.fact(f"replayed:{hash_of(space)}") or 0)
