"""The keys of each space: they encrypt its records, and mask its ids."""

import hmac
import os
import re
from binascii import a2b_base64, b2a_base64
from functools import lru_cache
from hashlib import blake2b

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from nucleate.graph.store.errors import StoreError

NONCE_BYTES = 12
MASK_BYTES = 12
SPACES_KEPT = 4096
IDS_KEPT = 1 << 15
ID_PARTS = re.compile(r"([^-]*-)([^:]+)(.*)", re.DOTALL)
"""A node's kind, its hash, and for an archived one its position."""


class DecryptionError(StoreError):
    def __init__(self, space: str) -> None:
        super().__init__(
            f"An encrypted record of the space {space!r} has been damaged, altered or moved. "
            "Restore the store from a backup."
        )


class Cipher:
    """Each space has keys of its own.

    That binds a record to its space, and gives each space the 2^32 random nonces that one GCM key is good
    for.
    """

    def __init__(self, master: bytes) -> None:
        self._master = master
        self._keys = lru_cache(SPACES_KEPT)(self._derive)
        self.mask = lru_cache(IDS_KEPT)(self._mask)

    def _derive(self, space: str) -> tuple[AESGCM, bytes]:
        name = space.encode()
        records = hmac.digest(self._master, b"records:" + name, "sha256")
        return AESGCM(records), hmac.digest(self._master, b"ids:" + name, "sha256")

    def encrypt(self, space: str, place: str, content: bytes) -> str:
        """The result decrypts only with the same space and place, so a record cannot be moved."""
        nonce = os.urandom(NONCE_BYTES)
        box = nonce + self._keys(space)[0].encrypt(nonce, content, place.encode())
        return b2a_base64(box, newline=False).decode()

    def decrypt(self, space: str, place: str, encoded: str) -> bytes:
        try:
            box = a2b_base64(encoded)
            return self._keys(space)[0].decrypt(box[:NONCE_BYTES], box[NONCE_BYTES:], place.encode())
        except (InvalidTag, ValueError, TypeError):
            raise DecryptionError(space) from None

    def _mask(self, space: str, node_id: str) -> str:
        """An id can be a hash of a message, against which a guess could be tested. A keyed one cannot."""
        if not (parts := ID_PARTS.match(node_id)):
            return node_id
        kind, name, rest = parts.groups()
        masked = blake2b((kind + name).encode(), key=self._keys(space)[1], digest_size=MASK_BYTES)
        return kind + masked.hexdigest() + rest
