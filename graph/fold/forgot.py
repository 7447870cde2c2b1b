"""Forgetting a part of a dismissed intent's evidence does not bring it back."""

from nucleate.graph.ids import event_node_id
from nucleate.graph.intents.life import move
from nucleate.graph.nodes.intent import StoredIntent
from nucleate.graph.remains import Forgot
from nucleate.graph.rules import Stage, rule
from nucleate.graph.step import Step


@rule(Stage.FOLLOW, Forgot)
def keep_dismissed(step: Step) -> None:
    """The dismissal's own anchors miss an heir that is founded by something said after it."""
    assert isinstance(step.event, Forgot)
    for left in map(set, step.event.dismissed):
        shares = {
            intent.id: (shared, intent)
            for intent in step.space.every(StoredIntent)
            if (shared := len(left.intersection(map(event_node_id, intent.evidence))))
        }
        if shares and all(intent.status != "dismissed" for _, intent in shares.values()):
            heir = max(sorted(shares), key=lambda each: shares[each][0])
            move(step, shares[heir][1], "dismiss", "The owner dismissed it.")
