"""Temporary storage for an import, encrypted with keys that only this process ever has.

So an import leaves no readable text on disk, whether or not its store is encrypted.
"""

import io
import os
import pickle
from array import array
from collections.abc import Iterator
from tempfile import SpooledTemporaryFile, TemporaryFile
from typing import Any, Generic, TypeVar

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

MEMORY_BYTES = 8 * 1024 * 1024
KEY_BYTES = 32
NONCE_BYTES = 12
BLOCK_BYTES = 16

Item = TypeVar("Item")


class Spool(Generic[Item]):
    """A list that moves to a temporary file when it grows. Append everything first, and then read."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(MEMORY_BYTES)  # noqa: SIM115 - `close` does it
        self._offsets = array("q", [0])
        self._cipher = AESGCM(os.urandom(KEY_BYTES))

    def append(self, item: Item) -> None:
        encrypted = self._cipher.encrypt(len(self).to_bytes(NONCE_BYTES), pickle.dumps(item), None)
        self._offsets.append(self._offsets[-1] + self._file.write(encrypted))

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, index: int) -> Item:
        self._file.seek(start := self._offsets[index])
        encrypted = self._file.read(self._offsets[index + 1] - start)
        item: Item = pickle.loads(self._cipher.decrypt(index.to_bytes(NONCE_BYTES), encrypted, None))
        return item

    def __iter__(self) -> Iterator[Item]:
        return map(self.__getitem__, range(len(self)))

    def close(self) -> None:
        self._file.close()


class ScratchFile(io.RawIOBase):
    """A temporary file that is written once, from start to end, and then read anywhere."""

    def __init__(self) -> None:
        self._file = TemporaryFile()  # noqa: SIM115 - `close` does it
        self._key = algorithms.AES(os.urandom(KEY_BYTES))

    def write(self, content: Any) -> int:
        return self._file.write(self._apply_keystream(self.tell(), content))

    def readinto(self, buffer: Any) -> int:
        content = self._apply_keystream(self.tell(), self._file.read(len(buffer)))
        buffer[: len(content)] = content
        return len(content)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._file.seek(offset, whence)

    def seekable(self) -> bool:
        return True

    def readable(self) -> bool:
        return True

    def close(self) -> None:
        super().close()
        self._file.close()

    def _apply_keystream(self, position: int, content: bytes) -> bytes:
        """In counter mode, this both encrypts and decrypts."""
        block, skipped = divmod(position, BLOCK_BYTES)
        stream = Cipher(self._key, modes.CTR(block.to_bytes(BLOCK_BYTES))).encryptor()
        return stream.update(bytes(skipped) + content)[skipped:]
