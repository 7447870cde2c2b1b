"""The word lists in `data/`."""

from importlib.resources import files


def word_list(name: str) -> frozenset[str]:
    """The words of `data/NAME.txt`, which are separated by white space. `#` starts a comment."""
    text = files("nucleate.language").joinpath("data", f"{name}.txt").read_text("utf-8")
    return frozenset(word for line in text.splitlines() for word in line.partition("#")[0].split())


FUNCTION_WORDS = word_list("function_words")
EMPTY_WORDS = FUNCTION_WORDS | word_list("small_talk")
