"""The steps that make the packaged weights, in their order."""

import random
from pathlib import Path
from unittest.mock import patch

import numpy as np

from nucleate.language.network import Weights
from nucleate.language.reader import message
from nucleate.language.reader.message import windows_of, without_markup
from nucleate.language.reader.pieces import Pieces
from training.encoder import Parameters, fine_tune, initial_parameters, input_ranges
from training.export import write_encoder, write_gate
from training.gate import train_gate
from training.labelled import FOLDER, sentences, stories
from training.learning import Array, train_classifier
from training.mixture import Mixture
from training.pieces import write_pieces
from training.replay import link_examples
from training.word_vectors import subject_direction, topic_table

DATA = FOLDER.parent / "language" / "data"
READER = DATA / "reader"

ROUNDS = ((4, 1.0, 3e-4), (6, 1.0, 2.5e-4), (2, 1.0, 1.3e-4), (1, 0.25, 5e-5))
"""Each round's epochs, the share of an epoch that it takes, and its highest learning rate."""

CALIBRATION_TEXTS = 3000
GATE_TALK = 8000
"""The gate also learns from this many further rows of each set of talk."""

LINK_UNITS = 48


def make_words(_: Path) -> None:
    messages = [*(each for story in stories("train") for each in story.messages.values()), *sentences()]
    topics = topic_table(messages)
    _save("topics", topics)
    _save("subjects", subject_direction(topics))


def make_pieces(_: Path) -> None:
    write_pieces(READER)


def make_encoder(public: Path) -> None:
    mixture, parameters = Mixture(public), initial_parameters()
    for seed, (count, share, rate) in enumerate(ROUNDS, 1):
        rng = random.Random(seed)
        epochs = (mixture.epoch(rng) for _ in range(count))
        fine_tune(parameters, [rng.sample(each, round(share * len(each))) for each in epochs], rate)
    export_encoder(parameters, mixture)


def export_encoder(parameters: Parameters, mixture: Mixture) -> None:
    rng = random.Random(0)
    texts = [each.rows for each in rng.sample(mixture.epoch(rng), CALIBRATION_TEXTS)]
    write_encoder(_arrays(parameters), input_ranges(parameters, texts), READER / "encoder.onnx")


def make_gate(public: Path) -> None:
    mixture, rng = Mixture(public), random.Random(0)
    talk = (without_markup(each.text)[0] for each in mixture.talk(GATE_TALK, rng))
    texts = [window.rows for text in talk for window in windows_of(text, Pieces(text))]
    write_gate(
        _arrays(train_gate([*texts, *(each.rows for each in mixture.epoch(rng))])), READER / "gate.onnx"
    )


def make_links(public: Path) -> None:
    conversations = [*stories("train"), *Mixture(public).drills]
    # With no gate there are more faint mentions to learn from.
    with patch.object(message, "are_small_talk", lambda windows: [False] * len(windows)):
        examples = [each for story in conversations for each in link_examples(story)]
    _save("links", train_classifier(examples, LINK_UNITS))


def _arrays(parameters: Parameters) -> dict[str, Array]:
    return {name: value.numpy(force=True) for name, value in parameters.items()}


def _save(name: str, weights: Weights) -> None:
    np.savez_compressed(DATA / f"{name}.npz", allow_pickle=False, **weights)
