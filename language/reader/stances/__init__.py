"""Read clear statements of a decision, a tradeoff or a constraint, and the amounts in a text."""

from nucleate.language.reader.stances.amounts import Amount, amounts_in
from nucleate.language.reader.stances.find import stances_in
from nucleate.language.reader.stances.stance import Bound, Stance

__all__ = ["Amount", "Bound", "Stance", "amounts_in", "stances_in"]
