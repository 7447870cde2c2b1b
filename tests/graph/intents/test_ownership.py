"""What people say of their own affairs changes nothing of anyone else's."""

import pytest

from tests.graph.intents.test_noticing import KNEE
from tests.story import Story

OWN_AFFAIRS = [
    ("take my pills", "I took my pills"),
    ("take my vitamins", "took my vitamins already"),
    ("pay the rent", "just paid the rent"),
    ("pay the electricity bill", "electricity bill is paid"),
    ("call the dentist", "I called the dentist this morning"),
    ("water the plants", "watered the plants, finally"),
    ("renew my passport", "my passport is renewed!"),
    ("book the flights", "we booked our flights last night"),
    ("submit my tax return", "I've submitted my tax return"),
    ("walk the dog", "Walked the dog."),
    ("buy milk", "bought milk on the way home"),
    ("send the invoice", "invoice sent"),
    ("pick up the dry cleaning", "I picked up my dry cleaning, see you later"),
    ("charge the bike lights", "charged my bike lights, thanks for asking"),
    ("return the library books", "I returned the library books, did you see the queue?"),
    ("clean the oven", "oven's cleaned"),
    ("back up my laptop", "backed up my laptop 👍"),
    ("feed the cat", "I fed the cat"),
    ("order printer ink", "ordered the printer ink"),
    ("email the landlord", "emailed my landlord, all sorted"),
    ("file my expenses", "expenses filed, what a chore"),
    ("go to the gym", "I'm not going to the gym after all"),
    ("book a haircut", "never mind the haircut, I don't need one"),
    ("buy concert tickets", "the concert is cancelled so no need for tickets"),
    ("wash the car", "I'll wash my car on Friday instead"),
    ("mow the lawn", "mowing the lawn can wait till Saturday"),
    ("call the bank", "I need to call the bank tomorrow at 4pm"),
    ("see the optician", "my optician appointment moved to Thursday"),
    ("write the report", "I've started writing my report"),
    ("paint the fence", "halfway through painting the fence"),
    ("pack my suitcase", "packing my suitcase now"),
    ("take out the bins", "done"),
    ("defrost the chicken", "all done!"),
    ("cancel the magazine", "never mind"),
    ("go running", "skip the run today, that's my plan"),
    ("return the drill", "I returned the drill to your brother"),
]
SPEAKERS = {
    "in another thread": {"speaker": "Bob", "role": "other", "thread": "pub"},
    "in the same thread": {"speaker": "Bob", "role": "other"},
    "with the owner's name": {"speaker": "Ada", "role": "other"},
    "without a name": {"speaker": None, "role": "other"},
    "as a second owner": {"speaker": "Bob"},
    "as the assistant": {"speaker": "Pip", "role": "assistant"},
}
OF_THIRD_PERSONS = [
    ("take my pills", "Bob took his pills"),
    ("take my pills", "mum has taken her pills"),
    ("pay the rent", "my sister paid the rent"),
    ("renew my passport", "Priya's passport is renewed"),
    ("submit my tax return", "she submitted her tax return"),
    ("call the dentist", "Zbigniew called the dentist"),
    ("book the flights", "they booked their flights"),
    ("wash the car", "Tom will wash his car on Friday instead"),
    ("write the report", "Sam has started writing his report"),
    ("pay the rent", "the neighbours paid their rent"),
    ("take my pills", "the kids took their pills"),
    ("book a haircut", "dad cancelled his haircut"),
]
STILL_CLOSED = [
    ("remind me at 5pm to take my pills", {}, "I took my pills", {}),
    ("remind me at 5pm to take my pills", {}, "took my pills", {"speaker": "Ada Lovelace", "thread": "x"}),
    ("remind me at 5pm to take my pills", {}, "took my pills", {"speaker": None}),
    ("remind me at 5pm to take my pills", {}, "took my pills", {"speaker": "me"}),
    (
        "remind me at 5pm to take my pills",
        {"speaker": "Ada L."},
        "took my pills",
        {"speaker": "Ada Lovelace"},
    ),
    ("remind me at 5pm to send the report", {}, "Ada sent the report", {}),
    ("Ben, I need you to send the report by Friday", {}, "sent the report", {"speaker": "Ben"}),
    ("remind me at 5pm to pay the rent", {}, "Rent paid", {}),
    ("remind me at 5pm to pay the rent", {}, "Phew paid the rent", {}),
    ("remind me at 5pm to pay the rent", {}, "Bob paid the rent for me", {}),
    ("remind me at 5pm to take my pills", {}, "Pills taken", {}),
    ("I need to fix the tap", {}, "the plumber fixed the tap", {}),
    ("I need to buy a tent", {}, "don't buy a tent, take mine", {"speaker": "Tom", "role": "other"}),
    ("remind me at 5pm to give Bob his pills", {}, "gave Bob his pills", {}),
    ("remind me at 5pm to pay the rent", {}, "I paid your rent", {"speaker": "Tom", "role": "other"}),
    ("I need to send the report", {}, "thanks for sending the report", {"speaker": "Tom", "role": "other"}),
    ("I need to send Tom the report", {}, "got the report, thanks", {"speaker": "Tom", "role": "other"}),
    ("can you send me the report?", {"speaker": "Tom", "role": "other"}, "never mind, I found it", None),
    ("can you send me my report?", {"speaker": "Tom", "role": "other"}, "never mind, found my report", None),
    ("can you send me the report?", {"speaker": "Tom", "role": "other"}, "sent the report", {}),
    ("Ben, can you send the report by Friday?", {}, "sent the report", {"speaker": "Ben"}),
]


def plain(intent):
    return intent.status, intent.due


def is_unharmed(story, task, text, **who):
    story.says("mon 09:00", f"remind me in 2 hours to {task}")
    before = story.intent()
    story.says("mon 09:30", text, **who)
    (after,) = [each for each in story.intents() if each.id == before.id]
    return plain(after) == plain(before) and any(
        each.nudge and each.node.id == before.id for each in story.waits("mon 11:00")
    )


def harmed(memory, pairs, **who):
    stories = (Story(memory, f"space-{number}") for number in range(len(pairs)))
    return [pair for story, pair in zip(stories, pairs, strict=True) if not is_unharmed(story, *pair, **who)]


@pytest.mark.parametrize("who", SPEAKERS)
def test_another_speakers_own_affairs_leave_a_reminder_as_it_is(memory, who):
    assert harmed(memory, OWN_AFFAIRS, **SPEAKERS[who]) == []


def test_so_does_the_owners_news_of_a_third_person(memory):
    assert harmed(memory, OF_THIRD_PERSONS) == []


@pytest.mark.parametrize(("task", "asker", "text", "closer"), STILL_CLOSED)
def test_those_whom_a_task_concerns_can_close_it(story, task, asker, text, closer):
    story.says("mon 09:00", task, **asker)
    closing = story.says("mon 09:30", text, **(asker if closer is None else closer))
    assert story.intent().closed_by == closing


def test_an_asker_who_does_the_same_for_herself_withdraws_nothing(story):
    story.hears("mon 09:00", "can you please renew your passport by Friday?", speaker="Mum")
    story.hears("mon 09:30", "I renewed my passport", speaker="Mum")
    assert story.intent().status == "open"


@pytest.mark.parametrize("role", ["user", "other"])
@pytest.mark.parametrize("answer", ["done", "not now", "stop reminding me", "in an hour"])
def test_only_its_owner_answers_a_nudge(story, role, answer):
    story.says("mon 09:00", "remind me in 2 hours to take my pills")
    (nudge,) = [each for each in story.waits("mon 11:00") if each.nudge]
    before = plain(story.intent())
    story.says("mon 11:01", answer, speaker="Bob", role=role, reply_to=nudge.id)
    assert plain(story.intent()) == before
    story.says("mon 11:02", answer, reply_to=nudge.id)
    assert plain(story.intent()) != before


def test_two_owners_each_keep_and_close_their_own_reminder(story):
    story.says("mon 09:00", "remind me at 5pm to take my pills")
    story.says("mon 09:05", "remind me at 8pm to take my pills", speaker="Bob")
    story.says("mon 12:00", "I took my pills", speaker="Bob")
    assert sorted((story.when(each.due), each.status) for each in story.intents()) == [
        ("mon 17:00", "open"),
        ("mon 20:00", "done"),
    ]


def test_a_request_to_the_team_belongs_to_the_one_who_agrees(story):
    story.hears("mon 09:00", "can you send me the budget by Friday?")
    story.says("mon 09:01", "sure, will do")
    story.says("mon 10:00", "I sent my budget", speaker="Bob")
    assert story.intent().status == "open"
    story.says("mon 11:00", "I sent the budget")
    assert story.intent().status == "done"


@pytest.mark.parametrize(
    ("text", "thread", "status"),
    [
        ("no need to hire a canopy, the hall is free", "party", "cancelled"),
        ("no need to hire a canopy, the hall is free", "pub", "open"),
        ("I'm not hiring a canopy after all", "party", "open"),
    ],
)
def test_those_who_were_told_of_a_plan_can_call_it_off(story, text, thread, status):
    story.says("mon 09:00", "I need to hire a canopy by Friday", thread="party")
    story.hears("mon 10:00", text, thread=thread)
    assert story.intent().status == status


def test_a_promise_to_someone_is_the_promisers_own(story):
    story.says("mon 09:00", "I'll send you the invoice by Friday")
    story.says("mon 10:00", "I sent my invoice", speaker="Bob")
    assert story.intent().status == "open"


def test_a_second_owner_does_not_keep_up_the_firsts_habit(story):
    for week in range(4):
        story.says(f"mon+{week} 09:00", "watered the ferns")
    due = story.intent().due
    story.says("mon+4 09:00", "watered the ferns", speaker="Bob")
    assert story.intent().due == due


def test_another_persons_recovery_does_not_end_the_owners_trouble(story):
    for day, text in zip(("mon", "wed", "fri"), KNEE, strict=True):
        story.says(f"{day} 09:00", text)
    story.hears("sat 09:00", "my knee is fine now, the pain is gone")
    assert story.intent().status == "open"
    story.says("sun 09:00", "my knee is fine now, the pain is gone")
    assert story.intent().status == "done"
