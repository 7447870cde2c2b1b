"""A store is folded with one encoder, and says which."""

from nucleate.graph.store.base import Store
from nucleate.language.embedding.encoder import Encoder, EncoderError

FACT = "encoder"


def recorded_name(store: Store) -> str | None:
    fingerprint = store.fact(FACT)
    return fingerprint and fingerprint.partition(":")[0]


def require_name(store: Store, name: str | None) -> None:
    """The part of `require` that needs no model loaded, and writes nothing."""
    if name and (recorded := recorded_name(store)) not in (None, name):
        raise _mismatch(recorded, name)


def require(store: Store, encoder: Encoder) -> None:
    """Record the encoder in a new store, and refuse any other than the recorded one."""
    recorded = store.fact(FACT) or store.record(FACT, encoder.fingerprint)
    if recorded != encoder.fingerprint:
        raise _mismatch(recorded, encoder.fingerprint)


def adopt(store: Store, encoder: Encoder) -> bool:
    """Make this the store's encoder, and say whether it had another.

    Each space is then refolded when it is next written to.
    """
    before = store.fact(FACT)
    return store.record(FACT, encoder.fingerprint, replace=True) != before and before is not None


def _mismatch(recorded: str | None, wanted: str) -> EncoderError:
    return EncoderError(
        f"This memory was folded with the encoder {recorded}, not {wanted}. Use that one, or fold it again "
        f"with `NUCLEATE_ENCODER={wanted.partition(':')[0]} nucleate rebuild`."
    )
