"""Plain statements become claims and states; questions, guesses and reactions do not."""

import random
import time

import pytest

from nucleate.language.reader.claims import EXCLUSIVE, claims_in, states_in
from nucleate.language.reader.claims.lexicon import CLAIMS, RELATIONS

PREDICATES = {
    *(rule["predicate"] or rule["denied"] for rule in CLAIMS["rules"]),
    *(f"has {relation}" for relation in RELATIONS.values()),
    *EXCLUSIVE,
}

# A text, then each claim as "subject / predicate / object", with "/ ended" if it holds no more.
CLAIMED = """
I live in Northwick => I / lives in / Northwick
i live in northwick now => I / lives in / northwick
I LIVE IN NORTHWICK => I / lives in / NORTHWICK
We\u2019ve just moved to New Harwich! => I / lives in / New Harwich
Just moved to Leeds => I / lives in / Leeds
I live in a small flat in Porto, what about you? => I / lives in / Porto
I no longer live in Northwick => I / lives in / Northwick / ended
I don't live in Northwick anymore => I / lives in / Northwick / ended
I used to live in Oslo but now I live in Bergen => I / lives in / Oslo / ended; I / lives in / Bergen
We moved from Oslo to Bergen => I / lives in / Oslo / ended; I / lives in / Bergen
In 2019 we moved to Bergen => I / lives in / Bergen
I live in Leeds and work at Brightwell => I / lives in / Leeds; I / works at / Brightwell
My sister lives in Lisbon => my sister / lives in / Lisbon
My sister Ana lives in Lisbon => Ana / lives in / Lisbon; I / has sister / Ana
Tendai's brother works for Brightwell => Tendai's brother / works at / Brightwell
Dr. Okafor works at the clinic => Dr. Okafor / works at / the clinic
I'm originally from Ghana => I / is from / Ghana
I'm a nurse at Elm Hospital => I / works as / a nurse; I / works at / Elm Hospital
Ana's a vet => Ana / works as / a vet
I quit my job at Brightwell => I / works at / Brightwell / ended
I quit my job => I / works at /  / ended
I'm studying marine biology at Bangor => I / studies / marine biology; I / studies at / Bangor
We have two kids and a dog => I / has / two kids; I / has / a dog
I have a cat named Miso => I / has / a cat; I / has cat / Miso
Our dog is called Biscuit => I / has dog / Biscuit
My wife's name is Ines => I / has wife / Ines
Priya is my manager => I / has boss / Priya
My name is Tendai => I / is called / Tendai
I like dogs more than cats => I / likes / dogs
I live with my parents in Ohio => I / lives in / Ohio
I'm 34 => I / is aged / 34
My son is six years old => my son / is aged / six
My birthday is on the 3rd of May => I / has birthday / 3rd of May
Ana's birthday is June 4 => Ana / has birthday / June 4
I drive a blue Skoda => I / drives / a blue Skoda
I sold my bike => I / has / bike / ended
I love olives => I / likes / olives
I love it here, and I really enjoy rowing => I / likes / rowing
I like tea, cake and jazz => I / likes / tea; I / likes / cake; I / likes / jazz
I love fish and chips => I / likes / fish and chips
I prefer tea to coffee => I / likes / tea
I don't like coriander => I / dislikes / coriander
I can't stand coffee with milk => I / dislikes / coffee with milk
Tom hates mushrooms => Tom / dislikes / mushrooms
I used to love running => I / likes / running / ended
My favourite colour is green => I / has favourite colour / green
I'm allergic to peanuts => I / is allergic to / peanuts
My daughter has a nut allergy => my daughter / is allergic to / nut
I'm vegetarian => I / follows diet / vegetarian
I'm no longer vegan => I / follows diet / vegan / ended
I don't eat pork => I / avoids / pork
I speak Welsh and Spanish => I / speaks / Welsh; I / speaks / Spanish
The spare key is in the blue drawer => the spare key / is in / the blue drawer
the spare key's under the mat => the spare key / is under / the mat
My boots are in locker 41 => my boots / is in / locker 41
I keep the passports in the safe => the passports / is in / the safe
"""

STATED = """
I've got a cold => I / has a cold
im down with the flu => I / has the flu
My son has a really bad cough => my son / has a cough
I'm travelling this week => I / travelling
Ana is on holiday until Friday => Ana / on holiday
I'm not feeling well => I / ill
My left knee hurts => I / has a sore knee
I sprained my ankle yesterday => I / has an injured ankle
my cold is gone => I / has a cold / resolved
I'm finally over my cold => I / has a cold / resolved
I don't have a fever anymore => I / has a fever / resolved
My knee doesn't hurt anymore => I / has a sore knee / resolved
I'm back home => I / travelling / resolved
Just got back from Japan => I / travelling / resolved
Feeling much better today => I / ill / resolved
"""

LOOKALIKES = """
    Do I live in Leeds? | I live in Leeds? | You live in Leeds | I think Ana lives in Leeds
    Maybe I like olives | Ana lives in Leeds, I think | If I moved to Leeds I'd cycle | I wish I lived in Oslo
    I want to move to Oslo | I'm moving to Oslo next year | I have lived in Oslo | I live in fear
    I moved to the sofa | We moved to Postgres | Tom says Ana lives in Leeds | He wrote "I live in Leeds"
    I love it | I love how you did that | I love your shoes | I love the colours | I'd love a coffee
    I like to think so | Painters like Turner | I love hearing that | I'm a terrible dancer
    I work at night | I have a question | I had a dog | I don't have a car | I got a hot dog
    I'm 5 minutes away | I'm 100% sure | The devil is in the details | The meeting is in the office
    Thanks, my friend, Ana | I'm a doctor, just kidding | I'm used to working at Brightwell | I got a taxi
    I'm sick of this | I have a cold beer | I'm cold | Do you have a cold? | I'm travelling next week
    I had a cold last year | I always have a headache | I don't have a cold | I'm better at chess
    I hope my cold is gone | I'm away from my desk | I got back from lunch
    I'm a good teacher | I'm not a doctor | I like went home | we like talked for hours
    I broke my leg when I was ten | I love youuu
"""


def rows(table: str) -> list[tuple[str, list[str]]]:
    cells = (row.partition(" => ") for row in table.strip().splitlines())
    return [(text, expected.split("; ")) for text, _, expected in cells]


@pytest.mark.parametrize(("text", "expected"), rows(CLAIMED))
def test_a_plain_statement_is_a_claim(text: str, expected: list[str]) -> None:
    assert [" / ".join(claim[:3]) + " / ended" * claim.ended for claim in claims_in(text)] == expected


@pytest.mark.parametrize(("text", "expected"), rows(STATED))
def test_a_passing_condition_is_a_state(text: str, expected: list[str]) -> None:
    assert [" / ".join(state[:2]) + " / resolved" * state.resolved for state in states_in(text)] == expected


@pytest.mark.parametrize(
    "text", [cell.strip() for row in LOOKALIKES.strip().splitlines() for cell in row.split("|")]
)
def test_a_lookalike_gives_nothing(text: str) -> None:
    assert (claims_in(text), states_in(text)) == ([], [])


@pytest.mark.parametrize(
    ("text", "since"),
    [
        ("I moved to Leeds last March", "last March"),
        ("I've been living in Leeds for two years", "for two years"),
        ("I've worked at Brightwell since 2019", "since 2019"),
        ("Three weeks ago I adopted a kitten", "Three weeks ago"),
        ("I live in Leeds", ""),
    ],
)
def test_a_claim_keeps_the_words_that_date_it(text: str, since: str) -> None:
    assert [claim.since_text for claim in claims_in(text)] == [since]


@pytest.mark.parametrize(
    ("earlier", "later", "ends"),
    [
        ("I live in Northwick", "I live in Southmere", True),
        ("I live in Northwick", "i live in northwick", False),
        ("I like olives", "I like figs", False),
        ("I like olives", "I hate olives", True),
        ("I like olives", "I hate figs", False),
        ("I have a red bike", "I sold my bike", True),
        ("I have a dog", "I sold my bike", False),
        ("I work at Brightwell", "I quit my job", True),
        ("The key is in the drawer", "The key is under the mat", True),
    ],
)
def test_a_claim_ends_only_what_it_contradicts(earlier: str, later: str, ends: bool) -> None:
    (old,), (new,) = claims_in(earlier), claims_in(later)
    assert new.ends(old.predicate, old.object) == ends


def test_feeling_better_ends_a_cold_but_not_a_trip() -> None:
    (better,) = states_in("I feel better")
    assert better.ends("has a cold")
    assert not better.ends("travelling")


def test_any_text_gives_only_what_the_tables_allow() -> None:
    chance = random.Random(1)
    texts = [text.split() for text, _ in rows(CLAIMED) + rows(STATED)]
    marks = [*"\"',.(\n\u0130\u00b2", "and", "the", "of", "'s", "Dr."]
    for _ in range(4000):
        first, second = chance.choices(texts, k=2)
        pieces = first[: chance.randrange(9)] + chance.choices(marks, k=chance.randrange(2))
        text = " ".join(pieces + second[chance.randrange(9) :])
        for claim in claims_in(text):
            assert claim.predicate in PREDICATES
            assert claim.object or claim.ended
            assert "\n" not in claim.subject + claim.object
        assert all(0 < state.days <= 90 for state in states_in(text))


@pytest.mark.parametrize(
    "piece", ["I like a and ", "my cat ", "really ", ", ", "a dog and ", "cold. ", "Aa of "]
)
def test_a_long_repetitive_text_is_read_quickly(piece: str) -> None:
    text = "I have a cold and I have " + piece * 100_000
    started = time.process_time()
    claims_in(text)
    states_in(text)
    assert time.process_time() - started < 0.5
