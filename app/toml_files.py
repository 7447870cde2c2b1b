"""Read TOML in whichever encoding, and with whichever line ends, an editor saved it."""

import tomllib
from typing import Any

from nucleate.charsets import to_utf8


def read_toml(content: bytes) -> dict[str, Any]:
    """Raises `ValueError` if the content is not TOML."""
    try:
        return tomllib.loads(to_utf8(content).decode())
    except RecursionError:
        raise ValueError("it nests too deeply") from None
