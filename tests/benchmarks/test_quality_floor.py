"""The intents of the held-out stories are found at least as well as docs/benchmarks.md says, or nearly.

The fold is deterministic, so the margins are not for noise. Each lets a change trade a few cases for a gain
elsewhere. Raise a floor when its figure improves, and fit nothing to these stories.
"""

from training.labelled import stories
from training.scoring import figures, findings

FLOORS = {
    "f1": 0.835,
    "precision": 0.9,
    "recall": 0.77,
    "due_right": 0.76,
    "closed_right": 0.445,
    "emergent_recall": 0.44,
}
WRONGLY_CLOSED_CEILING = 0.085


def test_judgement_of_the_held_out_stories_has_not_got_worse():
    measured = figures(each for story in stories("heldout") for each in findings(story))
    assert {name: measured[name] for name, floor in FLOORS.items() if measured[name] < floor} == {}
    assert measured["wrongly_closed"] <= WRONGLY_CLOSED_CEILING
