import pytest

from nucleate.language.wording.task_titles import task_title


@pytest.mark.parametrize(
    ("before", "title"),
    [
        ("am running the boiler check", "Follow up: am running the boiler check"),
        ("so am running the boiler check", "Follow up: am running the boiler check"),
        ("I am running the boiler check", "Follow up: I am running the boiler check"),
        ("ok, I'm running the boiler check", "Follow up: I'm running the boiler check"),
    ],
)
def test_dropping_the_opening_words_cuts_no_word_and_keeps_a_verbs_subject(before, title):
    assert task_title("that one", before=before) == title
