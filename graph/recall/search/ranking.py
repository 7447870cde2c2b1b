"""Shortlisting the documents, scoring each with the turns around it, and putting them in order."""

import math

import numpy as np

from nucleate.graph.recall.search import tuning
from nucleate.graph.recall.search.columns import Flags, Rows, Values, best_rows
from nucleate.graph.recall.search.corpus import PREVIOUS, TURN_WEIGHTS, Corpus, Filter, Match
from nucleate.graph.recall.search.query import Query
from nucleate.graph.recall.search.scoring import DocumentScores, weighted_sum

POINTS = {name: np.float32(points) for name, points in tuning.POINTS.items()}


def rank(corpus: Corpus, query: Query, count: int, where: Filter, favoured_thread: str | None) -> list[Match]:
    """Return the best `count` documents over the relevance floor, best first."""
    allowed = corpus.allowed(where)
    if count < 1 or not np.count_nonzero(allowed):
        return []
    scores = DocumentScores(query, corpus)
    alone = _points_alone(scores, allowed, favoured_thread)
    rows = _shortlist(scores, alone, allowed, max(count, tuning.SHORTLIST))
    passages = corpus.threads.passages(rows) if "neighbours" in query.channels else rows[None]
    if not np.count_nonzero(scores.over_floor[passages]):
        return []
    share, cosine = _in_passage(scores, passages)
    points = alone[rows] + POINTS["passage words"] * (share / (share.max() or 1))
    points += POINTS["passage meaning"] * cosine
    order = np.lexsort((rows, points))[::-1][:count]
    best = rows[order].tolist()
    # The points for being verbatim would leave every other match with a score near zero.
    most = float((points - tuning.POINTS["verbatim"] * scores.verbatim[rows]).max())
    coverage = _coverage(scores, rows, share)
    return [
        Match(
            corpus.keys[row],
            1.0 if scores.verbatim[row] else _score(coverage, most - earned),
            scores.by_words.item(row),
            scores.by_meaning.item(row),
        )
        for row, earned in zip(best, points[order].tolist(), strict=True)
    ]


def _points_alone(scores: DocumentScores, allowed: Flags, favoured_thread: str | None) -> Values:
    """Score each document without its neighbours. It earns from 0 to 1 of each entry of `POINTS`."""
    corpus, query = scores.corpus, scores.query
    parts: dict[str, Values | Flags] = {"words": scores.share, "meaning": scores.cosine}
    if complete := int(np.count_nonzero(scores.every_word & allowed)):
        parts["every word"] = scores.every_word * np.float32(min(1, tuning.FEW_DOCUMENTS / complete))
    if np.count_nonzero(scores.rare_word):
        parts["rare word"] = scores.rare_word
    if np.count_nonzero(scores.verbatim):
        parts["verbatim"] = scores.verbatim
    if query.names:
        parts["speaker"] = scores.speaker
    if query.times:
        parts["time"] = scores.time
    if "dating" in query.channels and query.about_time:
        parts["dating"] = corpus.mentions_time.values
    if "novelty" in query.channels:
        parts["novelty"] = corpus.novelty.values
    if "personal" in query.channels:
        parts["personal"] = corpus.first_person.values
    if "thread" in query.channels and favoured_thread is not None:
        parts["thread"] = corpus.having(corpus.by_thread, favoured_thread)
    return weighted_sum(np.array([POINTS[name] for name in parts]), np.array([*parts.values()], np.float32))


def _shortlist(scores: DocumentScores, alone: Values, allowed: Flags, count: int) -> Rows:
    """Pick the most promising of the documents that match, or are next to one that matches."""
    relevant = scores.by_words | scores.by_meaning
    rough: Values = POINTS["passage words"] * scores.share + POINTS["passage meaning"] * scores.cosine
    rough *= relevant
    if "neighbours" in scores.query.channels and scores.query.has_topic:
        rough = scores.corpus.threads.spread(rough)
    reached = allowed & (relevant | scores.by_speaker_and_time | (rough > 0))
    points = rough + alone
    return best_rows(reached * (points - points.min() + 1), count)


def _in_passage(scores: DocumentScores, passages: Rows) -> tuple[Values, Values]:
    """Return the word share and the cosine of each document, taken with the turns around it."""
    corpus, rows = scores.corpus, passages[0]
    if len(passages) == 1:
        return scores.share[rows], scores.cosine[rows]
    turn_weights = TURN_WEIGHTS.repeat(len(rows), axis=1)
    turn_weights[PREVIOUS][corpus.is_question.values[passages[PREVIOUS]]] = 1
    word_matches = scores.word_matches.take(passages, axis=1)
    word_matches *= turn_weights
    share = weighted_sum(scores.shares, np.maximum.reduce(word_matches, axis=1))
    # Taking the turns as orthogonal gives the cosine of their sum without adding up any vectors.
    lengths = np.square(turn_weights) * corpus.substance.values[passages]
    whole = np.sqrt(np.add.reduce(np.square(lengths)))
    return share, np.add.reduce(lengths * scores.cosine[passages]) / (whole + (whole == 0))


def _coverage(scores: DocumentScores, rows: Rows, share: Values) -> float:
    """Return how much of the query the best document covers. This is comparable across queries."""
    word_matches = np.minimum(
        np.maximum(share, scores.by_speaker_and_time[rows] * np.float32(tuning.SPEAKER_AND_TIME_SHARE)), 1
    )
    if "meaning" in scores.query.channels and scores.query.has_topic:
        word_matches += np.minimum(np.maximum(scores.cosine[rows] / tuning.FULL_COSINE, 0), 1)
        return float(word_matches.max()) / 2
    return float(word_matches.max())


def _score(coverage: float, points_behind: float) -> float:
    return round(coverage * math.pow(0.5, points_behind / tuning.HALVING_POINTS), 6)
