"""Names are found with their kinds, and what only has a capital is left alone."""

import random
import time

import pytest

from nucleate.language.reader.names import Kind, key_of, names_in, phrases_in

NAMED: list[tuple[str, str, Kind | None, bool]] = [
    ("my sister Ana is coming over", "ana", "person", True),
    ("My sister, Zuleika, is a vet.", "zuleika", "person", True),
    ("Dr Okafor moved the appointment", "dr okafor", "person", True),
    ("I saw Dr. Okafor", "dr okafor", "person", True),
    ("saw dr okafor today", "dr okafor", "person", False),
    ("lunch with priya went well", "priya", "person", False),
    ("we have a cat named miso", "miso", "person", False),
    ("my dog Rocky ate a sock", "rocky", "person", True),
    ("Tendai said it was fine", "tendai", "person", False),
    ("I borrowed Ana\u2019s ladder", "ana", "person", True),
    ("I should ring Mum", "mum", "person", True),
    ("I visited Ana.", "ana", "person", True),
    ("a print by Piet van der Velde", "piet van der velde", None, True),
    ("we were in Northwick", "northwick", "place", True),
    ("flying to lisbon soon", "lisbon", "place", True),
    ("New York was loud", "new york", "place", True),
    ("we walked round Alder Lake", "alder lake", "place", True),
    ("The allotment needs weeding", "allotment", "place", True),
    ("off to the local library", "library", "place", True),
    ("plot nine is flooded", "plot 9", "place", True),
    ("It is in Locker #41.", "locker 41", "place", True),
    ("room twenty one is free", "room 21", "place", True),
    ("invoice 2291 is overdue", "invoice 2291", None, True),
    ("Project Heron slipped again", "project heron", "project", True),
    ("how is project heron going", "project heron", "project", False),
    ("bought shoes for the wedding", "wedding", "event", True),
    ("I signed up for a marathon", "marathon", "event", False),
    ("Pottery was fun", "pottery", "interest", True),
    ("LOVED THE YOGA TODAY", "yoga", "interest", True),
    ("I went running", "running", "interest", True),
    ("just finished \u201cThe Salt and the Sea\u201d", "salt and the sea", None, True),
    ("she joined NASA", "nasa", None, True),
]

LOOKALIKES = """
    Thanks, Mel! | Hey John | hey john how are you | Ana, could you look? | That is kind Ana!
    Nice shoes Ana. | Well, Tendai, we tried | See you on Monday | It was in March | I think I'm done
    that was SO GOOD | THIS IS RIDICULOUS | Dinner was lovely | Running late | Wow. Amazing.
    Patience is hard | order 2 pizzas | I left the room 5 minutes ago | the gym bag is wet | park the car
    the tap is running | she said "come back later" | see https://example.org/Lisbon | I called twice
    Good luck Tendai | Honestly no
"""


@pytest.mark.parametrize(("text", "key", "kind", "sure"), NAMED)
def test_a_name_is_found(text: str, key: str, kind: Kind | None, sure: bool) -> None:
    assert [(name.key, name.kind, name.sure) for name in names_in(text)] == [(key, kind, sure)]


@pytest.mark.parametrize(
    "text", [cell.strip() for row in LOOKALIKES.strip().splitlines() for cell in row.split("|")]
)
def test_a_lookalike_is_not_a_name(text: str) -> None:
    assert names_in(text) == []


def test_names_come_once_and_in_order_without_the_one_spoken_to() -> None:
    found = names_in("Hi Tom! Ana, Tendai and Ines met in Porto, and Ana loved it.")
    assert [name.text for name in found] == ["Ana", "Tendai", "Ines", "Porto"]


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("The allotment", "allotment"),
        ("my Allotment\u2019s", "allotment"),
        ("plot nine", "plot 9"),
        ("Plot no. 9", "plot 9"),
        ("Locker number forty-seven", "locker 47"),
        ("Café Núñez", "cafe nunez"),
        ("version 1.2", "version 1.2"),
        ("The", "the"),
    ],
)
def test_a_key_is_the_same_however_it_is_written(text: str, key: str) -> None:
    assert key_of(text) == key


def test_phrases_give_the_keys_of_names_in_lower_case() -> None:
    phrases = phrases_in("hey jo, tendai's at plot nine with dr. okafor. heron next")
    assert {"tendai", "plot 9", "dr okafor", "heron"} <= set(phrases)
    assert not {"jo", "at", "okafor heron"} & set(phrases)


def test_any_text_gives_names_under_their_own_keys() -> None:
    chance = random.Random(1)
    words = " ".join(text for text, *_ in NAMED).split() + LOOKALIKES.split() + list("\"'.,#\n\u0130\u00b2ß_")
    for _ in range(2000):
        text = " ".join(chance.choices(words, k=chance.randrange(12)))
        assert all(name.key and name.key == key_of(name.text) for name in names_in(text))
        assert all(phrases_in(text))


@pytest.mark.parametrize("piece", ["Aa ", '"', "a-", "1.", "Dr. ", "plot 9 ", "Ana, "])
def test_a_long_repetitive_text_is_read_quickly(piece: str) -> None:
    started = time.process_time()
    names_in(piece * 100_000)
    phrases_in(piece * 100_000)
    assert time.process_time() - started < 0.5
