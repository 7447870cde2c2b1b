"""Folding a story in memory, with other networks than the packaged ones."""

from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.core.pipeline import fold
from nucleate.graph.core.space import Space
from nucleate.graph.intents import matching, task_classifier
from nucleate.language.network import Dense, Weights
from nucleate.language.reader import acts
from nucleate.schemas.decoding import validate
from training.labelled import Story
from training.vocabulary import minilm


@contextmanager
def using(act_weights: Weights, bearing_weights: Weights | None = None) -> Iterator[None]:
    """The packaged task network is out of reach too."""
    act_reader, network = acts.ActReader(act_weights), bearing_weights and Dense(bearing_weights)
    with (
        patch.object(acts, "trained_reader", lambda: act_reader),
        patch.object(matching, "link_network", lambda: network),
        patch.object(task_classifier, "task_network", lambda: None),
    ):
        yield


def replay(story: Story) -> Space:
    space = Space(SpaceMeta(name=story.name))
    for position, fields in enumerate(story.events, 1):
        logged = LoggedEvent.arrived(validate(fields), story.now, "story")
        logged.position = position
        fold(space, logged, minilm())
    return space
