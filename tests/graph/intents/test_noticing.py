import pytest

KNEE = [
    "my knee is sore after the run",
    "knee hurting again on the stairs",
    "woke up and the knee is still aching",
]


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("I need to renew the passport", ["Renew the passport"]),
        ("ugh, I really have to call the bank tomorrow", ["Call the bank"]),
        ("Remind me tomorrow at 9am to water the beans", ["Water the beans"]),
        ("don't let me forget to post the parcel", ["Post the parcel"]),
        ("note to self: book the boiler service", ["Book the boiler service"]),
        ("the gutters need clearing before it rains", ["Clear the gutters"]),
        ("I'll send the invoice on Friday", ["Send the invoice"]),
        ("I need to buy milk and I must call the dentist", ["Buy milk", "Call the dentist"]),
        ("I'm going to make an appointment with the optician", ["Make an appointment with the optician"]),
        ("I need to buy milk, eggs and bread", ["Buy milk, eggs and bread"]),
        ("the new boots are too tight. I'll have to take them back", ["Take the new boots back"]),
    ],
)
def test_a_task_reads_like_a_line_of_a_list(story, text, titles):
    story.says("mon 09:00", text)
    assert story.titles() == titles


@pytest.mark.parametrize(
    "text",
    [
        "I don't need to renew the passport",
        "if I had a garden I would have to mow it",
        "I had to call the bank yesterday",
        "Tom said he has to renew his passport",
        "I wish I could take a year off",
        "I'll let you go",
        "I have to say, that was a good film",
        "remind me why we moved here",
        "don't remind me about the tax",
        "can you explain how mortgages work?",
        "",
        "👍",
    ],
)
def test_what_only_sounds_like_a_task_raises_none(story, text):
    story.says("mon 09:00", text)
    assert story.intents() == []


def test_a_request_is_the_owners_and_anothers_plan_is_not(story):
    story.hears("mon 09:00", "I need to fix my bike this weekend")
    asked = story.hears("mon 09:01", "could you send me the budget by Friday? it's urgent")
    agreed = story.says("mon 09:02", "on it")
    intent = story.intent()
    assert (intent.title, intent.asked_by, intent.priority) == ("Send Tom the budget", "Tom", "high")
    assert (intent.evidence, intent.due.date()) == ([asked, agreed], story.day("fri"))


def test_a_request_to_someone_else_is_not_the_owners(story):
    story.says("mon 08:00", "morning all")
    story.hears("mon 08:01", "morning", speaker="Bea")
    story.hears("mon 09:00", "Bea, can you order more flour?")
    assert story.intents() == []


def test_a_request_that_is_declined_is_retracted(story):
    story.hears("mon 09:00", "can you cover my shift on Saturday?")
    story.says("mon 09:05", "sorry, I can't, ask Bea")
    assert story.intents() == []
    assert [signal.type for signal in story.signals("intent.")] == ["intent.crystallized", "intent.retracted"]


def test_configured_names_decide_who_the_owner_is(story):
    story.memory.configure("ada", owner="Ada", assistant="Pip")
    story.says("mon 09:00", "I need to fix my bike", speaker="Tom")
    story.says("mon 09:01", "I will book the table now", speaker="Pip")
    story.says("mon 09:02", "I need to pay the rent", speaker="Ada Lovelace", role="other")
    assert story.titles() == ["Pay the rent"]


def test_a_trouble_crystallizes_in_its_third_sitting(story):
    said = [story.says(f"{day} 08:00", text) for day, text in zip(("mon", "thu"), KNEE, strict=False)]
    assert story.intents() == []
    said.append(story.says("mon+1 08:00", KNEE[2]))
    intent = story.intent()
    assert (intent.kind, intent.title, intent.evidence) == ("emergent", "Look into the knee pain", said)
    assert intent.density >= intent.threshold


def test_a_trouble_whose_thing_is_never_named_twice_is_quoted(story):
    said = ("the wifi died in the middle of my call", "internet dropped again", "router is down yet again")
    for day, text in zip(("mon", "wed", "fri"), said, strict=True):
        story.says(f"{day} 08:00", text)
    assert story.titles() == ['Look into "the wifi died in the middle of my call"']


def test_mishaps_that_nobody_calls_a_trouble_are_no_concern(story):
    story.says("mon 21:00", "Pottery was wonderful. The clay flew off the wheel twice")
    story.says("thu 20:00", "Second try at the pottery wheel, and the clay became something like a bowl")
    story.says("sun 11:00", "Moved the tomato seedlings to bigger pots, the balcony is filling up")
    assert story.intents() == []


def test_ten_complaints_in_one_sitting_are_not_a_concern(story):
    for minute in range(10):
        story.says(f"mon 08:0{minute}", KNEE[minute % 3])
    assert story.intents() == []


def test_a_favourite_show_is_a_concept_and_never_an_intent(story):
    for week in range(6):
        story.says(f"thu+{week} 21:00", "watched the new episode of Harbour Lights again, loved it")
    assert (len(story.concepts()), story.intents()) == (1, [])


def test_the_same_error_in_a_log_crystallizes_and_another_does_not_join(story):
    for day in ("mon", "tue", "wed"):
        story.happens(f"{day} 03:00", "activity", text="INFO nightly export finished in 41 s")
        story.happens(f"{day} 04:00", "activity", text="ERROR payments: connection to ledger timed out")
    story.happens("wed 09:00", "activity", text="ERROR thumbnails: disk quota exceeded")
    intent = story.intent()
    assert (intent.kind, len(intent.evidence)) == ("emergent", 3)
    assert intent.title == 'Look into "ERROR payments: connection to ledger timed out"'


def test_thanks_and_the_assistants_echo_create_nothing_and_raise_no_density(story):
    story.says("mon 09:00", "Remind me to descale the kettle")
    before = story.intents(), story.concepts("all")
    for _ in range(50):
        story.says("mon 09:00", "ok thanks")
        story.says("mon 09:00", "Reminder: you need to descale the kettle.", role="assistant", speaker="Pip")
    assert (story.intents(), story.concepts("all")) == before


def test_text_in_another_language_raises_nothing_and_is_kept(story):
    story.says("mon 09:00", "Завтра будет хорошая погода на побережье")
    assert (story.intents(), len(story.concepts("all"))) == ([], 1)
