from datetime import timedelta
from typing import get_args

import pytest

from nucleate.graph.intents.lifecycle import TRANSITIONS
from nucleate.schemas.nodes.base import IntentStatus
from tests.logs import START, chat, mixed_log


@pytest.fixture
def errands(story):
    story.says("mon 09:00", "need to return the ladder by wednesday")
    story.says("mon 12:00", "I have to order aprons for the class")
    story.says("mon 15:00", "I must email the report to Priya")
    return story


def statuses(story):
    return {intent.title.split()[0]: intent.status for intent in story.intents()}


def test_a_postponed_errand_keeps_its_identity(story):
    story.says("mon 09:00", "need to return the ladder by wednesday")
    before = story.intent()
    story.says("tue 18:00", "ladder can wait till saturday")
    assert (story.intent().id, story.intent().due.date()) == (before.id, story.day("sat"))
    assert len(story.signals("intent.updated")) == 1


@pytest.mark.parametrize(
    ("text", "changed"),
    [
        ("returned the ladder", {"Return": "done"}),
        ("never mind the aprons", {"Order": "cancelled"}),
        ("halfway through the report", {"Email": "in_progress"}),
        ("still haven't returned the ladder", {}),
        ("paid the gas bill", {}),
    ],
)
def test_a_later_message_changes_the_right_intent(errands, text, changed):
    said = errands.says("tue 18:00", text)
    assert statuses(errands) == dict.fromkeys(("Return", "Order", "Email"), "open") | changed
    for intent in errands.intents():
        assert intent.closed_by == (said if intent.status in ("done", "cancelled") else None)


def test_sent_it_closes_what_was_just_spoken_of(errands):
    errands.hears("tue 09:00", "did you email the report to Priya?")
    errands.says("tue 09:05", "yes, sent it")
    assert statuses(errands) == {"Return": "open", "Order": "open", "Email": "done"}


def test_a_repeat_is_never_a_second_intent_and_a_lookalike_is(story):
    said = [
        story.says("mon 09:00", "I need to call the dentist"),
        story.says("wed 09:00", "must call the dentist"),
    ]
    story.says("wed 09:01", "I need to call the plumber")
    story.says("thu 09:00", "I need to pay invoice 41")
    story.says("thu 09:01", "I need to pay invoice 47")
    assert story.titles() == ["Call the dentist", "Call the plumber", "Pay invoice 41", "Pay invoice 47"]
    assert story.intents()[0].evidence == said


def test_an_undated_intent_expires_in_silence_and_a_mention_revives_it(story):
    story.says("mon 09:00", "I need to oil the gate")
    assert story.waits("tue+4 09:00") == []
    assert [signal.type for signal in story.waits("wed+4 09:00")] == ["intent.expired"]
    story.says("thu+4 09:00", "still need to oil the gate")
    assert story.intent().status == "open"


def test_every_status_is_in_the_table_and_can_be_reached():
    assert set(TRANSITIONS) == {end for moves in TRANSITIONS.values() for end in moves.values()}
    assert set(TRANSITIONS) == set(get_args(IntentStatus))


def test_feedback_moves_an_intent_or_is_rejected_with_the_reason(either, space):
    either.publish(chat(space, "I need to descale the kettle"))
    (intent,) = either.intents(space)
    (changed,) = either.feedback(space, intent.id, "modify", title="Descale it", priority="high").signals
    assert (changed.type, changed.node.title, changed.node.priority) == (
        "intent.updated",
        "Descale it",
        "high",
    )
    receipt = either.feedback(space, intent.id, "done")
    assert either.intents(space, status="done")[0].closed_by == receipt.accepted[0]
    for intent_id, reason in ((intent.id, "is done"), ("i-none", "has no intent")):
        (reject,) = either.feedback(space, intent_id, "snooze").rejected
        assert (reject.code, reason in reject.reason) == ("inapplicable", True)
    either.feedback(space, intent.id, "accept")
    graph = either.export(space)
    either.rebuild(space)
    assert (either.export(space), either.intents(space)[0].status) == (graph, "open")


def test_a_verdict_with_the_wrong_fields_is_an_error(memory):
    with pytest.raises(ValueError, match="'modify' needs a title"):
        memory.feedback("ada", "i-1", "modify")


def test_a_dismissed_intent_does_not_come_back(story):
    story.says("mon 09:00", "I need to oil the gate")
    story.judges("mon 10:00", story.intent(), "dismiss")
    story.says("tue 09:00", "I need to oil the gate")
    assert story.intent().status == "dismissed"


def test_dismissals_raise_the_threshold_of_that_topic_within_bounds(story):
    story.says("mon 09:00", "I need to weed the garden")
    story.says("mon 09:01", "I need to file the tax return")
    garden, plain = story.intents()[0], story.intents()[1].threshold
    for _ in range(8):
        story.judges("mon 10:00", garden, "accept")
        story.judges("mon 10:00", garden, "dismiss")
    configuration = story.memory.configure("ada")
    (topic,) = configuration.calibration
    assert (topic.factor, topic.dismissed) == (configuration.calibration_bounds[1], 8)
    story.says("tue 09:00", "Remind me to weed the garden")
    story.says("tue 09:01", "I need to renew the passport")
    assert [intent.threshold / plain for intent in story.intents("open")] == [1, topic.factor, 1]


def test_actions_are_ranked_claimed_and_reported(either, space):
    texts = ["I need to oil the gate, no rush", "I must pay the rent today", "I need to book the vet"]
    either.publish(chat(space, text) for text in texts)
    assert [each.intent.title for each in either.actions(space)] == [
        "Pay the rent",
        "Book the vet",
        "Oil the gate",
    ]
    rent = either.actions(space)[0].intent.id
    assert either.start(space, rent, agent="teller").signals[0].node.status == "in_progress"
    assert "'teller' has started" in either.start(space, rent, agent="clerk").rejected[0].reason
    failed = either.report(space, rent, succeeded=False, result="card declined").signals[0].node
    assert (failed.status, failed.result) == ("open", "card declined")
    assert either.report(space, rent, succeeded=True).signals[0].type == "intent.done"


def test_a_tick_in_the_middle_of_an_import_changes_no_intent(memory):
    log, end = [each for each in mixed_log("ada", 300) if each["type"] != "tick"], START + timedelta(days=900)
    memory.publish(log)
    memory.advance("ada", end)
    for start in range(0, len(log), 40):
        memory.publish(each | {"space": "bob"} for each in log[start : start + 40])
        memory.advance("bob", end)
    assert memory.intents("ada", status="all") == memory.intents("bob", status="all")
