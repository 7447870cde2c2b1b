import pytest

from nucleate.graph.core.clock import DAY
from nucleate.graph.core.sittings import HALF_LIFE, DecayingWeight

POTTERY = ["pottery class with clay", "more clay on the pottery wheel", "glazed my clay pottery bowl"]


def test_a_topic_that_returns_crystallizes_once_with_its_evidence(story):
    said = [
        story.says(f"{day} 19:00", text) for day, text in zip(("mon", "tue", "wed"), POTTERY, strict=True)
    ]
    (concept,) = story.concepts()
    (signal,) = story.signals("concept.crystallized")
    assert concept.evidence == said
    assert "pottery" in concept.title.lower()
    assert signal.density >= signal.threshold
    assert signal.evidence == said[: said.index(signal.cause) + 1]


def test_one_mention_only_forms_a_cluster(story):
    story.says("mon 19:00", POTTERY[0])
    story.says("mon 19:01", "the mortgage interest rate went up")
    assert story.concepts() == []
    assert [concept.status for concept in story.concepts("all")] == ["forming", "forming"]


def test_three_mentions_on_three_days_outweigh_ten_in_a_minute():
    days = burst = DecayingWeight()
    for number in range(3):
        days = days.plus(1, number * DAY, sitting=number + 1)
    for number in range(10):
        burst = burst.plus(1, number * 6, sitting=1)
    assert days.value > burst.value


def test_a_late_mention_is_decayed_from_its_own_time():
    late = DecayingWeight().plus(1, HALF_LIFE, sitting=1).plus(1, 0, sitting=2)
    assert (late.value, late.as_of) == (pytest.approx(1.5), HALF_LIFE)


def test_density_halves_in_a_week_of_silence(story):
    for day, text in zip(("mon", "tue", "wed"), POTTERY, strict=True):
        story.says(f"{day} 19:00", text)
    (before,) = story.concepts()
    story.waits("wed+1 19:00")
    assert story.concepts()[0].density == pytest.approx(before.density / 2, abs=1e-3)


def test_greetings_and_names_form_nothing(story):
    for day in ("mon", "tue", "wed", "thu"):
        story.hears(f"{day} 09:00", "Hey Ada, good morning!" if day != "mon" else "hello")
        story.says(f"{day} 09:01", "Thanks Tom, that's great")
    assert story.concepts("all") == []


def test_text_in_another_script_clusters_too(story):
    for day in ("mon", "tue", "wed"):
        story.says(f"{day} 09:00", "自転車のブレーキを修理")
        story.says(f"{day} 12:00", "Купила новые книги по истории")
    assert [concept.size for concept in story.concepts()] == [3, 3]


def test_the_highest_sequence_of_an_entry_wins_in_any_order(story):
    story.books("mon 09:00", "Dentist", "fri 15:00", sequence=2)
    story.books("mon 10:00", "Dentist", "thu 11:00", sequence=1)
    (entry,) = [node for node in story.memory.export("ada")["nodes"] if node["type"] == "time"]
    assert entry["start"] == story.time("fri 15:00").isoformat()
