"""Cutting a message into tokens, and the tokens into clauses."""

import re
from typing import NamedTuple

from nucleate.language.lexicon import VERBS

READ_CHARACTERS = 4000
"""How much of a message is read for acts."""

CAPTION = re.compile(
    r"\[(?:[^\[\]\n]{0,20}\b)?(?:photo|image|picture|video|audio|sticker|attach\w*)\b[^\[\]]*\]", re.I
)
"""What an app wrote about an attachment. Nobody said it."""

TOKEN = re.compile(r"https?://\S+|\d+(?:[:./,]\d+)*\w*|\w+(?:['\u2019]\w+)?|[.!?]+|\n+|(?<!\w)-+|[^\w\s-]")
STOPS = frozenset(".!?\n")
PAUSES = frozenset(",;:-\u2013\u2014()\u2022")
ABBREVIATIONS = frozenset(("dr", "mr", "mrs", "ms", "st", "prof", "vs", "a", "p", "e", "g"))
TURNS = frozenset(("but", "because", "cos", "cuz", "otherwise", "although"))
LINKS = frozenset(("and", "so", "then", "also", "plus", "&", "+"))
OPENERS = (
    VERBS | LINKS | {"i", "i'll", "i'm", "i've", "ill", "im", "ive", "we", "we're", "we'll", "you", "it"}
)
OPENERS |= {"it's", "its", "can", "could", "please", "need", "gotta", "must", "remind", "don't", "dont", "no"}
OPENERS |= {"now", "he", "she", "they", "that's", "thats", "forget", "never", "still", "the", "my"}


class Cut(NamedTuple):
    """A message's tokens in lower case, and the token that each clause starts at."""

    text: str
    tokens: list[str]
    starts: list[int]

    def spans(self) -> list[tuple[int, int]]:
        """Where each clause lies in the text."""
        found = [token.span() for token in TOKEN.finditer(self.text)]
        stops = [*self.starts[1:], len(found)]
        return [(found[first][0], found[stop - 1][1]) for first, stop in zip(self.starts, stops, strict=True)]


def cut(text: str) -> Cut:
    """Cut generously: the network says which clauses only carry on the one before."""
    text = text[:READ_CHARACTERS]
    text = (CAPTION.sub("", text) if "[" in text else text).rstrip()
    if text.isascii():
        tokens = TOKEN.findall(text.lower())
    else:
        tokens = [token.lower().replace("\u2019", "'") for token in TOKEN.findall(text)]
    starts = [0] if tokens else []
    has_word = False
    for at, token in enumerate(tokens[:-1]):
        if token[0] in STOPS or token[0] in PAUSES:
            after = tokens[at + 1][0]
            shortened = token == "." and tokens[at - 1] in ABBREVIATIONS
            if has_word and not shortened and (token[0] == "\n" or after not in STOPS):
                starts.append(at + 1)
                has_word = False
        elif has_word and (token in TURNS or (token in LINKS and tokens[at + 1] in OPENERS)):
            starts.append(at)
            has_word = False
        elif not (token in LINKS or token in TURNS):
            has_word = True
    return Cut(text, tokens, starts)
