"""The events that are measured: long conversations between two people."""

import json
import random
import re
import sys
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import accumulate, cycle
from pathlib import Path
from typing import Any

from nucleate.generate import generate

Event = dict[str, Any]

TRAINING = Path(__file__).parent.parent / "training"
START = datetime(2001, 1, 1, tzinfo=UTC)
SITTING_EVENTS = 22
SWAPPED_WORDS = 0.15
LONG_WORD = 5
ERRANDS_KEPT = 0.1
JOINED_MESSAGES = 0.25
"""These two bring the count of intents, and of words a message, near those of LoCoMo and REALTALK."""

SPEAKERS = (("Ada", "user"), ("Tom", "other"))


class Stream:
    """Messages from a folder of conversations, over and over, or else generated ones like them."""

    def __init__(self, conversations: Path | None, scale: float = 1) -> None:
        self._texts = _read(conversations) if conversations else _generated()
        self._scale = scale

    def scaled(self, size: int) -> int:
        return max(round(size * self._scale), 1)

    def events(self, size: int, spaces: int, prefix: str = "space") -> Iterator[Event]:
        """`size` events. The spaces take turns a sitting at a time, and each has a sitting a day."""
        for number in range(size):
            sitting, turn = divmod(number, SITTING_EVENTS)
            speaker, role = SPEAKERS[turn % 2]
            at = START + timedelta(days=sitting // spaces, minutes=turn)
            yield {
                "type": "chat",
                "space": f"{prefix}-{sitting % spaces}",
                "id": f"m{number}",
                "at": at.isoformat(),
                "speaker": speaker,
                "role": role,
                "text": next(self._texts),
            }


def _read(folder: Path) -> Iterator[str]:
    files = [json.loads(path.read_text("utf-8")) for path in sorted(folder.rglob("*.json"))]
    texts = [event["text"] for file in files for event in file["events"] if "text" in event]
    if not texts:
        raise SystemExit(f'{folder} holds no JSON file of the form {{"events": [...]}}.')
    return cycle(texts)


def _generated() -> Iterator[str]:
    """What is said in `nucleate generate personal`. Real people keep finding new topics, and so some long
    words are swapped for others, drawn by Zipf's law."""
    rng = random.Random(1)
    stories = " ".join(path.read_text("utf-8") for path in sorted(TRAINING.glob("stories/train/*.txt")))
    words = sorted(set(re.findall(rf"\b[a-z]{{{LONG_WORD},}}\b", stories)))
    rng.shuffle(words)
    weights = list(accumulate(1 / rank for rank in range(20, 20 + len(words))))
    said = (
        event["text"]
        for event in generate("personal", sys.maxsize, start=START.date())
        if event["type"] == "chat" and (event.get("thread") != "assistant" or rng.random() < ERRANDS_KEPT)
    )
    for text in said:
        longer = f"{text} {next(said)}" if rng.random() < JOINED_MESSAGES else text
        yield " ".join(
            rng.choices(words, cum_weights=weights)[0]
            if len(word) >= LONG_WORD and rng.random() < SWAPPED_WORDS
            else word
            for word in longer.split()
        )
