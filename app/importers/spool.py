"""A list that moves to a temporary file when it grows."""

import pickle
from array import array
from collections.abc import Iterator
from tempfile import SpooledTemporaryFile
from typing import Generic, TypeVar

from nucleate.importers.scratch import ScratchKey

MEMORY_BYTES = 8 * 1024 * 1024

Item = TypeVar("Item")


class Spool(Generic[Item]):
    """Append everything first, and then read it as often as needed."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(MEMORY_BYTES)  # noqa: SIM115 - `close` does it
        self._offsets = array("q", [0])
        self._key = ScratchKey()

    def append(self, item: Item) -> None:
        sealed = self._key.seal(len(self), pickle.dumps(item))
        self._offsets.append(self._offsets[-1] + self._file.write(sealed))

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, index: int) -> Item:
        self._file.seek(start := self._offsets[index])
        sealed = self._file.read(self._offsets[index + 1] - start)
        item: Item = pickle.loads(self._key.unseal(index, sealed))
        return item

    def __iter__(self) -> Iterator[Item]:
        return map(self.__getitem__, range(len(self)))

    def close(self) -> None:
        self._file.close()
