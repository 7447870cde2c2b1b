"""The tables in `data/`, and the plain form of a text that they are matched against."""

import re
import tomllib
from importlib.resources import files
from typing import Any

READ_CHARACTERS = 4000
"""How much of a message is read for names, claims and stances."""

_LINK = re.compile(r"https?://\S+")


def table(name: str) -> dict[str, Any]:
    """The contents of `data/NAME.toml`."""
    return tomllib.loads(files("nucleate.language").joinpath("data", f"{name}.toml").read_text("utf-8"))


def entries(listed: str) -> frozenset[str]:
    """The entries of a list, which are separated by white space. `_` joins the words of one entry."""
    return frozenset(entry.replace("_", " ") for entry in listed.split())


def plain(text: str) -> str:
    """The part of a text that is read, with straight quotes and without links."""
    text = text[:READ_CHARACTERS]
    if not text.isascii():
        text = text.replace("\u2019", "'").replace("\u2018", "'")
        text = text.replace("\u201c", '"').replace("\u201d", '"')
    return _LINK.sub("|", text) if "://" in text else text
