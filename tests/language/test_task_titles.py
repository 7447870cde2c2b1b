"""Wording, given the tags. The marks are those of training/LABELS.md."""

import pytest

from nucleate.language.reader.reading import Span
from nucleate.language.wording.pronouns import topic_referred_to
from nucleate.language.wording.task_titles import chore_title, is_sensible, plain_form, task_title
from training.labelled import parse


def title_of(marked, **options):
    message, spans = parse(marked), {}
    for mark in message.marks:
        spans.setdefault(mark.name, []).append(Span(mark.start, mark.stop))
    return task_title(message.text, spans, **options)


@pytest.mark.parametrize(
    ("marked", "title"),
    [
        ("remind me to {task: pay invoice 2291, Orla's,} at 5", "Pay invoice 2291, Orla's"),
        ("{task: The gutters} need {task: {verb: clearing}}", "Clear the gutters"),
        ("haven't {task: {verb: bought} Mira's present} yet", "Buy Mira's present"),
        ("{task: the boots} pinch, must {task: {verb: take}} them {task: back}", "Take the boots back"),
        ("remind me to {task: call Jo} {time: at 5} {task: about the lease}", "Call Jo about the lease"),
        ("need {task: milk}, {task: eggs}", "Milk, eggs"),
        ("remind me {not: not} to {task: take the aspirin}", "Do not take the aspirin"),
        ("tomorrow: {not: Don't} {task: Lock the door}", "Do not lock the door"),
        ("remind me: {task: iPhone repair}", "iPhone repair"),
        ('I must {task: return "Dune}" today', 'Return "Dune"'),
        ("(must {task: post the form)}", "Post the form"),
        ("提醒我{task: 给妈妈}明天{task: 打电话}", "给妈妈打电话"),
        ("{task: kayak} needs {task: {verb: zorbing}}", "Kayak zorbing"),
        ("{task: my ticket} ran out so I have to {task: book a refresher}", "Book a refresher"),
        ("{task: the form} came, I'll {task: send it back}", "Send the form back"),
        ("must {task: join the gym by} the {task: station}", "Join the gym by the station"),
        ("must {task: see Sal} today since he rang and {task: shouted}", "See Sal"),
        ("I'll {task: scan the receipt for} you", "Scan the receipt"),
        ("remind me to {task: buy vitamin A}", "Buy vitamin A"),
        ("I need to {task: saw the branch}", "Saw the branch"),
        ("I'm {verb: calling} tomorrow", ""),
        ("wake me at 7", ""),
    ],
)
def test_a_title_is_the_tagged_words_as_a_person_would_list_them(marked, title):
    assert title_of(marked) == title


@pytest.mark.parametrize(
    ("word", "plain"),
    [("planting", "plant"), ("hiring", "hire"), ("trimmed", "trim"), ("studied", "study"), ("going", "go")],
)
def test_a_verb_is_put_in_its_plain_form(word, plain):
    assert plain_form(word) == plain


@pytest.mark.parametrize(
    ("title", "dated", "sensible"),
    [
        ("Pack", True, True),
        ("Pack", False, False),
        ("Send it", True, False),
        ("Do that", True, False),
        ("For the open house", False, False),
        ("Car insurance", False, True),
        ("交论文", False, True),
    ],
)
def test_a_fragment_is_not_sensible(title, dated, sensible):
    assert is_sensible(title, dated=dated) == sensible


def test_a_request_is_worded_from_the_owners_side():
    assert title_of("{task: send me your notes}", asked_by="Ana") == "Send Ana my notes"
    assert title_of("{task: let me know what you think}", asked_by="Ana") == "Let Ana know what I think"


@pytest.mark.parametrize(
    ("task", "earlier", "title"),
    [
        ("take them back", ["", "the new boots pinch"], "Take the new boots back"),
        ("renew it", ["ugh. ", "My passport expires in May."], "Renew my passport"),
        ("call her", ["", "my sister left a voicemail"], "Call my sister"),
        ("call her dentist", ["", "my sister left a voicemail"], "Call her dentist"),
        ("order more", ["", "we're out of printer ink"], "Order more printer ink"),
        ("pay it", ["", "ok", "the gas bill came"], "Pay the gas bill"),
        ("fetch it", ["", "I left my charger at the office"], "Fetch my charger"),
        ("fix it", ["", "the boiler is making a noise"], "Fix the boiler"),
        ("pay it", ["", "my sister laughed"], "Pay it"),
    ],
)
def test_a_pronoun_takes_the_thing_or_person_that_fits_it(task, earlier, title):
    assert title_of(f"{{task: {task}}}", earlier=earlier) == title


def test_a_reminder_takes_its_subject_from_an_earlier_turn_only_if_it_points_to_one():
    earlier = ["", "the car tax came today"]
    assert topic_referred_to("remind me about that tomorrow", "", earlier) == "The car tax"
    assert topic_referred_to("remind me this evening", "", earlier) == ""


def test_a_reported_chore_is_worded_as_one_to_do():
    text = "just watered the ferns again today"
    assert chore_title(text, Span(0, len(text)), [(29, 34)]) == "Water the ferns"
