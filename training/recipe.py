"""The order in which the packaged weights are made."""

from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple
from zlib import crc32

import numpy as np

from nucleate.language.network import Weights
from training.acts import train_acts
from training.bearings import bearing_examples
from training.classifier import Example, train_classifier
from training.drills import drills
from training.labelled import FOLDER, Message, Story, as_story, sentences, stories
from training.replay import using
from training.subjects import subject_direction
from training.tasks import task_examples
from training.word_vectors import topic_table

SPLITS = 3
STORY_WEIGHT = 2
"""A message in its story is seen this many times as often as a sentence on its own."""

BEARING_UNITS, TASK_UNITS = 48, 16


def save(name: str, weights: Weights) -> None:
    np.savez_compressed(FOLDER.parent / "language" / "data" / f"{name}.npz", allow_pickle=False, **weights)


class Split(NamedTuple):
    """A part of the data, and an act network that has not seen it."""

    told: list[Story]
    alone: list[Message]
    acts: Weights


def acts_from(told: list[Story], alone: list[Message]) -> Weights:
    said = [each for story in told * STORY_WEIGHT + drills(told) for each in story.messages.values()]
    return train_acts([each for each in said + alone if each.role != "calendar"])


def _split_of(message: Message) -> int:
    """By its text, so that both roles' copies are held back together."""
    return crc32(message.text.encode()) % SPLITS


def blind_acts(told: list[Story], alone: list[Message]) -> tuple[Weights, list[Split]]:
    def without(items: list[Story], split: int) -> list[Story]:
        return [each for number, each in enumerate(items) if number % SPLITS != split]

    splits = range(SPLITS + 1)  # the last leaves nothing out
    with ProcessPoolExecutor() as pool:
        *blind, acts = pool.map(
            acts_from,
            [without(told, each) for each in splits],
            [[one for one in alone if _split_of(one) != each] for each in splits],
        )
    return acts, [
        Split(told[split::SPLITS], [one for one in alone if _split_of(one) == split], each)
        for split, each in enumerate(blind)
    ]


def for_bearings(split: Split) -> list[Example]:
    with using(split.acts):
        return [each for story in split.told + drills(split.told) for each in bearing_examples(story)]


def for_tasks(split: Split, bearings: Weights) -> list[Example]:
    with using(split.acts, bearings):
        told = [*split.told, *drills(split.told), *map(as_story, split.alone)]
        return [each for story in told for each in task_examples(story)]


def train() -> None:
    """The later networks learn from acts as they are read in text that is new, mistakes included."""
    told, alone = stories("train"), list(sentences())
    topics = topic_table([*(each for story in told for each in story.messages.values()), *alone])
    save("topics", topics)
    save("subjects", subject_direction(topics))
    acts, splits = blind_acts(told, alone)
    save("acts", acts)
    bearings = train_classifier([each for split in splits for each in for_bearings(split)], BEARING_UNITS)
    save("bearings", bearings)
    save(
        "tasks",
        train_classifier([each for split in splits for each in for_tasks(split, bearings)], TASK_UNITS),
    )
