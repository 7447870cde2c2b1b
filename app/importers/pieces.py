"""Cut an overlong text where a reader would."""

from collections.abc import Iterator

BREAKS = ("\n\n", "\n", ". ", "\u3002", " ")


def pieces(text: str, longest: int) -> Iterator[str]:
    """A cut depends only on the text before it, so a text that grows keeps its first pieces."""
    start = 0
    while start < len(text):
        end = start + longest
        if end < len(text):
            found = ((text.rfind(mark, start + longest // 2, end), mark) for mark in BREAKS)
            end = next((position + len(mark) for position, mark in found if position >= 0), end)
        if piece := text[start:end].strip():
            yield piece
        start = end
