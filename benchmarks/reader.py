"""What the reader costs: bulk ingest beside the first release, and reading beside reading with no gate."""

import json
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

from benchmarks.figures import Figure, seconds_for
from benchmarks.peers import bulk_ingest
from benchmarks.peers.environment import release_python
from benchmarks.stream import SITTING_EVENTS, Stream
from nucleate.language.reader import message

EVENTS, SPACES, RUNS = 5000, 10, 5


def measure(stream: Stream) -> Iterator[Figure]:
    warm = list(stream.events(3 * SITTING_EVENTS, SPACES, "warm"))
    events = list(stream.events(stream.scaled(EVENTS), SPACES))
    pythons, given = (Path(sys.executable), release_python()), json.dumps([warm, events])
    turns = [[_seconds_to_ingest(python, given) for python in pythons] for _ in range(RUNS)]
    ours, theirs = (1000 * statistics.median(each) / len(events) for each in zip(*turns, strict=True))
    yield Figure("bulk ingest, CPU for an event", "ms", ours, theirs, "the first release")

    texts = [event["text"] for event in events]
    read = sum(bool(each.clauses) for each in message.read_messages(texts))
    gated = seconds_for(lambda: message.read_messages(texts))
    with patch.object(message, "are_small_talk", lambda windows: [False] * len(windows)):
        ungated = seconds_for(lambda: message.read_messages(texts))
    yield Figure("messages that reach the encoder", "%", 100 * read / len(texts), 100, "no gate")
    yield Figure(
        "reading a message in bulk", "ms", 1000 * gated / len(texts), 1000 * ungated / len(texts), "no gate"
    )


def _seconds_to_ingest(python: Path, given: str) -> float:
    # -P keeps the script's folder off the path.
    return float(subprocess.check_output([python, "-P", bulk_ingest.__file__], input=given, text=True))
