"""The reads behind the map, without a browser."""

from nucleate.cli.demo import long_story
from tests.commands import nucleate


def seats(sky):
    return {each.id: f"{each.galaxy}:{each.seat}" for each in sky.constellations}


def test_a_seat_is_kept_as_the_memory_grows(memory):
    earlier = {}
    for event in long_story("ada"):
        memory.publish(event)
        later = seats(memory.sky("ada"))
        assert earlier.items() <= later.items()
        earlier = later
    assert len(set(earlier.values())) > 30


def test_an_overview_is_bounded_and_the_rest_is_fetched_by_seat_or_by_event(memory):
    story = long_story("ada")
    memory.publish(story)
    whole, overview = memory.sky("ada", words=True), memory.sky("ada", limit=10)
    assert len(overview.constellations) == 10
    assert {each.galaxy for each in overview.constellations} == set(whole.seats)
    assert overview.seats == whole.seats

    left_out = dict(seats(whole).items() - seats(overview).items())
    assert seats(memory.sky("ada", seats=list(left_out.values()))) == left_out

    guitar = next(each for each in story if "taught me three chords" in each.get("text", ""))
    found = memory.sky("ada", holding=[guitar["id"]])
    assert "Clara" in {each.title for each in found.constellations}
    assert [star.text for star in found.stars if star.text] == [guitar["text"]]
    assert memory.sky("bob", holding=[guitar["id"]]).stars == []


def test_the_replay_of_an_empty_space_is_refused(tmp_path):
    refused = nucleate(
        "replay", tmp_path / "page.html", "--space", "ada", "--data", tmp_path / "data", status=1
    )
    assert "is empty" in refused.stderr
    assert not (tmp_path / "page.html").exists()
