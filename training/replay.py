"""Folding a story in memory, with other networks than the packaged ones."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from unittest.mock import patch

from nucleate import Settings
from nucleate.graph.fold import fold
from nucleate.graph.head import Head
from nucleate.graph.intents import bearings
from nucleate.graph.log import LoggedEvent
from nucleate.graph.space import Space
from nucleate.language import load_encoder
from nucleate.language.acts import reader
from nucleate.language.encoder import Encoder
from nucleate.language.network import Dense, Weights
from nucleate.schemas.decoding import validate
from training.labelled import Story


@cache
def _encoder() -> Encoder:
    return load_encoder("minilm", cache=Settings().cache, model=Settings().model)


@contextmanager
def using(acts: Weights, links: Weights | None = None) -> Iterator[None]:
    act_reader, network = reader.ActReader(acts), links and Dense(links)
    with (
        patch.object(reader, "trained_reader", lambda: act_reader),
        patch.object(bearings, "trained_network", lambda: network),
    ):
        yield


def replay(story: Story) -> Space:
    space = Space(Head(name=story.name))
    for position, fields in enumerate(story.events, 1):
        logged = LoggedEvent.arrived(validate(fields), story.now, "story")
        logged.position = position
        fold(space, logged, _encoder())
    return space
