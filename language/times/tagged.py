"""The times of one clause: what the reader tagged, in any language, and what the English grammar finds."""

from collections.abc import Sequence
from datetime import datetime

from nucleate.language.embedding.word_bags import content_words_in, vector_of
from nucleate.language.text import split_words
from nucleate.language.times.model import TimeMention
from nucleate.language.times.spans import read_times

LINKING_WORDS = frozenset(
    ("at", "on", "in", "by", "for", "from", "before", "until", "till", "the", "of", "and")
)


def times_of_clause(
    text: str, tagged: Sequence[tuple[int, int]], found: list[TimeMention], now: datetime, *, day_first: bool
) -> list[TimeMention]:
    """`found` is what `find_times` gives in the clause. It stands if nothing was tagged.

    The grammar sees the whole sentence, so in English it goes first. In another language it would see only
    the digits of "morgen om 9:00", and take them for today's.
    """
    if not tagged:
        return found
    inside = [
        each for each in found if any(each.span[0] < stop and start < each.span[1] for start, stop in tagged)
    ]
    rest = "".join(
        " " if any(each.span[0] <= at < each.span[1] for each in inside) or at == stop else text[at]
        for start, stop in tagged
        for at in range(start, stop + 1)
    )
    if inside and LINKING_WORDS.issuperset(split_words(rest)):
        return inside
    english = all(vector_of(word) is not None for word in content_words_in(rest))
    return read_times(text, tagged, now, day_first=day_first) or [
        each for each in inside if english or each.dated
    ]
