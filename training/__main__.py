"""Train the two networks into `language/data/`, or score the packaged ones on the held-out stories."""

import argparse
import json
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from nucleate.language.network import Weights
from training.acts import train_acts
from training.bearings import examples_from, train_bearings
from training.labelled import FOLDER, Story, sentences, stories
from training.replay import using
from training.scoring import figures, findings

FOLDS = 3
STORY_WEIGHT = 2
"""A message in its story is seen this many times as often as a sentence on its own."""

DATA = FOLDER.parent / "language" / "data"


def acts_from(told: list[Story]) -> Weights:
    messages = [each for story in told for each in story.messages.values() if each.role != "calendar"]
    return train_acts([*messages * STORY_WEIGHT, *sentences()])


def train() -> None:
    """The second network learns from acts that the first read in stories which it had not seen."""
    told = stories("train")
    folds = [told[number::FOLDS] for number in range(FOLDS)]
    with ProcessPoolExecutor() as pool:
        acts, *blind = pool.map(
            acts_from, [told, *([each for each in told if each not in fold] for fold in folds)]
        )
    examples = []
    for fold, weights in zip(folds, blind, strict=True):
        with using(weights):
            examples += [example for story in fold for example in examples_from(story)]
    trained: dict[str, Weights] = {"acts": acts, "bearings": train_bearings(examples)}
    for name, weights in trained.items():
        np.savez_compressed(DATA / f"{name}.npz", allow_pickle=False, **weights)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("task", choices=("train", "score"))
    if parser.parse_args().task == "train":
        train()
    else:
        print(json.dumps(figures(each for story in stories("heldout") for each in findings(story))))


if __name__ == "__main__":
    main()
