"""What the owner's list makes of requests, lookalikes, negation, others' words and other languages."""

import pytest


@pytest.mark.parametrize(
    ("text", "title", "due"),
    [
        ("Can you remind me to call mom?", "Call mom", None),
        ("wake me at 7", "Alarm", "Tue 07:00"),
        ("add milk to my shopping list", "Milk", None),
        ("Remind me to not take the aspirin on Thursday morning", "Do not take the aspirin", "Thu 08:00"),
        ("remind me on Wednesday at 4pm to send Orla invoice 2291", "Send Orla invoice 2291", "Wed 16:00"),
        ("Erinnere mich übermorgen um halb acht an die Steuererklärung", "Die Steuererklärung", "Wed 07:30"),
        ("recuérdame regar los geranios en 20 minutos", "Regar los geranios", "Mon 09:20"),
        ("Rappelle-moi jeudi à 18h15 de rendre la perceuse", "Rendre la perceuse", "Thu 18:15"),
        ("me lembre de trocar o filtro amanhã às 14h", "Trocar o filtro", "Tue 14:00"),
        ("ricordami venerdì alle 16 di ritirare gli occhiali", "Ritirare gli occhiali", "Fri 16:00"),
        ("后天下午四点提醒我还书", "还书", "Wed 16:00"),
    ],
)
def test_a_request_is_listed_without_its_frame_and_with_its_time(story, text, title, due):
    story.says("mon 09:00", text)
    intent = story.intent()
    assert (intent.title, intent.due and f"{intent.due:%a %H:%M}") == (title, due)


@pytest.mark.parametrize(
    "text",
    [
        "Do I have to bring a coat tonight",
        "tell me all my reminders for friday at 5",
        "Don't remind me to water the ferns tomorrow",
        "I need a good synonym for 'robust'",
        "Translate into French: I need to renew my passport by Friday",
        "> I need to renew my passport by Friday",
        "I'll do that",
        "Welche Wecker habe ich für morgen gestellt?",
    ],
)
def test_these_leave_the_list_empty(story, text):
    story.says("mon 09:00", text)
    assert story.intents() == []


def test_text_to_work_on_gives_no_fact_and_the_writers_own_words_still_count(story):
    story.says(
        "mon 09:00",
        'Proofread this: "I live in Bergen and I have to sell my boat." Remind me to oil the gate.',
    )
    assert (story.titles(), story.memory.facts("ada")) == (["Oil the gate"], [])


def test_a_reminder_whose_time_cannot_be_read_is_raised_and_says_so(story):
    story.says("mon 09:00", "herinner me er morgen om 9:30 aan om de tandarts te bellen")
    intent = story.intent()
    assert intent.due is None
    assert 'Its time, "morgen om 9:30", could not be read.' in intent.why


def test_a_time_in_another_language_is_read_again_when_the_zone_is_known(memory):
    said = {"type": "chat", "space": "ada", "at": "2025-06-09T10:00Z"}
    memory.publish(said | {"text": "erinnere mich morgen um 15 Uhr an die Steuererklärung"})
    memory.configure("ada", timezone="Europe/Berlin")
    assert memory.intents("ada")[0].due.isoformat() == "2025-06-10T15:00:00+02:00"


def test_reminders_that_share_only_their_small_words_stay_apart(story):
    for text in (
        "erinnere mich daran, den Zahnarzt anzurufen",
        "erinnere mich daran, den Müll rauszubringen",
    ):
        story.says("mon 09:00", text)
    story.says("mon 09:01", "wake me at 6")
    story.says("mon 09:02", "set an alarm for 6:30")
    assert len(story.intents()) == 4


def test_a_reminder_not_to_do_something_does_not_move_the_reminder_to_do_it(story):
    story.says("mon 09:00", "remind me tomorrow at 8am to take the aspirin")
    story.says("mon 09:01", "remind me to not take the aspirin on Saturday morning")
    assert {each.title: story.when(each.due) for each in story.intents()} == {
        "Take the aspirin": "tue 08:00",
        "Do not take the aspirin": "sat 08:00",
    }


def test_an_alarm_that_is_asked_for_twice_is_set_once(story):
    for minute in range(2):
        story.says(f"mon 21:0{minute}", "wake me tomorrow at 7")
    assert story.titles() == ["Alarm"]


def test_a_repeat_whose_time_cannot_be_read_is_not_lost(story):
    story.says("mon 09:00", "remind me tomorrow to call the bank")
    story.says("mon 09:01", "remind me to call the bank when I get home")
    assert ["could not be read" in each.why for each in story.intents()].count(True) == 1


def test_the_end_of_a_long_quote_gives_no_fact(story):
    story.says(
        "mon 09:00", "> the weather was mild and grey all week.\n" * 110 + "> I am allergic to peanuts."
    )
    assert story.memory.facts("ada") == []


def test_a_pronoun_is_resolved_from_an_earlier_turn(story):
    story.says("mon 09:00", "The library is asking for the atlas", role="assistant", speaker="Pip")
    story.says("mon 09:01", "remind me to return it on Friday")
    assert story.titles() == ["Return the atlas"]


def test_doing_that_is_what_was_just_advised(story):
    story.says("mon 09:00", "You should back up your laptop.", role="assistant", speaker="Pip")
    story.says("mon 09:01", "remind me to do that tonight")
    assert story.titles() == ["Back up my laptop"]


def test_a_request_to_another_is_not_the_owners_even_before_the_owner_has_spoken(story):
    story.memory.configure("ada", owner="Ada")
    story.hears("mon 09:00", "@Lisa can you book the room for Monday?")
    story.hears("mon 09:01", "Ada, can you order the sandwiches?")
    assert story.titles() == ["Order the sandwiches"]


def test_a_role_play_gives_no_task_and_no_fact_until_it_ends(story):
    story.says("mon 09:00", "let's role-play, I'm a patient")
    story.says("mon 09:01", "I live in Leeds. I need to refill my insulin tomorrow.")
    story.says("mon 09:02", "ok, end of role play")
    story.says("mon 09:03", "I need to iron my coat tonight")
    assert (story.titles(), story.memory.facts("ada")) == (["Iron my coat"], [])


def test_a_masked_secret_does_not_shift_the_title_that_follows_it(story):
    story.says("mon 09:00", "my card is 4111 1111 1111 1111. remind me to pay the deposit tomorrow")
    assert story.titles() == ["Pay the deposit"]
