"""The order in which the packaged weights are made."""

from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple
from zlib import crc32

import numpy as np

from nucleate.language.network import Weights
from training.acts import train_acts
from training.drills import drills
from training.labelled import FOLDER, Message, Story, as_story, sentences, stories
from training.learning import Example, train_classifier
from training.replay import link_examples, task_examples, using_weights
from training.word_vectors import subject_direction, topic_table

SPLITS = 3
STORY_WEIGHT = 2
"""A message in its story is seen this many times as often as a sentence on its own."""

LINK_UNITS, TASK_UNITS = 48, 16


class Split(NamedTuple):
    """A part of the data, and an act network that has not seen it."""

    conversations: list[Story]
    messages: list[Message]
    acts: Weights


def train() -> None:
    """Train every network. The later ones learn from acts read in unseen text, mistakes included."""
    conversations, messages = stories("train"), list(sentences())
    topics = topic_table([*(each for story in conversations for each in story.messages.values()), *messages])
    _save("topics", topics)
    _save("subjects", subject_direction(topics))
    acts, splits = _cross_train_acts(conversations, messages)
    _save("acts", acts)
    links = train_classifier([each for split in splits for each in _link_examples(split)], LINK_UNITS)
    _save("links", links)
    _save(
        "tasks",
        train_classifier([each for split in splits for each in _task_examples(split, links)], TASK_UNITS),
    )


def _cross_train_acts(conversations: list[Story], messages: list[Message]) -> tuple[Weights, list[Split]]:
    """The act network trained on everything, and for each split one that was trained without it."""

    def without(items: list[Story], split: int) -> list[Story]:
        return [each for number, each in enumerate(items) if number % SPLITS != split]

    splits = range(SPLITS + 1)  # the last leaves nothing out
    with ProcessPoolExecutor() as pool:
        *held_out, acts = pool.map(
            _train_acts_on,
            [without(conversations, each) for each in splits],
            [[one for one in messages if _split_of(one) != each] for each in splits],
        )
    return acts, [
        Split(conversations[split::SPLITS], [one for one in messages if _split_of(one) == split], each)
        for split, each in enumerate(held_out)
    ]


def _train_acts_on(conversations: list[Story], messages: list[Message]) -> Weights:
    in_stories = [
        each
        for story in conversations * STORY_WEIGHT + drills(conversations)
        for each in story.messages.values()
    ]
    return train_acts([each for each in in_stories + messages if each.role != "calendar"])


def _split_of(message: Message) -> int:
    """By its text, so that both roles' copies are held back together."""
    return crc32(message.text.encode()) % SPLITS


def _link_examples(split: Split) -> list[Example]:
    with using_weights(split.acts):
        return [
            each
            for story in split.conversations + drills(split.conversations)
            for each in link_examples(story)
        ]


def _task_examples(split: Split, links: Weights) -> list[Example]:
    with using_weights(split.acts, links):
        conversations = [*split.conversations, *drills(split.conversations), *map(as_story, split.messages)]
        return [each for story in conversations for each in task_examples(story)]


def _save(name: str, weights: Weights) -> None:
    np.savez_compressed(FOLDER.parent / "language" / "data" / f"{name}.npz", allow_pickle=False, **weights)
