"""Repeats, refusals and isolation, in both modes."""

from datetime import UTC, datetime, timedelta

import pytest

from nucleate import Memory
from nucleate.schemas import Chat
from tests.logs import START, chat


def test_an_event_sent_three_times_counts_once(either, space):
    kettle = chat(space, "I need to descale the kettle", id="e1")
    assert either.publish([kettle, kettle]).accepted == ["e1"]
    with Memory() as restarted:
        again = restarted.publish(kettle)
    assert (again.accepted, again.repeated, again.signals) == ([], ["e1"], [])
    assert [intent.evidence for intent in either.intents(space)] == [["e1"]]
    assert [signal.type for signal in either.signals(space)].count("intent.crystallized") == 1
    assert [node["type"] for node in either.export(space)["nodes"]].count("event") == 1


def test_the_same_id_with_other_content_is_rejected_with_a_reason(either, space):
    either.publish(chat(space, "first", id="e1"))
    receipt = either.publish([chat(space, "second", id="e1"), chat(space, "third", id="e2")])
    (reject,) = receipt.rejected
    assert (reject.code, reject.event_id, reject.origin) == ("conflict", "e1", "events[0]")
    assert "other content" in reject.reason
    assert receipt.accepted == ["e2"]


def test_without_an_id_only_a_dated_event_can_be_a_repeat(either, space):
    receipt = either.publish([chat(space, "hello", at=START)] * 2 + [chat(space, "hello")] * 2)
    assert (len(receipt.accepted), len(receipt.repeated)) == (3, 1)


def test_a_wrong_clock_is_rejected_unless_time_was_advanced(either, space):
    future = datetime.now(UTC) + timedelta(days=30)
    assert [each.code for each in either.publish(chat(space, "hi", at=future)).rejected] == ["wrong_clock"]
    either.advance(space, future)
    assert either.publish(chat(space, "hi", at=future)).rejected == []


def test_one_invalid_event_stores_none_of_its_call(either, space):
    with pytest.raises(ValueError, match=r"events\[1\]: .*lone surrogate"):
        either.publish([chat(space, "fine"), chat(space, "buy twine \ud83e")])
    assert either.export(space) == {"nodes": [], "edges": []}


@pytest.mark.parametrize("suffix", ["", " ", "/../x", "*", "'}) MATCH (n) //", ":1", "É", "🦜" * 100])
def test_one_space_never_sees_another(either, space, suffix):
    own, other = f"{space}{suffix}", f"{space.upper()}{suffix}"
    either.publish([chat(own, "My boat is Puffin", id="e1"), chat(other, "My bike is Wren", id="e1")])
    assert "Puffin" in either.context(own).to_prompt()
    assert "puffin" not in str((either.export(other), either.context(other), either.signals(other))).lower()


def test_reading_an_unknown_space_is_empty_and_makes_none(either, space):
    assert either.intents(space) == either.concepts(space) == either.signals(space) == []
    assert either.context(space).to_prompt() == ""
    assert space not in [each.name for each in either.spaces()]


def test_meta_comes_back_on_the_signal(either, space):
    receipt = either.publish(chat(space, "I need to descale the kettle", meta={"chat": 7}))
    assert receipt.signals[0].meta == {"chat": 7}
    assert not receipt.signals[0].historic


def test_an_event_that_breaks_a_rule_is_rejected_alone(tmp_path, add_rule):
    add_rule(lambda step: 1 / ("poison" not in step.event.text), Chat)
    texts = ["clay pottery", "poison clay pottery", "pottery clay wheel"]
    first, poison, last = (chat("ada", text, id=text, at=START) for text in texts)
    with Memory(tmp_path / "poisoned") as poisoned, Memory(tmp_path / "clean") as clean:
        receipt = poisoned.publish([first, poison, last])
        clean.publish([first, last])
        assert [(each.event_id, each.code) for each in receipt.rejected] == [(texts[1], "failed")]
        assert poisoned.export("ada") == clean.export("ada")
