"""Decisions, tradeoffs and constraints, as agents hand them on."""

import pytest

KITCHENS = {
    "with topics": [
        {"summary": "Kitchen style is undecided", "poles": ["minimalist", "farmhouse"], "topic": "style"},
        {"summary": "Keep the layout, so the plumbing stays", "topic": "kitchen layout"},
        {"summary": "No more than £4,000 on countertops", "context": "The plumbing stays"},
        {"summary": "Go minimalist", "topic": "style", "confidence": "tentative"},
        {"summary": "Minimalist with warm wood", "topic": "style", "context": "Tom wants it warmer"},
    ],
    "without topics": [
        {"summary": "Modern vs rustic for the kitchen", "poles": ["modern", "rustic"]},
        {"summary": "Keep the plumbing where it is", "context": "Moving the sink would cost a fortune"},
        {"summary": "Kitchen budget capped at £4,000", "context": "Because the plumbing stays in place"},
        {"summary": "Leaning modern for the kitchen", "confidence": "tentative"},
        {"summary": "Warm modern for the kitchen", "context": "Tom finds it too cold"},
    ],
    "in chat": [
        "We're torn between a modern kitchen and a farmhouse one",
        "We've decided to keep the kitchen layout because moving the plumbing is too expensive",
        "Since the plumbing stays, we can spend no more than £4,000 on countertops",
        "We're leaning towards modern",
        "We're going with the farmhouse style because Tom wants it warmer",
    ],
}
TURNS = [
    ("mon 10:00", "designer", "tradeoff"),
    ("mon+1 10:00", "planner", "decision"),
    ("tue+1 10:00", "bookkeeper", "constraint"),
    ("wed+1 10:00", "designer", "decision"),
    ("mon+2 10:00", "stylist", "decision"),
]


def plan_a_kitchen(story, wording, step):
    story.says("mon 08:00", "We want to redo the kitchen this summer")
    story.happens("mon 09:00", "constraint", summary="No more than £900 on flights", topic="holiday")
    story.happens("mon 09:30", "decision", summary="Go to Lisbon", topic="holiday")
    for (when, agent, kind), said in [*zip(TURNS, KITCHENS[wording], strict=True)][::step]:
        if isinstance(said, str):
            story.says(when, said, thread=agent)
        else:
            story.happens(when, kind, agent=agent, thread=agent, **said)
    story.says("mon+3 09:00", "I need to renew the passport")


def verdicts(story, step):
    return [(each.node.type, each.verdict) for each in story.memory.check(story.space, step)]


@pytest.mark.parametrize("wording", KITCHENS)
@pytest.mark.parametrize("step", [1, -1], ids=["in order", "backwards"])
def test_four_agents_plan_a_kitchen_in_four_weeks(story, wording, step):
    plan_a_kitchen(story, wording, step)
    handover = story.memory.handover("ada", "kitchen")
    (style, layout, chosen), (cap,) = handover.settled, handover.binding
    assert (style.status, style.resolution, handover.open) == ("resolved", chosen.title, [])
    assert "Tom" in chosen.context
    assert cap.limit == ("<=", 4000, "GBP")
    assert (layout.id, cap.id) in story.edges("CAUSES")

    hits = {hit.id: hit for hit in story.memory.recall("ada", "countertops", mode="deep")}
    assert [hits[each.id].path[-1].id for each in (cap, layout, style)] == [cap.id, layout.id, style.id]
    assert len(hits[layout.id].path) > 1
    assert not any("Lisbon" in hit.text or "flights" in hit.text for hit in hits.values())

    assert verdicts(story, "Marble worktop for £5,200") == [("constraint", "violated")]
    assert verdicts(story, "Oak worktop for £2,000") == [("constraint", "met")]
    assert ("decision", "violated") in verdicts(story, "Move the sink to the island")
    for unrelated in ("Buy a laptop for £5,200", "Move the dentist appointment", "Walk the dog"):
        assert verdicts(story, unrelated) == []
    assert story.memory.depth("ada", "kitchen").more
    assert not story.memory.depth("ada", "zebras").more


@pytest.mark.parametrize(
    ("later", "hint", "relation"),
    [
        ("Stick with weekly releases", None, "reinforcement"),
        ("Weekly releases, with a freeze in December", None, "shift"),
        ("Monthly releases instead of weekly", None, "reversal"),
        ("Ship whenever it is green", "shift", "shift"),
        ("Ship every seven days", "reinforcement", "reinforcement"),
    ],
)
def test_a_later_decision_is_classed(story, later, hint, relation):
    story.memory.decide("ada", "Weekly releases", topic="releases")
    story.memory.decide("ada", later, topic="releases", hint=hint)
    chain = story.memory.narrative("ada", "releases").chain
    assert chain[-1].history[-1].what == relation
    assert len(chain) == 1 + (relation != "reinforcement")


def test_going_back_and_forth_oscillates(story):
    for day, stone in (("mon", "quartz"), ("tue", "granite"), ("wed", "quartz")):
        story.says(f"{day} 10:00", f"We're going with {stone} countertops")
    assert story.memory.narrative("ada", "countertops").trend == "oscillating"


@pytest.mark.parametrize("step", [1, -1])
def test_the_later_word_holds_in_either_order(story, step):
    for day, stone, cap in [("mon", "quartz", 400), ("fri", "granite", 500)][::step]:
        story.happens(f"{day} 10:00", "decision", summary=f"Use {stone}", topic="worktop")
        story.happens(f"{day} 11:00", "constraint", summary=f"No more than £{cap} on tiles")
    handover = story.memory.handover("ada")
    assert [each.title for each in handover.settled + handover.binding] == [
        "Use granite",
        "No more than £500 on tiles",
    ]


def test_a_repeat_is_no_duplicate(story):
    for _ in range(2):
        story.memory.weigh("ada", "Oak or slate floor", ["oak", "slate"])
        story.memory.constrain("ada", "No more than £900 on flights")
        story.memory.decide("ada", "Go to Lisbon for the holiday")
    for kind in ("tradeoffs", "constraints", "decisions"):
        assert [len(each.evidence) for each in story.memory.browse("ada", kind)] == [2]


def test_saying_it_again_does_not_weaken_a_commitment(story):
    story.happens("mon 10:00", "decision", summary="Go with quartz countertops", confidence="committed")
    story.says("tue 10:00", "We're going with quartz countertops")
    assert [each.confidence for each in story.memory.handover("ada").settled] == ["committed"]


def test_a_decision_joins_its_subject_and_not_other_decisions(story):
    for day, choice in (("mon", "Lisbon"), ("tue", "Postgres"), ("wed", "quartz")):
        story.says(f"{day} 10:00", f"We've decided to go with {choice}")
    assert [concept.size for concept in story.concepts("all")] == [1, 1, 1]
    assert len(story.edges("PART_OF")) == 3
