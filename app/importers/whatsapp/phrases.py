"""The words of phrases.toml, ready to match."""

import re
import tomllib
from importlib.resources import files

_LISTS = tomllib.loads(files(__package__).joinpath("phrases.toml").read_text("utf-8"))


def _any_of(name: str) -> str:
    return f"(?:{'|'.join(_LISTS[name])})"


FILLERS = frozenset(_LISTS["fillers"])
PERIODS: dict[str, int] = {word: int(hour) for hour, words in _LISTS["periods"].items() for word in words}
PLACEHOLDER = re.compile(_any_of("placeholders") + r"\.?", re.IGNORECASE)
ATTACHED = re.compile(rf".+\.\w+ \({_any_of('attached')}\)", re.IGNORECASE)
EDITED = re.compile(_any_of("edited"), re.IGNORECASE)
NOTICE = re.compile(_any_of("notices"), re.IGNORECASE)
TITLES = [re.compile(pattern, re.IGNORECASE) for pattern in _LISTS["titles"]]
