"""The four debts, as they arise from what is said."""

from itertools import cycle

from nucleate.schemas import EdgeType

DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
POTTERY = ["pottery class with clay", "more clay on the pottery wheel", "glazed my clay pottery bowl"]


def daily(story, texts, week=0, clock="19:00"):
    return [
        story.says(f"{DAYS[number % 7]}+{week + number // 7} {clock}", text)
        for number, text in enumerate(texts)
    ]


def actions(story, node):
    return [each.action for each in story.memory.history("ada", node.id)]


def titled(story, word):
    (concept,) = [each for each in story.concepts() if word in each.title.lower()]
    return concept


def test_a_concept_shows_each_event_that_built_it(story):
    said = daily(story, POTTERY)
    history = story.memory.history("ada", titled(story, "pottery").id)
    growth = [(each.action, each.cause) for each in history if each.action != "crystallized"]
    assert growth == list(zip(("founded", "reinforced", "reinforced"), said, strict=True))
    assert {each.debt for each in history} == {"accumulation"}
    assert all(each.why for each in history)


def test_a_concept_cools_falls_dormant_and_is_revived_by_a_mention(story):
    said = daily(story, POTTERY)
    statuses = []
    for when in ("thu 19:00", "wed+2 19:00", "wed+9 19:00"):
        story.waits(when)
        statuses += [each.status for each in story.concepts("all")]
    assert statuses == ["active", "cooling", "dormant"]
    assert {hit.id for hit in story.memory.recall("ada", "pottery", only="events")} == set(said)
    story.says("thu+9 19:00", "back at the pottery wheel with fresh clay")
    (concept,) = story.concepts("active")
    assert actions(story, concept)[-3:] == ["faded", "reinforced", "revived"]
    assert [each.type for each in story.signals("concept.")][1:] == ["concept.faded", "concept.revived"]


def test_fading_lowers_the_rank_and_a_recall_revives(story):
    said = daily(story, POTTERY)

    def score():
        return story.memory.recall("ada", "pottery", only="concepts")[0].score

    fresh = score()
    story.waits("wed+9 19:00")
    assert score() < fresh
    story.memory.recalled("ada", said[0])
    assert [each.status for each in story.concepts()] == ["active"]
    assert score() == fresh


def test_strong_feeling_slows_decay(story):
    daily(story, POTTERY)
    daily(
        story,
        ["the divorce lawyer rang", "divorce papers came", "I'm devastated by the divorce"],
        clock="21:00",
    )
    story.waits("wed+3 19:00")
    assert (titled(story, "divorce").status, titled(story, "pottery").status) == ("active", "cooling")
    assert titled(story, "divorce").emotion > titled(story, "pottery").emotion


def test_clusters_that_drift_together_merge_and_the_old_id_resolves(story):
    said = daily(story, ["sourdough", "rye loaves"])
    old = [each.id for each in story.concepts("all")]
    assert len(old) == 2
    said += daily(
        story, ["sourdough loaves", "rye sourdough loaves", "rye sourdough", "sourdough loaves"] * 2, 1
    )
    (concept,) = story.concepts()
    assert concept.evidence == said
    assert [story.memory.node("ada", each).id for each in old] == [concept.id] * 2
    assert "merged" in actions(story, concept)


def test_a_concept_that_has_become_two_topics_is_split(story):
    hobbies = cycle(["pottery glaze and kiln", "violin scales and sonata"])
    said = daily(story, ["pottery and violin", "violin and pottery", *(next(hobbies) for _ in range(14))])
    pottery, violin = titled(story, "pottery"), titled(story, "violin")
    assert set(said[2::2]) <= set(pottery.evidence) - set(violin.evidence)
    assert set(said[3::2]) <= set(violin.evidence) - set(pottery.evidence)
    assert "split" in set(actions(story, pottery)) & set(actions(story, violin))
    assert len(story.signals("concept.split")) == 1


def test_a_narrow_concept_is_nested_under_a_broad_one_when_the_space_falls_idle(story):
    daily(story, ["espresso grinder"] * 2 + ["coffee beans"] * 12)
    story.says("tue+2 19:00", "espresso grinder coffee beans")
    broad, narrow = titled(story, "beans"), titled(story, "espresso")
    assert narrow.parent is None
    story.waits("tue+2 19:10")
    assert titled(story, "espresso").parent is None
    story.waits("tue+2 20:00")
    assert titled(story, "espresso").parent == broad.id
    assert (narrow.id, broad.id) in story.edges("PART_OF")
    assert actions(story, narrow)[-1] == "nested"


def test_unhealthy_eating_is_not_healthy_eating(story):
    daily(story, ["Healthy eating is my goal", "more healthy eating", "healthy eating feels good"] * 2)
    daily(
        story, ["Unhealthy eating again", "too much unhealthy eating", "unhealthy eating"] * 2, clock="22:00"
    )
    story.waits("sun 12:00")
    assert sorted(each.title for each in story.concepts()) == ["Healthy eating", "Unhealthy eating"]
    assert story.memory.browse("ada", "proposals") == []


def test_a_stated_cause_leads_to_its_effect_and_a_guess_does_not(story):
    story.says("mon 09:00", "Did the printer jam because of the toner?")
    story.says("mon 12:00", "The cellar flooded because the gutter is blocked")
    titles = {each.id: each.title.lower() for each in story.concepts("all")}
    ((cause, effect),) = story.edges("CAUSES")
    assert "gutter" in titles[cause]
    assert "cellar" in titles[effect]


def test_all_eight_edge_types_arise_and_nothing_is_an_orphan(story):
    story.says("mon 08:00", "hello!")
    story.hears("mon 08:01", "ok thanks")
    story.says("mon 09:00", "The cellar flooded because the gutter is blocked")
    story.books("mon 10:00", "Dentist", "fri 15:00", location="Harbour Clinic")
    story.books("mon 10:05", "", "fri 17:00", uid="blank")
    story.happens("mon 11:00", "activity", text="200", source="probe")
    story.says("mon 12:00", "Met Priya in Lisbon")
    daily(story, POTTERY)
    story.says("thu 19:00", "I need to buy pottery clay by saturday")
    story.waits("fri 09:00")
    nodes, edges = story.memory.export("ada").values()
    assert {edge["type"] for edge in edges} == set(EdgeType)
    linked = {edge[end] for edge in edges for end in ("source", "target")}
    assert [node for node in nodes if node["id"] not in linked] == []


def test_a_title_is_the_subject_without_praise_or_names(story):
    story.hears("mon 08:00", "hello")
    for day in DAYS[:4]:
        story.says(f"{day} 12:00", "Yum, Tom! So hyped, that is admirably scrumptious")
        story.hears(f"{day} 19:00", "Wow Ada, your greenhouse's looking amazing")
    assert [each.title for each in story.concepts("all")] == ["Greenhouse"]


def test_the_context_names_a_subject_once_with_a_quote_that_is_about_it(story):
    trips = ["We went camping at the lake", "The camping trip was wet", "Another camping trip is booked"]
    daily(story, [*trips, "The camping trip is off. I have sold my piano, violin, guitar and drums."])
    story.waits("mon+1 09:00")
    lines = [item.text for item in story.context().working + story.context().background]
    (line,) = [each for each in lines if "camping" in each.partition("(")[0].lower()]
    assert "camping" in line.partition(")")[2]
