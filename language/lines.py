"""Users' text as one short line."""

LINE_CHARACTERS = 200


def one_line(text: str) -> str:
    """Users' text on one short line, where it cannot pass for a heading or another item."""
    line = " ".join(text[: 4 * LINE_CHARACTERS].split())
    return line if len(line) <= LINE_CHARACTERS else line[: LINE_CHARACTERS - 1].rstrip() + "…"
