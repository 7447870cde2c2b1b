def entities(story):
    return {each.title: each for each in story.memory.browse("ada", "entities")}


def test_people_places_projects_events_and_interests_are_told_apart(story):
    story.says("mon 09:00", "Met Priya in Lisbon to plan Project Falcon")
    story.says("tue 09:00", "I love kayaking")
    story.says("wed 09:00", "The wedding is in June")
    kinds = {title: each.kind for title, each in entities(story).items()}
    assert kinds == {
        "Ada": "person",
        "Priya": "person",
        "Lisbon": "place",
        "Project Falcon": "project",
        "Kayaking": "interest",
        "Wedding": "event",
    }


def test_a_seed_becomes_active_with_evidence_and_gains_a_profile(story):
    said = [story.says("mon 09:00", "Priya keeps bees on her roof. The bus was late.")]
    assert entities(story)["Priya"].status == "seed"
    said.append(story.says("tue 09:00", "I bought honey from Priya"))
    priya = entities(story)["Priya"]
    assert (priya.status, priya.evidence) == ("active", said)
    assert priya.profile == "Ada: Priya keeps bees on her roof. Ada: I bought honey from Priya."
    assert story.memory.history("ada", "priya")[-1].action == "activated"


def test_locker_41_is_not_locker_47(story):
    for day in ("mon", "tue", "wed"):
        story.says(f"{day} 09:00", "My gym bag is in Locker 41")
        story.says(f"{day} 19:00", "My gym bag is in Locker 47")
    story.waits("fri 09:00")
    assert [entities(story)[title].size for title in ("Locker 41", "Locker 47")] == [3, 3]
    assert story.memory.browse("ada", "proposals") == []


def test_entities_that_share_events_are_linked(story):
    story.says("mon 09:00", "I saw Priya in Lisbon")
    story.says("tue 09:00", "I had dinner with Priya in Lisbon")
    story.says("wed 09:00", "I flew to Oslo")
    priya, lisbon, oslo = (entities(story)[title] for title in ("Priya", "Lisbon", "Oslo"))
    assert (priya.bridges, lisbon.bridges, oslo.bridges) == ({lisbon.id: 2}, {priya.id: 2}, {})
    assert tuple(sorted((priya.id, lisbon.id))) in story.edges("RELATED_TO")


def test_an_alias_of_unknown_names_gathers_the_latest_events_and_those_to_come(story):
    said = [story.says("mon 09:00", "the blue van needs a tyre")]
    story.says("mon 12:00", "the red van is fine")
    story.memory.alias("ada", "the blue van", "old bertha")
    said.append(story.says("tue 09:00", "old bertha would not start"))
    entity = story.memory.node("ada", "Old Bertha")
    assert (entity.title, entity.aliases, entity.evidence) == ("The blue van", ["old bertha"], said)


def test_browsing_by_entity_keeps_what_has_to_do_with_it(story):
    said = story.says("mon 09:00", "I need to post the parcel to Priya")
    story.says("tue 09:00", "I need to descale the kettle")
    assert [each.event_id for each in story.memory.browse("ada", "events", entity="priya")] == [said]
    assert [each.evidence for each in story.memory.browse("ada", "intents", entity="Priya")] == [[said]]
    assert story.memory.browse("ada", "events", entity="Nobody") == []
