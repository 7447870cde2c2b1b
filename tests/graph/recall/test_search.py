import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nucleate.graph.recall.search import columns
from nucleate.graph.recall.search.corpus import ANYWHERE, Corpus, Document, Filter
from nucleate.graph.recall.search.query import CHANNELS, channels_for, read_query
from nucleate.graph.recall.search.ranking import rank
from nucleate.language.embedding.encoder import LexicalEncoder

NOW = datetime(2025, 6, 11, 12, tzinfo=UTC)
DAY, MINUTE = timedelta(days=1), timedelta(minutes=1)
EVERYDAY = [
    "The boiler repair came to 240 pounds",
    "I adopted a puppy from the shelter",
    "Our train to Leeds leaves from platform two",
    "Planted tomatoes and basil on the balcony",
    "The piano tuner is coming round",
    "Bought new brakes for the bicycle",
]
LEXICAL = LexicalEncoder()
CHATTY = "I finally repainted my kitchen, sanded our shelves, sorted my records and cooked a huge curry"


def apart(*texts):
    """A day between each text and the next, so that none is a neighbour."""
    return [Document(text, text, NOW - (len(texts) - number) * DAY) for number, text in enumerate(texts)]


def talk(*texts, **fields):
    return [Document(text, text, NOW - DAY + number * MINUTE, **fields) for number, text in enumerate(texts)]


def indexed(encoder, documents):
    index = Corpus(encoder)
    index.add(documents)
    return index


def search(index, query, *, k=10, mode="hybrid", where=ANYWHERE, hint="", favoured_thread=None, without=()):
    channels = channels_for(mode, without)
    return rank(index, read_query(query, hint, NOW, index, channels), k, where, favoured_thread)


def keys(index, query, **options):
    return [match.key for match in search(index, query, **options)]


@pytest.fixture(params=["minilm", "lexical"])
def each_encoder(request):
    return LexicalEncoder() if request.param == "lexical" else request.getfixturevalue("encoder")


@pytest.fixture
def everyday(each_encoder):
    return indexed(each_encoder, apart(*EVERYDAY))


@pytest.mark.parametrize("mode", ["keyword", "semantic", "hybrid"])
def test_every_mode_finds_a_topic_and_nothing_for_one_never_mentioned(everyday, mode):
    assert keys(everyday, "how much was the boiler?", mode=mode)[0] == EVERYDAY[0]
    for query in "quantum chromodynamics", "zqxplum", "what is the capital of Peru?", "", "  ", "?!":
        assert keys(everyday, query, mode=mode) == []


def test_an_irregular_verb_is_found_by_its_root(everyday):
    assert keys(everyday, "what did I buy", mode="keyword") == [EVERYDAY[5]]


def test_meaning_finds_what_words_cannot(encoder):
    index = indexed(encoder, apart(*EVERYDAY))
    best = search(index, "dog")[0]
    assert (best.key, best.by_words, best.by_meaning) == (EVERYDAY[1], False, True)
    assert keys(index, "dog", mode="keyword") == []


def test_a_reply_is_reached_through_its_question(each_encoder):
    index = indexed(each_encoder, talk("Where should the wedding be?", "Lisbon, no doubt"))
    question, reply = search(index, "wedding")
    assert question.by_words
    assert (reply.key, reply.by_words, reply.by_meaning) == ("Lisbon, no doubt", False, False)


def test_neighbours_are_of_one_thread_however_threads_interleave(each_encoder):
    question, reply = talk("Where should the wedding be?", "Lisbon, no doubt", thread="family")
    index = indexed(each_encoder, [question, *talk("The printer jammed", thread="work"), reply])
    assert keys(index, "wedding") == [question.key, reply.key]


def test_texts_days_apart_have_no_neighbours(each_encoder):
    texts = "wedding venue", "printer toner"
    assert keys(indexed(each_encoder, apart(*texts)), "wedding") == ["wedding venue"]


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("zqxplum", "anyone seen zqxplum?"),
        ("which drawer has the zqxplum manual", "anyone seen zqxplum?"),
        ("Locker 41", "Is it locker 41?"),
        ("Locker 47", "I keep my boots and my climbing helmet in locker 47"),
    ],
)
def test_a_rare_token_ranks_its_own_message_above_its_neighbours(each_encoder, query, text):
    said = (
        "anyone seen zqxplum?",
        CHATTY,
        "Is it locker 41?",
        "I keep my boots and my climbing helmet in locker 47",
    )
    assert keys(indexed(each_encoder, talk(*EVERYDAY, *said)), query)[0] == text


@pytest.mark.parametrize("mode", ["keyword", "hybrid"])
@pytest.mark.parametrize(
    "text",
    [r'notes/v2\draft (a+b) "x" AND ~*', "to be or not to be", "~*~", "🎉🎉", "ok", "tomorrow", "\ud83d"],
)
def test_any_text_finds_itself(each_encoder, text, mode):
    best = search(indexed(each_encoder, talk(*EVERYDAY, text, CHATTY)), text, mode=mode)[0]
    assert (best.key, best.score, best.by_words) == (text, 1, True)


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("会議", "明日の会議は三時からです"),
        ("猫", "我的猫很可爱"),
        ("ประชุม", "พรุ่งนี้มีประชุมตอนเช้า"),
        ("паспорт", "Надо продлить паспорт"),
        ("🎉", "we won the match 🎉"),
        ("the who", "tickets for The Who are on sale"),
        ("roadmap", "see https://example.org/wiki/roadmap"),
        ("ab12" * 16, f"the checksum is {'ab12' * 16}"),
    ],
)
def test_keywords_are_found_in_any_script_and_inside_links(each_encoder, query, text):
    assert keys(indexed(each_encoder, apart(text, *EVERYDAY)), query, mode="keyword") == [text]


@pytest.fixture
def trips(each_encoder):
    said = [
        ("ada-2023", "Ada Byron", datetime(2023, 5, 9, tzinfo=UTC), "home", "chat", ["travel"]),
        ("will-2024", "Will", datetime(2024, 8, 9, tzinfo=UTC), "home", "note", ["travel", "paid"]),
        ("bo-march", "Bo", datetime(2025, 3, 9, tzinfo=UTC), "work", "chat", []),
        ("bo-yesterday", "Bo", NOW - DAY, "club", "chat", []),
    ]
    text = "Booked the ferry"
    return indexed(each_encoder, [Document(key, text, at, who, *rest) for key, who, at, *rest in said])


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("Ada's ferry", "ada-2023"),
        ("which ferry did Will book?", "will-2024"),
        ("the ferry in May 2023", "ada-2023"),
        ("the ferry last March", "bo-march"),
        ("the ferry before 2024", "ada-2023"),
    ],
)
def test_a_speaker_or_a_time_in_the_query_picks_among_equals(trips, query, first):
    assert keys(trips, query)[0] == first


def test_a_common_word_is_not_taken_for_a_speaker(trips):
    assert keys(trips, "which ferry will sail") == keys(trips, "which ferry sails")


def test_a_speaker_and_a_time_are_enough_only_without_a_topic(trips):
    assert keys(trips, "what did Bo say yesterday?") == ["bo-yesterday"]
    assert keys(trips, "what did Bo say about uranium yesterday?") == []


@pytest.mark.parametrize(
    ("where", "found"),
    [
        (Filter(since=NOW - DAY), {"bo-yesterday"}),
        (Filter(until=datetime(2024, 8, 9, tzinfo=UTC)), {"ada-2023"}),
        (Filter(kinds=["note", "calendar"]), {"will-2024"}),
        (Filter(tags=["travel", "paid"]), {"will-2024"}),
        (Filter(thread="home"), {"ada-2023", "will-2024"}),
        (Filter(speaker="bo", thread="work"), {"bo-march"}),
        (Filter(thread="unheard of"), set()),
    ],
)
def test_filters_limit_what_is_returned(trips, where, found):
    assert set(keys(trips, "ferry", where=where)) == found


def test_a_filter_reaches_past_any_number_of_better_matches(each_encoder):
    wanted = Document("wanted", "the ferry and the coach were late", NOW, tags=["kept"])
    index = indexed(each_encoder, [wanted, *(Document(number, "ferry", NOW) for number in range(500))])
    assert keys(index, "ferry", where=Filter(tags=["kept"])) == ["wanted"]
    assert len(keys(index, "ferry", k=1000)) == 501


def test_the_favoured_thread_wins_a_tie(trips):
    assert keys(trips, "ferry", favoured_thread="work")[0] == "bo-march"


def test_a_hint_carries_a_follow_up_but_not_a_new_subject(everyday):
    hint = "we were discussing the boiler"
    assert keys(everyday, "how much did it cost?", hint=hint)[0] == EVERYDAY[0]
    assert keys(everyday, "tomatoes", hint=hint)[0] == EVERYDAY[3]
    assert keys(everyday, "uranium", hint=hint) == []


def test_a_full_match_scores_above_a_partial_one_across_queries_and_indexes(everyday, each_encoder):
    titles = indexed(each_encoder, apart("piano tuner", "garden"))
    partial = search(everyday, "piano lessons for children")[0].score
    assert search(everyday, "piano tuner")[0].score > partial
    assert search(titles, "the piano tuner")[0].score > partial


def test_a_verbatim_match_leaves_the_others_a_fair_score(each_encoder):
    verbatim, other = search(indexed(each_encoder, apart("dentist", "rang the dentist")), "dentist")
    assert verbatim.score > other.score > 0.4


def test_the_next_search_sees_a_new_document(each_encoder):
    index = Corpus(each_encoder)
    assert (len(index), keys(index, "kayak")) == (0, [])
    before = index.nbytes
    index.add(apart("hired a kayak"))
    assert (len(index), keys(index, "kayak")) == (1, ["hired a kayak"])
    assert index.nbytes > before


def test_batches_blocks_and_earlier_searches_change_no_result(each_encoder, monkeypatch):
    documents = talk(*(f"{text} {number}" for number in range(12) for text in EVERYDAY), speaker="Ada")
    query = "when did Ada mend the bicycle?"
    at_once = search(indexed(each_encoder, documents), query)
    monkeypatch.setattr(columns, "BLOCK_ROWS", 32)
    one_by_one = Corpus(each_encoder)
    for document in documents:
        one_by_one.add([document])
        search(one_by_one, query)
    assert search(one_by_one, query) == at_once != []


@settings(deadline=None)
@given(st.data())
def test_any_documents_added_in_any_two_batches_are_found_as_if_added_singly(data):
    fields = st.tuples(TEXTS, st.sampled_from([None, "Ada", "Curry"]), st.sampled_from([None, "work"]))
    documents = [
        Document(number, text, NOW - DAY + number * MINUTE, speaker, thread)
        for number, (text, speaker, thread) in enumerate(data.draw(st.lists(fields, max_size=40)))
    ]
    cut, query = data.draw(st.integers(0, len(documents))), data.draw(TEXTS)
    halves, singly = indexed(LEXICAL, documents[:cut]), indexed(LEXICAL, [])
    halves.add(documents[cut:])
    for document in documents:
        singly.add([document])
    assert search(halves, query) == search(singly, query)


def test_the_hash_seed_changes_no_result():
    program = f"""
from datetime import UTC, datetime
from nucleate.graph.recall.search.corpus import ANYWHERE, Corpus, Document
from nucleate.graph.recall.search.query import CHANNELS, read_query
from nucleate.graph.recall.search.ranking import rank
from nucleate.language.embedding.encoder import LexicalEncoder
index, now = Corpus(LexicalEncoder()), datetime(2025, 1, 1, tzinfo=UTC)
index.add([Document(text, text, now) for text in {EVERYDAY}])
query = read_query("piano basil train brakes", "boiler shelter", now, index, CHANNELS)
print(rank(index, query, 9, ANYWHERE, None))
"""
    run = [sys.executable, "-c", program]
    assert (
        len({subprocess.check_output(run, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12"}) == 1
    )


def test_the_last_word_of_a_very_long_text_is_found(each_encoder):
    filler = " ".join(f"w{number}" for number in range(50_000))
    index = indexed(each_encoder, [Document("long", f"kayak {filler} zqxplum", NOW)])
    assert keys(index, "kayak") == keys(index, filler, hint=filler) == ["long"]
    assert keys(index, "zqxplum") == ["long"]


@pytest.mark.parametrize("channel", CHANNELS)
def test_search_survives_the_loss_of_any_one_channel(everyday, channel):
    assert keys(everyday, "the piano tuner", without=[channel])[0] == EVERYDAY[4]


def test_mistakes_are_named_and_leave_the_index_whole(everyday):
    with pytest.raises(ValueError, match="no search channel 'luck'"):
        search(everyday, "piano", without=["luck"])
    with pytest.raises(ValueError, match="no search mode 'fuzzy'"):
        search(everyday, "piano", mode="fuzzy")
    with pytest.raises(ValueError, match="has no zone"):
        everyday.add([Document("naive", "piano", NOW.replace(tzinfo=None))])
    assert keys(everyday, "piano") == [EVERYDAY[4]]


TEXTS = st.text(max_size=20) | st.lists(st.sampled_from(f"{CHATTY} Ada yesterday it ?".split())).map(" ".join)


@settings(deadline=None)
@given(st.lists(TEXTS, max_size=8), TEXTS, TEXTS, st.sampled_from(["keyword", "semantic", "hybrid"]))
def test_scores_descend_within_zero_and_one(texts, query, hint, mode):
    index = indexed(LexicalEncoder(), talk(*texts, speaker="Ada"))
    scores = [match.score for match in search(index, query, hint=hint, mode=mode)]
    assert scores == sorted(scores, reverse=True)
    assert all(0 <= score <= 1 for score in scores)
