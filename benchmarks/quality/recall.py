"""The share of a question's evidence among the first ten hits, also with each channel switched off."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from functools import partial

from benchmarks.quality.cases import SPACE, Case, Table, mean, plain_vectors, remembered, text_in
from nucleate import Memory
from nucleate.graph.recall.retrieval import EVENTS, Question
from nucleate.graph.recall.search.query import CHANNELS
from nucleate.language.text import split_words
from nucleate.schemas.results.recall import RecallMode

HITS = 10
NEED_A_THREAD = ("hint", "thread")
MODES: tuple[RecallMode, ...] = ("hybrid", "deep", "keyword", "semantic")


def score(cases: list[Case]) -> Table:
    shares = defaultdict(list)
    for case in cases:
        with remembered(case) as memory, closing(sqlite3.connect(":memory:")) as database:
            methods = _ours(memory) | {"BM25": _bm25(case, database), "plain vectors": _nearest(case)}
            for name, search in methods.items():
                for asked in case["questions"]:
                    wanted = set(asked["evidence"])
                    shares[name].append(len(wanted.intersection(search(asked["question"]))) / len(wanted))
    return {name: {"recall at 10": mean(each)} for name, each in shares.items()}


def _ours(memory: Memory) -> dict[str, Callable[[str], list[str]]]:
    def search(mode: RecallMode, without: list[str], query: str) -> list[str]:
        with memory._reading(SPACE) as backend:
            hits = backend.search.recall(SPACE, Question(query, HITS, mode, [EVENTS], without=without))
        return [hit.id for hit in hits]

    off = {f"hybrid without {each}": [each] for each in CHANNELS if each not in NEED_A_THREAD}
    return {mode: partial(search, mode, []) for mode in MODES} | {
        name: partial(search, "hybrid", without) for name, without in off.items()
    }


def _bm25(case: Case, database: sqlite3.Connection) -> Callable[[str], list[str]]:
    database.execute("CREATE VIRTUAL TABLE said USING fts5(id UNINDEXED, text, tokenize = porter)")
    rows = [(each["id"], f"{each.get('speaker', '')} {text_in(each)}") for each in case["events"]]
    database.executemany("INSERT INTO said VALUES (?, ?)", rows)

    def search(query: str) -> list[str]:
        anything = " OR ".join(f'"{word}"' for word in split_words(query)) or '""'
        found = database.execute("SELECT id FROM said(?) ORDER BY rank LIMIT ?", (anything, HITS))
        return [event_id for (event_id,) in found]

    return search


def _nearest(case: Case) -> Callable[[str], list[str]]:
    questions = [each["question"] for each in case["questions"]]
    vectors = plain_vectors([*questions, *map(text_in, case["events"])])
    best = (-vectors[: len(questions)] @ vectors[len(questions) :].T).argsort(axis=1)[:, :HITS]
    found = {
        text: [case["events"][at]["id"] for at in row] for text, row in zip(questions, best, strict=True)
    }
    return found.__getitem__
