"""What is found."""

import operator
from typing import Literal, NamedTuple

from nucleate.language.reader.stances.amounts import CURRENCIES, Amount

Comparator = Literal["<", "<=", ">", ">="]
Confidence = Literal["tentative", "held", "committed"]

_COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Bound(NamedTuple):
    comparator: Comparator
    amount: float
    unit: str
    """As in an `Amount`. "money" is a sum in a currency that was not named: "the budget is 8k"."""

    def allows(self, amount: Amount) -> bool | None:
        """Whether an amount keeps within it, or None if it measures something else."""
        if amount.unit != self.unit and not (self.unit == "money" and amount.unit in CURRENCIES):
            return None
        return bool(_COMPARE[self.comparator](amount.value, self.amount))


class Stance(NamedTuple):
    kind: Literal["decision", "tradeoff", "constraint"]
    summary: str
    topic: tuple[str, ...]
    """The words that say what it is about, in lower case, without those of the reason."""
    reason: str = ""
    confidence: Confidence | None = None
    """Only a decision has one."""
    choice: str = ""
    """Empty in a decision that only rejects something."""
    rejected: str = ""
    poles: tuple[str, ...] = ()
    bound: Bound | None = None
