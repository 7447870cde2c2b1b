"""Whether a store is encrypted, and with which key. Whoever opens it first decides."""

import hmac
import os
from functools import lru_cache

from nucleate.graph.store.base import Store, closed_on_error
from nucleate.graph.store.errors import StoreError

FACT = "sealing"
"""The stored name of the fact that holds the scheme, the salt and a proof of the key."""

UNENCRYPTED = "none"
SCHEME = "aes-256-gcm/scrypt-1"
SALT_BYTES = 16
KEY_BYTES = 32
SCRYPT = {"n": 2**15, "r": 8, "p": 1}
"""The key may be a passphrase, so each guess is made to cost 32 MiB. These belong to `SCHEME`."""


class EncryptionKeyError(StoreError):
    """The key does not fit the store. Nothing was written."""


def unlock(store: Store, key: str | None) -> Store:
    """Wrap the store if it is encrypted. If the key does not fit, close the store and raise."""
    with closed_on_error(store):
        master = master_key(store.fact(FACT) or _decide(store, key), key)
    if master is None:
        return store
    from nucleate.graph.store.encryption.cipher import Cipher
    from nucleate.graph.store.encryption.store import EncryptedStore

    return EncryptedStore(store, Cipher(master))


def _decide(store: Store, key: str | None) -> str:
    """Having no key is recorded too, or a process without one could write into an encrypted store."""
    if key is None:
        return store.record(FACT, UNENCRYPTED)
    if store.metas() or store.rejects_of(None):
        return store.fact(FACT) or UNENCRYPTED
    salt = os.urandom(SALT_BYTES).hex()
    return store.record(FACT, f"{SCHEME}:{salt}:{_proof(_derive_key(key, salt))}")


def master_key(recorded: str, key: str | None) -> bytes | None:
    """Check a key against what a store has recorded. An unencrypted store has no master key."""
    if recorded == UNENCRYPTED:
        if key is not None:
            raise EncryptionKeyError(
                "NUCLEATE_ENCRYPTION_KEY is set, but this store was created without a key and is not "
                "encrypted. Unset it, or use a new folder or database; `nucleate save` and `restore` move "
                "a space."
            )
        return None
    scheme, salt, proof = [*recorded.split(":"), "", ""][:3]
    if scheme != SCHEME:
        raise EncryptionKeyError("This store was encrypted by a later release. Upgrade Nucleate to open it.")
    if key is None:
        raise EncryptionKeyError(
            "This store is sealed. Set NUCLEATE_ENCRYPTION_KEY to the key that it was created with."
        )
    if not hmac.compare_digest(_proof(master := _derive_key(key, salt)).encode(), proof.encode()):
        raise EncryptionKeyError(
            "NUCLEATE_ENCRYPTION_KEY is not the key that this store was created with. Nothing was changed."
        )
    return master


@lru_cache(maxsize=8)
def _derive_key(key: str, salt: str) -> bytes:
    from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

    return Scrypt(salt.encode(), KEY_BYTES, **SCRYPT).derive(key.strip().encode(errors="surrogateescape"))


def _proof(master: bytes) -> str:
    return hmac.digest(master, b"proof", "sha256").hex()
