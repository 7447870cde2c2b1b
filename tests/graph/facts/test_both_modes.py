"""The stories that also run on a cluster. They share a module, and so one worker."""

from nucleate import Memory
from tests.graph.decisions.test_decisions import verdicts
from tests.story import Story
from tests.streams.enrich.test_annotations import FOUND, GERMAN, facts


def test_a_team_chooses_a_database_in_either_mode(either, space):
    story = Story(either, space)
    options = {"summary": "Which database?", "poles": ["Postgres", "MongoDB"], "topic": "database"}
    story.happens("mon 10:00", "tradeoff", agent="architect", **options)
    story.happens("mon 11:00", "constraint", summary="Hosting must not exceed $500", context="The grant")
    story.says("tue 10:00", "benchmarked Postgres and MongoDB again")
    assert story.intents() == []
    story.says("thu 10:00", "Still torn between Postgres and MongoDB")
    assert story.intent().title == "Decide between Postgres and MongoDB"
    assert [each.type for each in either.handover(space, "database").open] == ["tradeoff", "intent"]
    assert [each.node.recurring for each in story.signals("tradeoff.recurring")] == [True]

    story.happens("fri 10:00", "decision", summary="Use MongoDB", topic="database", agent="architect")
    assert story.intent().status == "done"
    assert verdicts(story, "Use Postgres for the database") == [("decision", "violated")]
    story.says("mon+1 10:00", "Switching to Postgres instead of MongoDB")
    assert [each.node.title for each in story.signals("decision.reversed")] == ["Use MongoDB"]
    assert verdicts(story, "Use Postgres for the database") == [("decision", "met")]
    assert either.narrative(space, "database").trend == "reversed"

    story.happens("tue+1 10:00", "decision", summary="Rent a hosting plan at $800")
    (cap,) = either.handover(space, "hosting").binding
    either.outcome(space, cap.id, "held", note="The bill was lower")
    assert [each.what for each in either.node(space, cap.id).history] == ["stated", "broke", "held"]
    before = either.export(space)
    either.rebuild(space)
    assert either.export(space) == before
    either.outcome(space, cap.id, "lifted")
    assert either.handover(space, "hosting").binding == []


def test_it_adds_what_the_rules_missed_and_a_replay_needs_no_model(either, endpoint, space):
    endpoint.reads(wohne=FOUND)
    story = Story(either, space)
    story.says("mon 08:00", "I live in Northwick", thread="old")
    said = story.says("mon 09:00", GERMAN, thread="berlin")
    story.hears("mon 09:01", "ok", thread="berlin")
    assert (either.enrichment(space).pending, either.enrichment(space).model) == (2, None)
    for left in (1, 0):
        with Memory(settings=endpoint.settings()) as resumed:
            assert resumed.enrich(space, limit=1).pending == left
    assert len(endpoint.requests) == 2
    assert either.usage()[-1].tokens == 1000

    assert facts(story) == facts(story, known_to="Tom") == ["Ada lives in Südmeer"]
    intent = story.intent()
    assert (intent.title, intent.due.date(), intent.evidence) == ("Pass verlängern", story.day("fri"), [said])
    before = either.export(space)
    either.rebuild(space)
    assert either.export(space) == before
    either.forget(space, said)
    assert (facts(story), story.intents()) == (["Ada lives in Northwick"], [])
    assert either.enrichment(space).pending == 0
