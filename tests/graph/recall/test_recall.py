from datetime import date

import pytest

from nucleate import Memory
from nucleate.graph.store.sqlite import SqliteStore
from tests.logs import chat, mixed_log

MODES = ("keyword", "semantic", "hybrid", "deep")


def recall(story, query, **options):
    return story.memory.recall("ada", query, **options)


def ids(story, query, **options):
    return [hit.id for hit in recall(story, query, only="events", **options)]


def test_a_write_is_seen_at_once(either, space):
    assert either.recall(space, "kettle") == []
    for number, thing in enumerate(("kettle", "ladder", "passport")):
        either.publish(chat(space, f"I need to find the {thing}", id=f"m{number}"))
        for mode in MODES:
            assert either.recall(space, thing, mode=mode, only="events")[0].id == f"m{number}"
        assert either.recall(space, thing, only="intents")[0].evidence == [f"m{number}"]
    assert either.recall(f"{space}-other", "kettle") == []


def test_a_hit_is_dated_in_the_spaces_zone_whether_or_not_it_was_recalled_before_that_was_set(tmp_path):
    with Memory(tmp_path) as memory:
        memory.publish({"type": "chat", "space": "ada", "text": "sold the kayak", "at": "2025-06-09T20:00Z"})
        memory.recall("ada", "kayak")
        memory.configure("ada", timezone="Asia/Tokyo")
        (hit,) = memory.recall("ada", "kayak", only="events")
    assert hit.at.isoformat() == "2025-06-10T05:00:00+09:00"


def test_a_reader_catches_up_with_another_writer_without_loading_again(tmp_path, monkeypatch):
    log, loads, load = mixed_log("ada", 90), [], SqliteStore.edges
    with Memory(tmp_path) as writer, Memory(tmp_path) as reader:
        writer.publish(log[:10])
        reader.recall("ada", "kettle")
        monkeypatch.setattr(
            SqliteStore, "edges", lambda *args, **kwargs: loads.append(1) or load(*args, **kwargs)
        )
        for start in range(10, 90, 20):
            writer.publish(log[start : start + 20])
            writer.alias("ada", "the ladder", f"steps {start}")
            for query in ("ladder", "pottery class"):
                assert (
                    reader.recall("ada", query, mode="deep") == writer.recall("ada", query, mode="deep") != []
                )
            assert reader.context("ada") == writer.context("ada")
        assert loads == []
        reader.publish(chat("ada", "The reader can write too"))
        written = reader.export("ada")
        writer.rebuild("ada")
        assert writer.export("ada") == written


def test_keyword_goes_by_words_and_semantic_by_meaning(story):
    car = story.says("mon 09:00", "The car is at the mechanic")
    story.says("tue 09:00", "Baked a lemon cake")
    assert ids(story, "automobile", mode="keyword") == []
    assert ids(story, "automobile", mode="semantic") == [car]
    assert [(hit.id, hit.use) for hit in recall(story, "automobile", only="events")] == [(car, "cautious")]
    assert [(hit.id, hit.use) for hit in recall(story, "mechanic", only="events")] == [(car, "cite")]
    assert [recall(story, query, mode=mode) for mode in MODES for query in ("uranium", " ")] == [[]] * 8


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ('notes/v2\\draft (a+b) "x" AND ~*',) * 2,
        ("明日は自転車のブレーキを修理します", "自転車"),
        ("ฉันชอบกินข้าวผัด", "ข้าวผัด"),
    ],
)
def test_a_query_is_text_in_any_script(story, text, query):
    story.says("mon 09:00", "My notes on the draft are ready")
    said = story.says("tue 09:00", text)
    for mode in ("keyword", "hybrid", "deep"):
        assert ids(story, query, mode=mode)[0] == said


def test_every_kind_is_searched_and_traces_to_its_messages(story):
    said = [
        story.says(f"{day} 19:00", "Pottery with Priya, and lots of clay") for day in ("mon", "tue", "wed")
    ]
    said.append(story.says("thu 09:00", "I need to buy pottery clay for Priya"))
    hits = recall(story, "pottery Priya", k=20)
    assert {hit.type for hit in hits} >= {"event", "concept", "entity", "episode", "intent"}
    assert all(hit.evidence and set(hit.evidence) <= set(said) for hit in hits)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert {hit.type for hit in recall(story, "pottery Priya", only=["intents", "entities"])} == {
        "intent",
        "entity",
    }


def test_a_named_time_or_speaker_is_understood(story):
    march = story.says("mon+41 09:00", "The boiler was serviced")
    toms = story.hears("mon+50 09:00", "The boiler was serviced")
    story.says("mon+60 09:00", "The boiler was serviced")
    assert ids(story, "what happened to the boiler last March?")[0] == march
    assert ids(story, "what did Tom say about the boiler?")[0] == toms


def test_filters_leave_only_what_fits(story):
    home = story.says("mon 23:30", "The printer is jammed", thread="home", tags=["a", "b"])
    work = story.hears("tue 00:30", "The printer has no toner", thread="work", tags=["a"])
    logged = story.happens("wed 09:00", "activity", text="printer offline")
    assert ids(story, "printer", until=date(2025, 6, 3)) == [home]
    assert ids(story, "printer", since=date(2025, 6, 3), types="chat") == [work]
    assert ids(story, "printer", types=["activity"]) == [logged]
    assert ids(story, "printer", tags=["a", "b"], mode="deep") == [home]
    assert ids(story, "printer", thread="work") == ids(story, "printer", speaker="tom") == [work]
    assert (
        recall(story, "printer", thread="none")
        == recall(story, "toner cartridge price", min_score=0.99)
        == []
    )


def test_a_follow_up_question_uses_the_current_thread(story):
    sofa = story.says("mon 09:00", "The sofa cost 400 pounds", thread="shopping")
    ferry = story.says("tue 09:00", "The ferry cost 90 pounds", thread="holiday")
    story.says("wed 09:00", "The sofa arrived", thread="one")
    story.says("wed 19:00", "The ferry was late", thread="two")
    found = [ids(story, "how much did it cost?", current_thread=thread) for thread in ("one", "two")]
    assert found[0].index(sofa) < found[0].index(ferry)
    assert found[1].index(ferry) < found[1].index(sofa)


def test_the_open_intents_of_the_current_thread_are_favoured(story):
    for thread, thing in (("home", "the plumber"), ("work", "the auditor")):
        story.says("mon 09:00", f"I need to phone {thing}", thread=thread)
    for thread, thing in (("home", "plumber"), ("work", "auditor")):
        assert (
            thing in recall(story, "who do I have to phone?", only="intents", current_thread=thread)[0].text
        )


def test_deep_recall_reaches_through_the_graph_and_shows_the_way(story):
    bees = story.says("mon 09:00", "My friend Priya keeps bees, honey, hives and wax")
    moved = story.says("thu+3 09:00", "I helped Priya with her tax return, receipts and invoices")
    story.says("sat+3 09:00", "The printer is jammed")
    assert ids(story, "bees") == [bees]
    first, second = recall(story, "bees", mode="deep", only="events")
    assert (first.id, second.id, second.use) == (bees, moved, "associate-only")
    assert [(hop.type, hop.edge) for hop in second.path] == [
        ("event", None),
        ("entity", "GROUNDS"),
        ("event", "REINFORCES"),
    ]
    assert (second.path[0].id, second.path[1].text) == (bees, "Priya")


def test_what_is_contradicted_is_not_cited(story):
    old = story.says("mon 09:00", "I live in Leeds")
    assert {hit.id: hit.use for hit in recall(story, "live in Leeds")}[old] == "cite"
    story.says("mon+9 09:00", "I live in Oslo now")
    assert {hit.id: hit.use for hit in recall(story, "live in Leeds")}[old] == "cautious"


def test_a_long_message_comes_back_whole(story):
    text = "The harbour wall. " + "And so on. " * 300
    story.says("mon 09:00", text)
    assert recall(story, "harbour", only="events")[0].text == text


def test_little_mentioned_nodes_next_to_a_topic_are_listed(story):
    for day in ("mon", "tue", "wed", "thu"):
        story.says(f"{day} 09:00", "I did pottery with Priya")
    story.says("fri 09:00", "There is a pottery museum in Faenza")
    story.says("sat 09:00", "I filed my taxes in Oslo")
    found = {hit.text for hit in story.memory.adjacent("ada", "pottery")}
    assert "Faenza" in found
    assert found.isdisjoint({"Priya", "Pottery", "Oslo"})


@pytest.mark.parametrize(
    ("options", "way_out"),
    [({"mode": "fuzzy"}, "hybrid"), ({"only": "cats"}, "events"), ({"k": -1}, "from 0")],
)
def test_a_bad_option_names_the_way_out(memory, options, way_out):
    with pytest.raises(ValueError, match=way_out):
        memory.recall("ada", "kettle", **options)
