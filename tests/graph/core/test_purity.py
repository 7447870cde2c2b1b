"""What import-linter cannot see: `datetime` and NumPy hold a clock and dice of their own."""

import re
from pathlib import Path

GRAPH = Path(__file__).parents[3] / "graph"
IMPURE = re.compile(
    r"\.(?:now|utcnow|today|astimezone)\(\)|datetime\.now\(|np\.random|\b(?:open|print|hash|id)\("
)


def test_the_fold_asks_no_clock_and_rolls_no_dice():
    pure = [path for path in GRAPH.rglob("*.py") if "store" not in path.relative_to(GRAPH).parts]
    assert len(pure) > 20
    assert [(path.name, found) for path in pure for found in IMPURE.findall(path.read_text())] == []
