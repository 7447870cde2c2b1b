"""Each cut of a text keeps together what its reader needs whole."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nucleate.language.text import (
    READ_CHARACTERS,
    SentenceEnd,
    index_words,
    key_tokens,
    split_sentences,
    split_words,
    time_tokens,
    verbatim_words,
)


@pytest.mark.parametrize(
    ("end", "sentences"),
    [
        (SentenceEnd.USUAL, ["Dr. Lee is at example.org.", " ask her"]),
        (SentenceEnd.ANY_MARK, ["it costs 3.50!", "too much?", "高い。", "yes"]),
        (SentenceEnd.NOT_BEFORE_LOWER_CASE, ["Well... maybe not. ", "Fine"]),
        (SentenceEnd.NOT_IN_A_DATE, ["Come at 5 p.m. Friday or Wed. March 3, please.", " Thanks"]),
        (SentenceEnd.NOT_AFTER_A_QUESTION, ["the password? try\nthis. ", "Bye"]),
    ],
)
def test_each_kind_of_sentence_end_cuts_where_it_says(end, sentences):
    assert split_sentences("".join(sentences), end) == sentences


@given(st.text("aB3 .?!|\n。"), st.sampled_from(SentenceEnd))
def test_sentences_add_up_to_the_text(text, end):
    assert "".join(split_sentences(text, end)) == text


def test_a_link_has_no_topic_but_can_be_searched_for_and_recognized():
    text = "See https://example.org/rye"
    assert split_words(text) == ["see"]
    assert index_words(text) == ["see", "example", "org", "rye"]
    assert verbatim_words(text) == ["see", "https", "example", "org", "rye"]


def test_the_index_reads_a_long_text_to_its_end():
    text = "filler " * READ_CHARACTERS + "needle"
    assert "needle" not in split_words(text)
    assert index_words(text)[-1] == "needle"


def test_spellings_of_one_name_have_the_same_key_tokens():
    assert key_tokens("Zoë-Ann") == key_tokens("zoe ann")


def test_time_tokens_keep_their_offsets_after_a_dotted_capital_i():
    text = "İzmir 5:30pm"
    tokens = [text[slice(*token.span())] for token in time_tokens(text, [(0, len(text))])]
    assert tokens == ["İzmir", "5", ":", "30", "pm"]
