"""What holds for any log: no rule raises, order and restarts play no part, and forgetting is whole."""

import json
import random
from datetime import UTC, datetime, timedelta

import pytest

from nucleate import Memory

START = datetime(2025, 1, 6, tzinfo=UTC)
TOWNS, THINGS = ["Northwick", "Southmere", "Eastvale"], ["quartz", "granite", "oak", "jazz"]
STATEMENTS = [
    "I live in {town}",
    "I no longer live in {town}",
    "Priya lives in {town}",
    "My sister works at {town} Mills",
    "I love {thing}",
    "I hate {thing}",
    "I've got a cold",
    "My cold is gone",
    "went swimming after work",
    "We're going with {thing} countertops",
    "Torn between {thing} and {other}",
    "No more than £{amount} on {thing}",
    "I need to order the {thing} by Friday",
    "?",
]
KINDS = ("facts", "states", "patterns", "pins", "corrections", "decisions", "tradeoffs", "constraints")


def wording(rng):
    thing, other = rng.sample(THINGS, 2)
    return rng.choice(STATEMENTS).format(
        town=rng.choice(TOWNS), thing=thing, other=other, amount=rng.randint(1, 3) * 100
    )


def message(rng, number):
    at = START + timedelta(days=rng.randrange(60), minutes=number)
    speaker, role = rng.choice([("Ada", "user"), ("Tom", "other")])
    said = {"text": wording(rng), "speaker": speaker, "role": role, "thread": rng.choice("ab")}
    return {"type": "chat", "space": "ada", "id": f"e{number}", "at": at} | said


def anything(rng, number, memory):
    def some(kind):
        return rng.choice([each.id for each in memory.browse("ada", kind)] or ["none"])

    said, text, earlier = message(rng, number), wording(rng), f"e{rng.randrange(number + 1)}"
    topic = rng.choice([None, "worktop", "?"])
    found = {"subject": "I", "predicate": rng.choice(["lives in", "has"]), "object": rng.choice(TOWNS)}
    makers = [
        lambda: {"type": "decision", "summary": text, "topic": topic, "hint": rng.choice([None, "shift"])},
        lambda: {"type": "tradeoff", "summary": text, "poles": rng.choices([*THINGS, "-"], k=2)},
        lambda: {"type": "constraint", "summary": text, "topic": topic, "context": wording(rng)},
        lambda: {"type": "outcome", "constraint": some("constraints"), "verdict": "broke"},
        lambda: {"type": "state", "text": text, "resolved": rng.random() < 0.3},
        lambda: {"type": "state", "state": some("states"), "resolved": rng.random() < 0.5},
        lambda: {"type": "correct", "text": text, "replaces": [earlier] * rng.randrange(2), "speaker": "Ada"},
        lambda: {"type": "pin", "text": text},
        lambda: {"type": "unpin", "pin": some("pins")},
        lambda: {"type": "annotation", "evidence": [earlier], "facts": [found], "speaker": "Ada"},
        lambda: {"type": "annotation", "evidence": [earlier], "intents": [{"title": "Pay", "quote": text}]},
        lambda: {"type": "annotation", "evidence": [earlier], "node": some("concepts"), "title": "Stone"},
    ]
    return (
        said
        if rng.random() < 0.5
        else {key: said[key] for key in ("space", "id", "at")} | rng.choice(makers)()
    )


@pytest.mark.parametrize("seed", range(3))
def test_any_mix_folds_and_reopening_changes_nothing(seed, memory, tmp_path):
    rng, events = random.Random(seed), []
    for number in range(120):
        events.append(anything(rng, number, memory))
        assert [each for each in memory.publish(events[-1]).rejected if each.code == "failed"] == []
    for start in range(0, len(events), 40):
        with Memory(tmp_path / "reopened") as reopened:
            reopened.publish(events[start : start + 40])
            again = reopened.export("ada")
    assert again == memory.export("ada")
    assert memory.rebuild("ada").rejected == []
    assert again == memory.export("ada")
    assert memory.handover("ada").text
    assert memory.recall("ada", "granite countertops", mode="deep")
    assert memory.forget("ada", thread="a").rejected == []


@pytest.mark.parametrize("seed", range(4))
def test_facts_are_the_same_in_any_order_of_delivery(seed, memory):
    rng = random.Random(seed)
    events, seen = [message(rng, number) for number in range(80)], []
    for space in "abc":
        memory.publish(event | {"space": space} for event in rng.sample(events, len(events)))
        facts = [*memory.browse(space, "facts"), *memory.facts(space, known_to="Tom")]
        seen.append(sorted((f.title, f.valid_from, str(f.valid_until), sorted(f.evidence)) for f in facts))
    assert seen[0]
    assert seen[0] == seen[1] == seen[2]


def test_every_kind_is_rebuilt_and_forgotten(story, tmp_path):
    memory, secret = story.memory, {"tags": ["secret"]}
    story.says("mon 08:00", "I love jazz")
    story.says("mon 09:00", "I live in Quokkaby", **secret)
    story.happens("mon 10:00", "correct", text="I live in Quokkaton", speaker="Ada", **secret)
    story.happens("mon 11:00", "state", text="has quokka fever", **secret)
    story.happens("mon 12:00", "pin", text="Feed the quokka", **secret)
    story.happens("mon 13:00", "tradeoff", summary="Which pet?", poles=["quokka", "cat"], **secret)
    story.happens("mon 14:00", "decision", summary="Get a quokka", context="Quokkas smile", **secret)
    story.happens("mon 15:00", "constraint", summary="No more than £90 on quokka food", **secret)
    for day in ("tue", "wed", "thu"):
        story.says(f"{day} 19:00", "went swimming with the quokka", **secret)
    (cap,) = memory.browse("ada", "constraints")
    memory.outcome("ada", cap.id, "broke", note="The quokka was hungry")
    assert all(memory.browse("ada", kind) for kind in KINDS)
    before = memory.export("ada")
    memory.rebuild("ada")
    assert memory.export("ada") == before

    memory.forget("ada", tag="secret")
    assert [each.title for kind in KINDS for each in memory.browse("ada", kind)] == ["Ada likes jazz"]
    assert "quokka" not in json.dumps(memory.export("ada")).lower()
    assert not any(b"quokka" in file.read_bytes().lower() for file in (tmp_path / "memory").iterdir())
