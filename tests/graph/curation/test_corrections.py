"""A correction reaches all that was built on the wrong memory, and nothing else."""

import json


def facts(story, **options):
    return [fact.title for fact in story.memory.facts("ada", **options)]


def test_it_reaches_profiles_summaries_the_snapshot_and_recall(story):
    memory = story.memory
    wrong = story.says("mon 09:00", "Priya works at Acme in the pottery studio")
    story.says("tue 09:00", "I visited Priya at the pottery studio")
    story.says("wed 09:00", "Priya showed me the new pottery kiln")
    story.waits("fri 09:00")

    def drawn():
        summaries = [each.summary for kind in ("episodes", "threads") for each in memory.browse("ada", kind)]
        return [*summaries, memory.node("ada", "Priya").profile, story.context().to_prompt()]

    assert all("Acme" in each for each in drawn())
    right = story.happens("fri 10:00", "correct", text="Priya works at Globex")
    assert all("Globex" in each and "Acme" not in each for each in drawn())
    assert facts(story, as_of=story.day("tue")) == ["Priya works at Globex"]
    for mode in ("keyword", "hybrid", "deep"):
        first, *others = memory.recall("ada", "Priya Acme", mode=mode)
        assert (first.id, first.use) == (right, "cite")
        assert {hit.use for hit in others if "Acme" in hit.text} == {"associate-only"}
        assert [hit.corrected_by for hit in others if hit.id == wrong] == [right]
    assert "Acme" not in memory.prompt("ada", "Does Priya work at Acme?").text
    assert "Acme" not in json.dumps([hit.text for hit in memory.ask("ada", "Priya Acme").evidence])


def test_with_nothing_wrong_it_records_what_is_right(story):
    story.memory.correct("ada", "Priya lives in Leeds", wrong="Priya lives in York")
    assert facts(story) == ["Priya lives in Leeds"]


def test_the_rest_of_the_message_stands(story):
    story.says(
        "mon 09:00", "I live in Rye. I love jazz. We're going with quartz. I need to renew my passport"
    )
    story.happens("tue 09:00", "correct", text="I live in Ely", speaker="Ada", replaces=["e1"])
    assert facts(story) == ["Ada likes jazz", "Ada lives in Ely"]
    assert [each.title for each in story.memory.handover("ada").settled] == ["Go with quartz"]
    assert story.intent().status == "open"


def test_a_fact_that_the_right_one_does_not_contradict_is_replaced_when_named(story):
    allergy = story.says("mon 09:00", "I'm allergic to shellfish. I love jazz")
    story.memory.correct("ada", "I'm allergic to peanuts", wrong=allergy)
    assert facts(story) == ["Ada is allergic to peanuts", "Ada likes jazz"]


def test_a_wrong_task_gives_way_to_the_right_one(story):
    wrong = story.says("mon 09:00", "I need to renew the passport")
    story.happens("tue 09:00", "correct", text="I need to renew the driving licence", replaces=[wrong])
    assert {each.title: each.status for each in story.intents()} == {
        "Renew the passport": "cancelled",
        "Renew the driving licence": "open",
    }


def test_a_decision_that_was_never_taken_undoes_nothing(story):
    story.happens("mon 09:00", "tradeoff", summary="Which floor?", poles=["oak", "slate"], topic="floor")
    first = story.happens("tue 09:00", "decision", summary="Lay oak", topic="floor")
    second = story.happens("wed 09:00", "decision", summary="Lay slate instead of oak", topic="floor")
    story.happens("thu 09:00", "correct", text="Slate was only a suggestion", replaces=[second])
    tradeoff, decision = story.memory.handover("ada", "floor").settled
    assert (tradeoff.resolution, decision.title) == ("Lay oak", "Lay oak")
    story.happens("fri 09:00", "correct", text="Nobody has chosen yet", replaces=[first])
    assert [each.type for each in story.memory.handover("ada", "floor").open] == ["tradeoff"]


def test_a_correction_can_be_corrected_or_forgotten(story):
    story.says("mon 09:00", "I live in Rye")
    first = story.happens("tue 09:00", "correct", text="I live in Ely", speaker="Ada")
    last = story.happens("wed 09:00", "correct", text="I live in Hay", speaker="Ada")
    assert facts(story) == ["Ada lives in Hay"]
    assert story.memory.recall("ada", "Rye")[0].id == last
    story.memory.forget("ada", [first, last])
    assert facts(story) == ["Ada lives in Rye"]
