"""Cutting a text into sentences."""

import re

# It opens with a plain class of characters, which lets the search skip ahead.
_END = re.compile(
    r"""[\n|.!?] (?: (?<=[\n|]) | (?<!\b(?i:dr|mr|ms|st|vs)\.) (?<!\b(?i:mrs)\.) ["')]? (?=\s) )""",
    re.VERBOSE,
)


def sentences_of(text: str) -> list[str]:
    """Each sentence, with the mark that ends it."""
    stops = [end.end() for end in _END.finditer(text)]
    return [text[start:stop] for start, stop in zip([0, *stops], [*stops, len(text)], strict=True)]
