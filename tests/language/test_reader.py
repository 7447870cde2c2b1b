"""The packaged reader."""

import random
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nucleate.language.lexicon import DATA
from nucleate.language.reader import message
from nucleate.language.reader.message import read_message, read_messages
from nucleate.language.text import PARSED_CHARACTERS
from training.labelled import stories

SMALL_TALK = "The film was lovely, and the music in the second half was even better. "


def tagged(text, kind):
    clauses = read_message(text).clauses
    return [text[slice(*span)] for clause in clauses for span in clause.spans.get(kind, ())]


def quoted(text):
    return " ".join(text[slice(*span)] for span in read_message(text).quotes)


def test_a_reading_has_the_act_and_the_spans_of_each_clause():
    text = "Lovely day! Farah, could you sign the lease by Monday?"
    (request,) = [each for each in read_message(text).clauses if each.acts.get("request", 0) > 50]
    spans = {kind: [text[slice(*span)] for span in pieces] for kind, pieces in request.spans.items()}
    assert spans == {"person": ["Farah"], "task": ["sign the lease"], "time": ["by Monday"]}


def test_small_talk_does_not_reach_the_encoder(monkeypatch):
    given_to_encoder, tag = [], message.tag
    monkeypatch.setattr(message, "tag", lambda texts: given_to_encoder.extend(texts) or tag(texts))
    small_talk, _ = read_messages([SMALL_TALK, "remind me to oil the gate"])
    assert (small_talk.clauses, len(given_to_encoder)) == ((), 1)


def test_a_text_is_read_the_same_alone_and_in_any_batch():
    texts = [each.text for story in stories("heldout")[:4] for each in story.chat]
    alone = dict(zip(texts, map(read_message, texts), strict=True))
    random.Random(1).shuffle(texts)
    assert read_messages(texts) == [alone[text] for text in texts]
    assert sum(bool(each.clauses) for each in alone.values()) > 50


@pytest.mark.parametrize(("before", "after"), [(0, 40), (20, 20), (40, 0)])
def test_a_task_is_found_anywhere_in_a_long_message(before, after):
    text = f"{SMALL_TALK * before}Remind me to wax the skis on Friday. {SMALL_TALK * after}"
    assert "wax the skis" in tagged(text, "task")


def test_nothing_is_read_past_the_limit():
    assert read_message(" " * PARSED_CHARACTERS + "remind me to wax the skis").clauses == ()


@pytest.mark.parametrize(
    "passed_on", ["> I must wax the skis", ">> I must wax the skis", "```\nI must wax the skis\n```"]
)
def test_what_markup_quotes_is_never_the_writers_own(passed_on):
    text = f"{passed_on}\nremind me to oil the gate"
    assert (quoted(text), tagged(text, "task")) == (passed_on, ["oil the gate"])


@pytest.mark.parametrize("text", [">.< I have to oil the gate", ">50 guests, so I have to hire a marquee"])
def test_a_greater_than_sign_alone_is_no_quote(text):
    assert message.without_markup(text) == (text, [])


FRAGMENTS = [
    "remind me to ",
    "提醒我",
    "ﬃ",
    "İ",
    "\u0301",
    "\n",
    "\x00",
    "\u200d",
    "\x1c",
    "> ",
    "```",
    "[photo]",
    "</s>",
    "😩",
    " ",
]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=6), max_size=12).map("".join))
def test_any_text_gives_clauses_in_order_with_their_spans_inside_them(text):
    done = 0
    for clause in read_message(text).clauses:
        assert done <= clause.span.start < clause.span.stop <= len(text)
        done = clause.span.stop
        for start, stop in (span for pieces in clause.spans.values() for span in pieces):
            assert clause.span.start <= start < stop <= done


def test_the_reader_needs_no_torch_and_is_not_loaded_until_it_reads():
    code = """if True:
        import sys
        from nucleate.language.reader.message import read_message
        assert "onnxruntime" not in sys.modules
        assert read_message("remind me to oil the gate").clauses and "torch" not in sys.modules"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_packaged_weights_stay_within_40_megabytes():
    files = [path for path in Path(str(DATA)).rglob("*") if path.is_file()]
    assert 30e6 < sum(path.stat().st_size for path in files) <= 40e6
