"""The types of signal. The rule that sends one names it, so they are read from the source."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
SUBJECTS = "calendar|concept|constraint|decision|entity|episode|intent|merge|saga|signal|space|tradeoff"
TYPE = re.compile(rf'"((?:{SUBJECTS})\.[a-z_]+)"')
COMPOSED = re.compile(r'announce\(\s*f"([^"]+)"')
FIELD = re.compile(r"\{\w+\.(\w+)}")
"""Such as the node's status, whose values are promised among the results."""


def promises():
    for folder in ("graph", "streams"):
        for path in (ROOT / folder).rglob("*.py"):
            source = path.read_text("utf-8")
            yield from TYPE.findall(source)
            yield from (FIELD.sub(r"<the node's \1>", each) for each in COMPOSED.findall(source))
