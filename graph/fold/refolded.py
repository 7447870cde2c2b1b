"""The command that starts a refold comes last in the log that it replays, so folding it marks the end."""

from nucleate.graph.remains import Forgot
from nucleate.graph.rules import Stage, rule
from nucleate.graph.step import Step
from nucleate.schemas import Erase, Rebuild


@rule(Stage.NOTICE, Rebuild, Forgot)
def announce_refold(step: Step) -> None:
    step.announce("space.refolded", None, "The space was folded again from its stored events.")


@rule(Stage.NOTICE, Erase)
def announce_erasure(step: Step) -> None:
    step.announce("space.erased", None, "All that the space held was removed.")
