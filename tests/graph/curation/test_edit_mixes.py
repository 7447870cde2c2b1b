"""Random mixes of chat and the owner's commands."""

import random
from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest

from nucleate import Memory
from nucleate.graph.concepts import tuning

START = datetime(2024, 1, 1, 9, tzinfo=UTC)
STEPS = 120
NAMES = ["Priya", "Priya Nair", "Tom", "Lisbon", "Project Falcon", "Locker 41", "the allotment", "plot nine"]
TOPICS = [
    *("pottery class", "clay and pottery glaze", "the pottery wheel", "healthy eating", "unhealthy eating"),
    *("the mortgage", "mortgage interest", "my sore knee", "the boiler", "guitar chords", "the puppy"),
    *("sourdough bread", "the tax return", "a chess opening", "bicycle brakes", "the violin", "a visa"),
    *("tomato seedlings", "the dentist", "roof tiles", "a wedding dress", "printer toner", "the ferry"),
]
LINES = [
    "{topic} again today",
    "talked about {topic} with {name}",
    "I saw {name} and {other} about {topic}",
    "{topic} went wrong because of {second}",
    "I need to sort out {topic} by friday",
    "I'm devastated about {topic}",
    "{topic} and {second}",
    "ok thanks",
]


def _said(rng):
    name, other = rng.sample(NAMES, 2)
    topic, second = rng.choices(TOPICS, [1 / rank for rank in range(2, len(TOPICS) + 2)], k=2)
    text = rng.choice(LINES).format(topic=topic, second=second, name=name, other=other)
    speaker, thread = rng.choice(["Ada", "Tom"]), rng.choice(["home", "work", None])
    return {"type": "chat", "text": text, "speaker": speaker, "thread": thread}


def _command(rng, memory, said):
    """About what the space holds, and often unfit for it."""
    nodes, edges = memory.export("ada").values()
    kind = rng.choice(["concept", "concept", "entity", "entity", "episode", "intent", "thread"])
    node, other = rng.choices([each["id"] for each in nodes if each["type"] == kind] or ["c-0"], k=2)
    edge = rng.choice(edges)
    return rng.choice(
        [
            {"type": "merge", "node": node, "other": other},
            {"type": "merge", "node": other, "other": node},
            {"type": "separate", "node": node, "other": other},
            {"type": "rename", "node": node, "title": "Another name"},
            {"type": "unlink", "node": edge["target"], "other": edge["source"]},
            {"type": "unlink", "node": node, "other": rng.choice(said)},
            {"type": "alias", "name": rng.choice(NAMES), "alias": rng.choice(NAMES + TOPICS)},
            {"type": "recalled", "ids": [node, rng.choice(said)]},
            {"type": "tick"},
            {"type": "forget", "events": [rng.choice(said)]} if rng.random() < 0.4 else {"type": "tick"},
        ]
    )


def play(seed, memory):
    """Make a log while folding it, one event at a time."""
    rng, at, log, said, codes = random.Random(seed), START, [], [], Counter()
    for number in range(STEPS):
        at += timedelta(minutes=rng.choice([1, 1, 5, 60, 600, 1500, 20_000]))
        own = _command(rng, memory, said) if number > 10 and rng.random() < 0.3 else _said(rng)
        late = timedelta(days=rng.choice([0] * 9 + [90]))
        log.append(own | {"space": "ada", "id": f"m{number}", "at": at - late})
        said += [f"m{number}"] * (own["type"] == "chat")
        codes.update(reject.code for reject in memory.publish(log[-1]).rejected)
    assert set(codes) <= {"inapplicable"}
    return log


@pytest.mark.parametrize("seed", range(2))
def test_no_mix_breaks_a_rule_or_depends_on_when_the_space_was_loaded(seed, tmp_path, monkeypatch):
    if seed % 2:
        monkeypatch.setattr(tuning, "LIVE_CLUSTERS", 16)
    with Memory(tmp_path / "open") as memory:
        log = play(seed, memory)
        expected, history = memory.export("ada"), memory.history("ada", limit=10_000)
        for topic in TOPICS[:4] + NAMES[:4]:
            hits = memory.recall("ada", topic, mode="deep") + memory.adjacent("ada", topic)
            assert all(hit.text for hit in hits)
            assert memory.prompt("ada", topic).text
        assert memory.rebuild("ada").rejected == []
        assert memory.export("ada") == expected
    # A command that arrives during a refold is not checked, so a call ends with each `forget`.
    cuts = [end for end, event in enumerate(log, 1) if end % 30 == 0 or event["type"] == "forget"]
    for start, end in pairwise([0, *cuts]):
        with Memory(tmp_path / "reopened") as memory:
            memory.publish(log[start:end])
    with Memory(tmp_path / "reopened") as memory:
        assert memory.export("ada") == expected
        assert memory.history("ada", limit=10_000) == history
