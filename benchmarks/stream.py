"""The events that are measured: long conversations between two people."""

import json
import random
import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import accumulate, count, cycle
from pathlib import Path
from typing import Any

Event = dict[str, Any]

TRAINING = Path(__file__).parent.parent / "training"
MARK = re.compile(r"\{[^:}]*: |\}")
START = datetime(2001, 1, 1, tzinfo=UTC)
SITTING_EVENTS = 22
SWAPPED_WORDS = 0.15
LONG_WORD = 5
TASK_LINES_KEPT = 0.1
SPEAKERS = (("Ada", "user"), ("Tom", "other"))


class Stream:
    """Messages from a folder of conversations, over and over, or else generated ones like them."""

    def __init__(self, conversations: Path | None) -> None:
        self._texts = _read(conversations) if conversations else _generated()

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
    """Small talk with some long words swapped for others, drawn by Zipf's law, so that topics keep coming."""
    chance = random.Random(1)
    lines = [
        MARK.sub("", line[2:]).split()
        for path in sorted(TRAINING.glob("sentences/pals-*.txt"))
        for line in path.read_text("utf-8").splitlines()
        if "{" not in line or chance.random() < TASK_LINES_KEPT
    ]
    stories = " ".join(path.read_text("utf-8") for path in sorted(TRAINING.glob("stories/train/*.txt")))
    words = sorted(set(re.findall(rf"\b[a-z]{{{LONG_WORD},}}\b", stories)))
    chance.shuffle(words)
    weights = list(accumulate(1 / rank for rank in range(20, 20 + len(words))))
    for _ in count():
        yield " ".join(
            chance.choices(words, cum_weights=weights)[0]
            if len(word) >= LONG_WORD and chance.random() < SWAPPED_WORDS
            else word
            for word in chance.choice(lines)
        )
