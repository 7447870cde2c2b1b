"""The patterns in `data/phrases.toml`."""

import re
import tomllib
from importlib.resources import files

_SOURCE = tomllib.loads(files("nucleate.language").joinpath("data", "phrases.toml").read_text("utf-8"))

PHRASES = {
    name: re.compile(pattern.replace("'", "['\u2019]"), re.IGNORECASE | re.VERBOSE)
    for name, pattern in _SOURCE["patterns"].items()
}
TROUBLE_NOUNS: dict[str, str] = {
    word: noun for noun, words in _SOURCE["troubles"].items() for word in words.split()
}
