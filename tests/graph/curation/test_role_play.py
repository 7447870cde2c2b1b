"""What an owner says in a role-play is not their own. Each test supplies the Readings."""

from datetime import timedelta

import pytest

from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.core.pipeline import fold, read_ahead
from nucleate.graph.core.readings import own_reading_in
from nucleate.graph.core.space import Space
from nucleate.graph.facts.nodes import StoredFact
from nucleate.language.reader.reading import Reading, Span, TaggedClause
from nucleate.schemas import Chat
from nucleate.streams.core.codec import node_from, node_row
from tests.logs import START

PRETEND = "Let's role-play.", {"pretend": 70}
RESUME = "Back to real life.", {"resume": 50}
HOME = "I live in Paris.", {"none": 100}
TASTE = "I love olives.", {"none": 100}


def message(minute, *clauses, **fields):
    text, tagged = "", []
    for words, acts in clauses:
        tagged.append(TaggedClause(Span(len(text), len(text) + len(words)), acts, {}))
        text += f"{words} "
    at = START + timedelta(minutes=minute)
    logged = LoggedEvent.arrived(
        Chat(space="ada", text=text, at=at, **{"speaker": "Ada"} | fields), at, "test"
    )
    logged.reading = Reading(1, tuple(tagged))
    return logged


@pytest.fixture
def folded(encoder):
    def run(*messages):
        """The space is loaded afresh for each message, as it may be in a worker."""
        space = Space(SpaceMeta(name="ada"))
        for logged in read_ahead(messages):
            logged.position = space.meta.folded + 1
            fold(space, logged, encoder)
            nodes = [node_from(node_row(node, 0)) for node in space.nodes.values()]
            space = Space(space.meta, nodes, recent=space.recent)
        return space

    return run


def objects(space):
    return sorted(fact.object for fact in space.every(StoredFact))


def own_clauses(space, logged):
    return [logged.event.text[slice(*each.span)] for each in own_reading_in(space, logged).clauses]


def test_it_lasts_until_the_speaker_resumes(folded):
    played = message(1, HOME)
    space = folded(message(0, PRETEND), played, message(2, RESUME), message(3, TASTE))
    assert objects(space) == ["olives"]
    assert own_reading_in(space, played) == Reading(1, (), (Span(0, len(played.event.text)),))


def test_it_starts_and_ends_inside_a_message(folded):
    assert objects(folded(message(0, TASTE, PRETEND, HOME))) == ["olives"]
    assert objects(folded(message(0, PRETEND), message(1, HOME, RESUME, TASTE))) == ["olives"]
    assert objects(folded(message(0, PRETEND, HOME, RESUME), message(1, TASTE))) == ["olives"]


@pytest.mark.parametrize(
    ("clause", "fields"),
    [
        ((PRETEND[0], {"pretend": 69}), {}),
        (PRETEND, {"thread": "elsewhere"}),
        (PRETEND, {"speaker": "Bo"}),
        (PRETEND, {"speaker": None, "role": "assistant"}),
        (PRETEND, {"forwarded_from": "Bo"}),
    ],
)
def test_only_the_speakers_own_clear_words_in_that_thread_start_one(folded, clause, fields):
    assert objects(folded(message(0, clause, **fields), message(1, HOME))) == ["Paris"]


def test_it_ends_after_twenty_of_the_speakers_turns(folded):
    turns = [message(minute, HOME) for minute in range(1, 21)]
    reply = message(0.5, ("Go on.", {}), speaker=None, role="assistant")
    assert objects(folded(message(0, PRETEND), reply, *turns, message(21, TASTE))) == ["olives"]


def test_it_ends_with_the_sitting(folded):
    assert objects(folded(message(0, PRETEND), message(30, HOME), message(61, TASTE))) == ["olives"]
    turns = [message(minute, HOME) for minute in (30, 60, 90, 120)]
    assert objects(folded(message(0, PRETEND), *turns, message(121, TASTE))) == ["olives"]


def test_a_late_message_from_before_it_is_not_a_part_of_it(folded):
    assert objects(folded(message(10, PRETEND), message(5, TASTE), message(11, HOME))) == ["olives"]


def test_a_reminder_stays_the_speakers_own(folded):
    reminder = "Wake me at 7.", {"remind": 20, "alarm": 30}
    played = message(1, HOME, reminder, ("I must see the doctor.", {"own": 51, "remind": 49}))
    space = folded(message(0, PRETEND), played)
    assert (own_clauses(space, played), objects(space)) == (["Wake me at 7."], [])


def test_neither_a_rebuild_nor_a_language_model_finds_facts_in_it(told, endpoint, monkeypatch):
    def read(text):
        return message(0, PRETEND).reading if text == PRETEND[0] else Reading(1)

    monkeypatch.setattr("nucleate.streams.core.reading.read_messages", lambda texts: list(map(read, texts)))
    endpoint.reads(wohne={"facts": [{"subject": "I", "predicate": "lives in", "object": "Südmeer"}]})
    told.says("mon 09:00", PRETEND[0])
    told.says("mon 09:01", f"{HOME[0]} Ich wohne in Südmeer.")
    told.says("mon 12:00", TASTE[0])
    told.memory.enrich()
    told.memory.rebuild(told.space)
    assert [fact.object for fact in told.memory.facts(told.space)] == ["olives"]
