"""What the owner puts right stays right."""

from contextlib import ExitStack

import pytest

from nucleate import Memory
from tests.story import Story

DAYS = ("mon", "tue", "wed", "thu")


@pytest.fixture
def story(tmp_path):
    with ExitStack() as stack:
        story = Story(stack.enter_context(Memory(tmp_path)))

        def reopen():
            story.memory.close()
            story.memory = stack.enter_context(Memory(tmp_path))

        story.reopen = reopen
        yield story


def upheavals(story, *founders):
    """Yield now, and after each thing that could undo a command."""
    yield
    story.reopen()
    yield
    story.memory.rebuild("ada")
    yield
    for founder in founders:
        assert story.memory.forget("ada", founder).rejected == []
        yield


def hobby(story, text, clock):
    said = [story.says(f"{day} {clock}", text) for day in DAYS]
    return said, next(each for each in story.concepts() if said[0] in each.evidence)


def test_a_merge_stays_and_keeps_the_types_of_edges(story):
    (clay, pottery), (cellar, flood) = (
        hobby(story, "pottery clay", "09:00"),
        hobby(story, "cellar flooded", "19:00"),
    )
    story.says("fri 09:00", "the cellar flooded because the gutter is blocked")
    ((gutter, _),) = story.edges("CAUSES")
    assert story.memory.merge("ada", pottery.id, flood.id).signals[0].type == "concept.merged"
    assert story.memory.node("ada", flood.id).id == pottery.id
    assert story.edges("CAUSES") == [(gutter, pottery.id)]
    for _ in upheavals(story, clay[0], cellar[0]):
        (concept,) = story.concepts()
        assert {*clay[1:], *cellar[1:]} <= set(concept.evidence)


def test_what_the_owner_merged_is_never_split(story):
    (_, pottery), (_, violin) = hobby(story, "pottery clay", "09:00"), hobby(story, "violin scales", "19:00")
    story.memory.merge("ada", pottery.id, violin.id)
    for week in (1, 2, 3):
        for day in DAYS:
            story.says(f"{day}+{week} 09:00", "pottery clay")
            story.says(f"{day}+{week} 19:00", "violin scales")
    assert [each.size for each in story.concepts()] == [32]


def test_a_new_title_stays(story):
    said, concept = hobby(story, "pottery clay", "09:00")
    story.memory.rename("ada", concept.id, "Tuesday nights")
    for day in DAYS:
        story.says(f"{day}+1 09:00", "pottery clay")
    for _ in upheavals(story, said[0]):
        assert [each.title for each in story.concepts()] == ["Tuesday nights"]


def test_a_command_does_not_pass_to_another_name_in_the_same_message(story):
    first = story.says("mon 09:00", "I met Priya today")
    story.says("tue 09:00", "I saw Priya in Lisbon")
    story.memory.rename("ada", story.memory.node("ada", "Lisbon").id, "Lisboa")
    for _ in upheavals(story, first):
        assert [story.memory.node("ada", name).title for name in ("Priya", "Lisbon")] == ["Priya", "Lisboa"]


def test_two_speakers_stay_one_when_their_first_messages_are_forgotten(story):
    said = [
        story.hears(f"{day} 09:00", "morning", speaker=name) for day in DAYS for name in ("Tom", "T. Berg")
    ]
    story.memory.merge("ada", *(story.memory.node("ada", name).id for name in ("Tom", "T. Berg")))
    for _ in upheavals(story, *said[:2]):
        assert [(each.title, each.aliases) for each in story.memory.browse("ada", "entities")] == [
            ("Tom", ["T. Berg"])
        ]


def test_an_unlinked_pair_is_not_linked_again(story):
    first = story.says("mon 09:00", "I saw Priya in Lisbon")
    story.says("tue 09:00", "I rang Priya")
    story.says("wed 09:00", "It rains in Lisbon")
    story.memory.unlink("ada", *(story.memory.node("ada", name).id for name in ("Priya", "Lisbon")))
    story.says("thu 09:00", "I saw Priya in Lisbon again")
    for _ in upheavals(story, first):
        assert story.memory.node("ada", "Priya").bridges == {}


def test_an_unlinked_event_is_no_evidence(story):
    said, concept = hobby(story, "pottery clay", "09:00")
    story.memory.unlink("ada", concept.id, said[2])
    for _ in upheavals(story, said[0]):
        assert story.concepts()[0].evidence[-2:] == [said[1], said[3]]


def test_an_alias_stays(story):
    said = [
        story.says("mon 09:00", "Weeding at the allotment"),
        story.says("tue 09:00", "The beans on plot nine"),
    ]
    story.memory.alias("ada", "The allotment", "plot nine")
    said.append(story.says("wed 09:00", "slugs all over plot 9"))
    for _ in upheavals(story, said[0]):
        entity = story.memory.node("ada", "plot nine")
        assert entity == story.memory.node("ada", "the allotment")
        assert entity.evidence[-2:] == said[1:]


def proposed(story):
    said = [story.says(f"{day} 09:00", "I had lunch with Priya") for day in DAYS[:2]]
    said += [story.says(f"{day} 09:00", "I got a parcel from Priya Nair") for day in DAYS[2:]]
    (proposal,) = story.memory.browse("ada", "proposals")
    assert story.signals("merge.proposed")[0].node.id == proposal.id
    return said, proposal


@pytest.mark.parametrize("accept", [True, False])
def test_a_verdict_on_a_proposal_stays(story, accept):
    said, proposal = proposed(story)
    story.memory.review("ada", proposal.id, accept=accept)
    for _ in upheavals(story, said[0], said[2]):
        assert story.memory.browse("ada", "proposals") == []
        assert (story.memory.node("ada", "Priya") == story.memory.node("ada", "Priya Nair")) is accept
    with pytest.raises(ValueError, match="no open proposal"):
        story.memory.review("ada", proposal.id, accept=accept)


def test_a_command_that_does_not_fit_is_refused_with_the_reason(story):
    _, concept = hobby(story, "violin scales", "09:00")
    memory, ada = story.memory, story.memory.node("ada", "Ada")
    before = memory.export("ada")
    for receipt, reason in [
        (memory.merge("ada", concept.id, "c-0"), "no node 'c-0'"),
        (memory.merge("ada", concept.id, concept.id), "two concepts"),
        (memory.merge("ada", concept.id, ada.id), "two concepts"),
        (memory.unlink("ada", concept.id, ada.id), "no edge"),
        (memory.unlink("ada", concept.id, "e99"), "no event"),
        (memory.alias("ada", "Ada", "?!"), "a letter"),
    ]:
        assert reason in receipt.rejected[0].reason
    assert memory.export("ada") == before
