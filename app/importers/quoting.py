"""Each app's way of quoting, written as the `>` lines that the reader takes for someone else's words."""

import re
from collections.abc import Iterable

from nucleate.importers.messages import split_text
from nucleate.streams.erasure.selection import MESSAGE_CHARACTERS

UNKNOWN_AUTHOR = "someone"
"""The `forwarded_from` of a forward whose export does not say who wrote it."""

LINE_CHARACTERS = MESSAGE_CHARACTERS // 4
"""A long message is then split between two quoted lines, so each part's lines keep their marks."""

CODE_OR_QUOTED_REST = re.compile(r"```.*?```|^(?P<mark>>>>)(?!>)", re.MULTILINE | re.DOTALL)


def quoted_lines(text: str) -> str:
    lines = ([*split_text(line, LINE_CHARACTERS)] or [""] for line in text.strip().splitlines())
    return "\n".join(f"> {part}".rstrip() for parts in lines for part in parts)


def join_pieces(pieces: Iterable[tuple[str, bool]]) -> str:
    """Join a message's pieces. One that is flagged as a quote gets lines of its own."""
    joined: list[str] = []
    after_quote = False
    for text, is_quote in pieces:
        if piece := quoted_lines(text) if is_quote else text:
            apart = joined and (is_quote or after_quote) and "\n" not in (joined[-1][-1], piece[0])
            joined.append(f"\n{piece}" if apart else piece)
            after_quote = is_quote
    return "".join(joined)


def expand_block_quote(text: str) -> str:
    """In Slack and Discord, a line that opens with `>>>` outside code quotes the rest of the message."""
    for found in CODE_OR_QUOTED_REST.finditer(text):
        if found["mark"] and (rest := text[found.end() :].strip()):
            return text[: found.start()] + quoted_lines(rest)
    return text


def with_forwards(comment: str, forwards: list[tuple[str, str]]) -> tuple[str, str | None]:
    """The text and `forwarded_from` of a message that passes on others, each an author and a text.

    One that is passed on without a comment is the whole message. Otherwise they are quoted below the comment.
    """
    forwards = [(author, text) for author, text in forwards if text.strip()]
    if len(forwards) == 1 and not comment.strip():
        author, text = forwards[0]
        return text, author.strip() or UNKNOWN_AUTHOR
    quotes = ((f"{author}: {text}" if author else text, True) for author, text in forwards)
    return join_pieces([(expand_block_quote(comment), False), *quotes]), None
