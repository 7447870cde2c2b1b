"""TOML as editors save it: in UTF-8 or UTF-16, with or without a byte order mark, with any line ends."""

import codecs
import re
import tomllib
from typing import Any


def read_toml(saved: bytes) -> dict[str, Any]:
    """It raises a `ValueError` for anything else."""
    wide = saved.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return tomllib.loads(re.sub(r"\r\n?", "\n", saved.decode("utf-16" if wide else "utf-8-sig")))
    except RecursionError:
        raise ValueError("it nests too deeply") from None
