"""Before Python 3.11.5, and so on Debian 12, a possessive repeat of a group can end in the wrong place."""

import re
from pathlib import Path

from nucleate.language.text import MARGIN, tokenize

ROOT = Path(__file__).parents[2]
POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{[\d,]+\})\+")


def test_groups_are_repeated_atomically_instead():
    folders = [ROOT / name for name in ("app", "schemas", "language", "graph", "streams")]
    files = [path for folder in folders for kind in ("py", "toml") for path in folder.rglob(f"*.{kind}")]
    assert len(files) > 100
    assert [path.name for path in files if POSSESSIVE_GROUP.search(path.read_text())] == []


def test_a_token_does_not_keep_the_mark_that_could_have_joined_it_to_the_next():
    assert tokenize("Tom' and Jo-").written[MARGIN:-MARGIN] == ["Tom", "'", "and", "Jo", "-", "\n"]
