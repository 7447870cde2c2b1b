"""Users' text as one short line."""

from nucleate.language.lexicon import EMPTY_WORDS
from nucleate.language.text import lower_aligned, split_words

LINE_CHARACTERS = 200
SOUGHT_WORDS = 16


def one_line(text: str) -> str:
    """Users' text on one short line, where it cannot pass for a heading or another item."""
    line = " ".join(text[: 4 * LINE_CHARACTERS].split())
    return line if len(line) <= LINE_CHARACTERS else line[: LINE_CHARACTERS - 1].rstrip() + "…"


def excerpt(text: str, query: str, most: int = LINE_CHARACTERS) -> str:
    """The text from the offset at which `most` characters hold the most words of a query."""
    if len(text) <= most:
        return text
    lower = lower_aligned(text)
    words = [word for word in dict.fromkeys(split_words(query)) if word not in EMPTY_WORDS][:SOUGHT_WORDS]
    # A rare word says more about where to look than one that is everywhere.
    weights = {word: len(word) / count for word in words if (count := lower.count(word))}
    starts = [0, *sorted(max(0, lower.find(word) - most // 4) for word in weights)]
    start = max(
        starts, key=lambda at: sum(each for word, each in weights.items() if word in lower[at : at + most])
    )
    return f"…{text[start:]}" if start else text
