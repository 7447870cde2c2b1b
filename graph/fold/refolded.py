"""A rebuild comes last in the log that it replays, so folding it marks the refold's end."""

from nucleate.graph.rules import Stage, rule
from nucleate.graph.step import Step
from nucleate.schemas import Rebuild


@rule(Stage.NOTICE, Rebuild)
def announce_refold(step: Step) -> None:
    step.announce("space.refolded", None, "The space was folded again from its stored events.")
