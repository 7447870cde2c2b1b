"""The fold is deterministic. import-linter cannot check the clock of `datetime` or NumPy's random numbers."""

import re
from pathlib import Path

GRAPH = Path(__file__).parents[3] / "graph"
IMPURE = re.compile(
    r"\.(?:now|utcnow|today|astimezone)\(\)|datetime\.now\(|np\.random|\b(?:open|print|hash|id)\("
)


def test_the_fold_uses_no_clock_and_no_randomness():
    pure = [path for path in GRAPH.rglob("*.py") if "store" not in path.relative_to(GRAPH).parts]
    assert len(pure) > 20
    assert [(path.name, found) for path in pure for found in IMPURE.findall(path.read_text())] == []
