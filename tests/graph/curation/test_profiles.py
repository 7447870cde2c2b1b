"""Profiles change how readily a space raises concepts and intents."""

import pytest

from nucleate import profiles
from nucleate.schemas import Profile
from tests.story import Story


def test_the_same_stream_is_judged_by_each_spaces_profile(memory):
    found = {}
    for name in ("personal", "team", "service logs", "documents"):
        story = Story(memory, name)
        memory.configure(name, profile=name)
        for week in range(2):
            story.happens(f"mon+{4 * week} 09:00", "activity", text="pottery kiln glaze firing schedule")
        memory.rebuild(name)
        found[name] = len(story.concepts())
    assert found == {"personal": 0, "team": 0, "service logs": 0, "documents": 1}


def test_the_personal_profile_has_the_defaults():
    assert profiles.load_profile("personal").model_copy(update={"prompts": {}}) == Profile()


def test_users_add_their_own(memory, tmp_path, monkeypatch):
    monkeypatch.setattr(profiles, "own_folder", lambda: tmp_path)
    (file := tmp_path / "lab.toml").write_text('half_life_days = 90\r\nlanguage = "Français"\r\n', "utf-16")
    for source in ("Lab", file):
        assert memory.configure("ada", profile=source).profile.language == "Français"
    file.unlink()
    memory.rebuild("ada")
    assert memory.configure("ada").profile.half_life_days == 90
    with pytest.raises(ValueError, match="Choose from documents, personal"):
        memory.configure("ada", profile="../lab")


@pytest.mark.parametrize(
    ("content", "cause"),
    [("half_life = 3", "half_life"), ("half_life_days = 0", "half_life_days"), ("a b", "line 1")],
)
def test_a_wrong_profile_is_refused_with_the_cause(memory, tmp_path, content, cause):
    (file := tmp_path / "mine.toml").write_text(content)
    with pytest.raises(ValueError, match=f"mine.toml.*{cause}"):
        memory.configure("ada", profile=file)
