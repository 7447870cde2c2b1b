"""What waits in a temporary file is encrypted with a key that only this process ever has.

So an import leaves no words on disk, whether or not its store is sealed.
"""

import io
import os
from tempfile import TemporaryFile
from typing import Any

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

KEY_BYTES = 32
NONCE_BYTES = 12
BLOCK_BYTES = 16


class ScratchKey:
    """For numbered records. Each number is used once."""

    def __init__(self) -> None:
        self._cipher = AESGCM(os.urandom(KEY_BYTES))

    def seal(self, number: int, record: bytes) -> bytes:
        return self._cipher.encrypt(number.to_bytes(NONCE_BYTES), record, None)

    def unseal(self, number: int, sealed: bytes) -> bytes:
        return self._cipher.decrypt(number.to_bytes(NONCE_BYTES), sealed, None)


class ScratchFile(io.RawIOBase):
    """Write it once, from start to end, and then read it anywhere."""

    def __init__(self) -> None:
        self._file = TemporaryFile()  # noqa: SIM115 - `close` does it
        self._key = algorithms.AES(os.urandom(KEY_BYTES))

    def _turned(self, position: int, content: bytes) -> bytes:
        block, skipped = divmod(position, BLOCK_BYTES)
        stream = Cipher(self._key, modes.CTR(block.to_bytes(BLOCK_BYTES))).encryptor()
        return stream.update(bytes(skipped) + content)[skipped:]

    def write(self, content: Any) -> int:
        return self._file.write(self._turned(self.tell(), content))

    def readinto(self, buffer: Any) -> int:
        content = self._turned(self.tell(), self._file.read(len(buffer)))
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
