"""What holds, when it held, and who knows it."""

from itertools import permutations

import pytest

from tests.story import Story


def titles(story, **options):
    return [fact.title for fact in story.memory.facts(story.space, **options)]


def test_plain_statements_become_facts_and_guesses_do_not(story):
    said = story.says("mon 09:00", "I work at Acme. My sister lives in Porto. The spare key is in the shed")
    for text in ("Do I live in Leeds?", "Maybe I like opera", "If I lived in Rome I'd walk everywhere"):
        story.says("mon 09:05", text)
    story.says("mon 09:10", "You live in Oslo. I love jazz", speaker="Bot", role="assistant")
    facts = story.memory.facts("ada")
    assert [(fact.predicate, fact.evidence) for fact in facts] == [
        ("works at", [said]),
        ("lives in", [said]),
        ("is in", [said]),
    ]
    assert titles(story, about="Porto") == ["Ada's sister lives in Porto"]


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_move_is_read_alike_in_either_order(story, order):
    moves = [("mon 09:00", "I live in Northwick"), ("mon+16 09:00", "I live in Southmere")]
    story.says("tue 09:00", "I work at Acme")
    for number in order:
        story.says(*moves[number])
    assert titles(story) == ["Ada lives in Southmere", "Ada works at Acme"]
    then, _ = story.memory.facts("ada", story.day("mon+8"))
    assert (then.object, then.status, then.valid_until) == ("Northwick", "ended", story.time("mon+16 09:00"))
    assert then.learned_at == story.time("mon+16 09:00" if order[0] else "tue 09:00")


def test_moving_back_is_a_new_stay_in_any_order(memory):
    moves = [(f"mon+{week} 09:00", f"I live in {town}") for week, town in enumerate(["Ely", "Rye", "Ely"])]
    for number, order in enumerate(permutations(moves)):
        story = Story(memory, f"order-{number}")
        for move in order:
            story.says(*move)
        stays = sorted(memory.browse(story.space, "facts"), key=lambda fact: fact.valid_from)
        assert [(each.object, each.status) for each in stays] == [
            ("Ely", "ended"),
            ("Rye", "ended"),
            ("Ely", "holds"),
        ]


def test_a_fact_ends_only_what_it_contradicts_and_a_repeat_adds_evidence(story):
    story.says("mon 09:00", "I love jazz. I love olives")
    again = story.says("tue 09:00", "I really love jazz")
    story.says("wed 09:00", "I hate olives")
    assert titles(story) == ["Ada dislikes olives", "Ada likes jazz"]
    assert story.memory.facts("ada")[1].evidence == ["e1", again]


def test_someone_who_missed_a_change_keeps_the_old_belief(story):
    story.says("mon 09:00", "I live in Northwick", thread="family")
    story.hears("mon 09:01", "nice", thread="family")
    story.hears("mon 09:02", "lovely", speaker="Mia", thread="family")
    story.says("mon+8 09:00", "I live in Southmere", thread="with mia")
    story.hears("mon+8 09:01", "congrats", speaker="Mia", thread="with mia")
    assert titles(story, known_to="Tom") == ["Ada lives in Northwick"]
    assert titles(story, known_to="Mia") == ["Ada lives in Southmere"]
    assert titles(story, known_to="Zed") == []
    assert titles(story, learned_by=story.day("mon+4")) == ["Ada lives in Northwick"]


def test_a_profile_starts_with_the_facts_that_hold(story):
    story.says("mon 09:00", "I had lunch with Priya. Priya works at Acme")
    story.says("tue 09:00", "Priya works at Globex")
    assert story.memory.node("ada", "Priya").profile.startswith("Priya works at Globex.")


def states(story):
    return sorted((state.title, state.status) for state in story.memory.browse("ada", "states"))


def test_a_state_is_set_updated_and_resolved_and_has_no_twin(story):
    story.happens("mon 09:00", "state", text="has a cold", subject="Tom")
    (cold,) = story.memory.browse("ada", "states")
    twin = {"type": "state", "space": "ada", "at": story.time("tue 09:00"), "subject": "Tom"}
    assert cold.id in story.memory.publish(twin | {"text": "has a bad cold"}).rejected[0].reason
    story.happens("wed 09:00", "state", state=cold.id, text="has flu", days=3)
    assert "Tom: has flu" in story.context().to_prompt()
    story.happens("thu 09:00", "state", state=cold.id, resolved=True)
    assert states(story) == [("Tom: has flu", "resolved")]
    assert "State:" not in story.context().to_prompt()
    with pytest.raises(ValueError, match="90"):
        story.memory.state("ada", "travelling", days=91)


def test_a_state_is_noticed_and_expires(story):
    story.says("mon 09:00", "I've got a cold")
    assert states(story) == [("Ada: has a cold", "holds")]
    story.waits("mon+13 09:00")
    assert states(story) == [("Ada: has a cold", "expired")]


def test_what_is_done_on_three_days_is_a_pattern(story):
    for week in range(3):
        assert story.memory.browse("ada", "patterns") == []
        story.says(f"mon+{week} 19:00", "went swimming after work")
    (pattern,) = story.memory.browse("ada", "patterns")
    assert (pattern.rhythm, pattern.evidence) == ("about weekly", ["e1", "e2", "e3"])


def test_a_pin_stays_in_a_crowded_context_until_it_is_unpinned(story):
    story.happens("mon 09:00", "pin", text="Never book before nine")
    for number, thing in enumerate(
        ["paint", "tiles", "lamps", "chairs", "rugs", "sofas", "doors", "taps", "beds", "desks", "mugs"]
    ):
        story.happens(f"mon+{number + 20} 09:00", "constraint", summary=f"No more than £90 on {thing}")
    assert "Never book before nine" in story.context().to_prompt(max_tokens=60)
    (pin,) = story.memory.browse("ada", "pins")
    story.memory.unpin("ada", pin.id)
    assert "Never book" not in story.context().to_prompt()
    assert story.memory.unpin("ada", pin.id).rejected
