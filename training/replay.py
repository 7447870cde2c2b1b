"""Folding a story in memory, with other networks than the packaged ones."""

from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

from nucleate.graph.fold import fold
from nucleate.graph.head import Head
from nucleate.graph.intents import bearings, weighing
from nucleate.graph.log import LoggedEvent
from nucleate.graph.space import Space
from nucleate.language.acts import reader
from nucleate.language.network import Dense, Weights
from nucleate.schemas.decoding import validate
from training.labelled import Story
from training.vocabulary import minilm


@contextmanager
def using(act_weights: Weights, bearing_weights: Weights | None = None) -> Iterator[None]:
    """The packaged task network is out of reach too."""
    act_reader, network = reader.ActReader(act_weights), bearing_weights and Dense(bearing_weights)
    with (
        patch.object(reader, "trained_reader", lambda: act_reader),
        patch.object(bearings, "trained_network", lambda: network),
        patch.object(weighing, "trained_network", lambda: None),
    ):
        yield


def replay(story: Story) -> Space:
    space = Space(Head(name=story.name))
    for position, fields in enumerate(story.events, 1):
        logged = LoggedEvent.arrived(validate(fields), story.now, "story")
        logged.position = position
        fold(space, logged, minilm())
    return space
