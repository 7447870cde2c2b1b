"""The intents of the held-out stories are found at least as well as docs/benchmarks.md says, or nearly.

The fold is deterministic, so the margins are not for noise. Each lets a change trade a few cases for a gain
elsewhere. Raise a floor when its figure improves, and train on none of these stories.
"""

from training.labelled import stories
from training.scoring import figures, findings

FLOORS = {
    "f1": 0.79,
    "precision": 0.87,
    "recall": 0.72,
    "due_right": 0.735,
    "closed_right": 0.4,
    "emergent_recall": 0.49,
}
WRONGLY_CLOSED_CEILING = 0.075


def test_judgement_of_the_held_out_stories_has_not_got_worse():
    measured = figures(each for story in stories("heldout") for each in findings(story))
    assert {name: measured[name] for name, floor in FLOORS.items() if measured[name] < floor} == {}
    assert measured["wrongly_closed"] <= WRONGLY_CLOSED_CEILING
