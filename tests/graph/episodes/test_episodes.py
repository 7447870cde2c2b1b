def browse(story, kind):
    return story.memory.browse("ada", kind)


def test_related_sittings_become_an_episode_with_a_title_and_their_own_words(story):
    first = story.says("mon 09:00", "The boiler is leaking under the stairs")
    story.says("mon 19:00", "Practised violin scales")
    second = story.says("tue 09:00", "The plumber says the boiler is leaking at a valve")
    assert browse(story, "episodes") == []
    (signal,) = [each for each in story.waits("tue 10:00") if each.type == "episode.formed"]
    (episode,) = browse(story, "episodes")
    assert (episode.id, episode.sittings, episode.evidence) == (signal.node.id, 2, [first, second])
    assert "boiler" in episode.title.lower()
    assert episode.summary == (
        "Ada: The boiler is leaking under the stairs. Ada: The plumber says the boiler is leaking at a valve."
    )


def test_an_intense_moment_is_an_episode_at_once(story):
    said = story.says("mon 09:00", "My grandmother died last night, I'm devastated")
    (episode,) = browse(story, "episodes")
    assert (episode.title, episode.evidence) == ("Grandmother", [said])
    story.says("mon 09:05", "The funeral will be in Leeds")
    story.waits("mon 12:00")
    (episode,) = browse(story, "episodes")
    assert episode.sittings == 1
    assert "Leeds" in episode.summary


def test_episodes_that_share_an_entity_over_weeks_become_a_saga(story):
    for week, subject in ((0, "the mortgage"), (3, "the roof tiles")):
        assert browse(story, "sagas") == []
        story.says(f"mon+{week} 09:00", f"I asked Priya about {subject}")
        story.says(f"tue+{week} 09:00", f"I heard from Priya about {subject}")
        story.waits(f"wed+{week} 09:00")
    (saga,) = browse(story, "sagas")
    assert (saga.title, saga.episodes, saga.entity) == ("Priya", 2, story.memory.node("ada", "Priya").id)
    assert "mortgage" in saga.summary
    assert "roof" in saga.summary
    assert {(each.id, saga.id) for each in browse(story, "episodes")} <= set(story.edges("PART_OF"))
    assert [hit.id for hit in story.memory.recall("ada", "Priya", only="sagas")] == [saga.id]


def test_each_thread_keeps_a_summary_that_rolls(story):
    story.says("mon 09:00", "The quarterly budget is over by a tenth", thread="work")
    story.says("mon 09:01", "My tomato seedlings have sprouted", thread="home")
    assert {each.title: each.summary for each in browse(story, "threads")} == {
        "work": "Ada: The quarterly budget is over by a tenth.",
        "home": "Ada: My tomato seedlings have sprouted.",
    }
    later = {"type": "chat", "space": "ada", "thread": "work", "at": story.time("tue 09:00")}
    story.memory.publish([later | {"text": f"Invoice {number} went to the auditor"} for number in range(60)])
    work = browse(story, "threads")[0]
    assert (work.size, work.summary.count("Invoice"), "budget" in work.summary) == (61, 6, False)
