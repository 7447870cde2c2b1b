"""Forwards and quotes can be recalled, and give their sender nothing."""

import pytest

from nucleate.schemas import Chat

KINDS = ("facts", "states", "decisions", "constraints", "tradeoffs")
STATEMENTS = [
    "I need to return the ladder by Friday",
    "Remind me tomorrow at 9am to water the ferns",
    "I live in Southmere",
    "I have a cold",
    "We decided to use oak for the shelves",
    "The budget is no more than £8,000",
]


def forwards(story, when, text):
    return story.says(when, text, forwarded_from="Bo")


def quotes(story, when, text):
    return story.says(when, f"> {text}")


passing_on = pytest.mark.parametrize("passes_on", [forwards, quotes])


def recorded(story):
    return [*story.intents(), *(each for kind in KINDS for each in story.memory.browse(story.space, kind))]


@passing_on
@pytest.mark.parametrize("text", STATEMENTS)
def test_a_statement_counts_only_in_the_speakers_own_words(story, passes_on, text):
    passes_on(story, "mon 09:00", text)
    assert recorded(story) == []
    story.says("mon 10:00", text)
    assert recorded(story)


@passing_on
def test_they_neither_finish_nor_move_a_task(story, passes_on):
    story.says("mon 09:00", "I need to return the ladder by wednesday")
    passes_on(story, "mon 10:00", "the ladder can wait till saturday")
    passes_on(story, "mon 11:00", "I returned the ladder")
    assert (story.intent().status, story.intent().due.date()) == ("open", story.day("wed"))


@passing_on
def test_they_do_not_answer_a_nudge(story, passes_on):
    story.says("mon 09:00", "remind me at 10am to water the ferns")
    assert story.nudges("mon 10:00")
    passes_on(story, "mon 10:05", "done")
    assert story.intent().status == "open"


@passing_on
@pytest.mark.parametrize("text", ["I watered the tomatoes", "The boiler is broken again"])
def test_repeating_them_makes_no_pattern_habit_or_concern(story, passes_on, text):
    def formed(weeks, say):
        for day in ("mon", "tue", "wed", "thu", "fri", "sat"):
            say(f"{day}+{weeks} 09:00", text)
        return [*story.intents(), *story.memory.browse(story.space, "patterns")]

    assert formed(0, lambda when, text: passes_on(story, when, text)) == []
    assert formed(1, story.says)


def test_the_rest_of_the_message_is_the_speakers_own_even_after_a_secret(story):
    story.says("mon 09:00", "> the password is Tr0ub4dor&3xyzzy\n> I live in Paris\nI live in Southmere")
    assert [fact.title for fact in story.memory.facts(story.space)] == ["Ada lives in Southmere"]


def test_a_forward_names_entities_and_is_shown_with_its_author(story):
    forwards(story, "mon 09:00", "I am moving the pottery kiln to Lisbon with Priya Nair")
    memory, space, shown = story.memory, story.space, "Ada (forwarded from Bo): I am moving"
    (hit,) = memory.recall(space, "pottery kiln", only=["events"])
    assert (hit.speaker, hit.forwarded_from) == ("Ada", "Bo")
    assert "Priya Nair" in [each.title for each in memory.browse(space, "entities")]
    for text in (story.context().to_prompt(), memory.prompt(space, "where is the pottery kiln?").text):
        assert shown in text
        assert "Ada: I am moving" not in text


def test_a_summary_says_that_a_sentence_was_quoted(story):
    story.says("mon 09:00", "> Hello. I am moving the pottery kiln to the garden shed\nwow", thread="home")
    (thread,) = story.memory.browse(story.space, "threads")
    assert thread.summary.startswith("Ada (quoting): I am moving")


def test_a_language_model_finds_nothing_in_them(told, endpoint):
    fact = {"subject": "I", "predicate": "lives in", "object": "Südmeer"}
    task = {"quote": "den Pass verlängern", "title": "Pass verlängern"}
    endpoint.answer = lambda data: {"facts": [fact], "tasks": [task], "title": "Pass", "summary": "Pass."}
    text = "Ich wohne in Südmeer. Ich muss bis Freitag den Pass verlängern."
    forwards(told, "mon 09:00", text)
    told.says("mon 09:01", f"> {text}\nDas Wetter in Bonn ist schön.")
    told.memory.enrich()
    assert endpoint.requests
    assert recorded(told) == []


def test_a_message_that_is_no_forward_is_stored_without_the_field():
    assert Chat(space="a", text="hi").canonical() == '{"space":"a","text":"hi","type":"chat"}'
