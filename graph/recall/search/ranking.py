"""Shortlist the documents, read each in its passage, and put them in order."""

import math
from collections.abc import Collection

import numpy as np

from nucleate.graph.recall.search import tuning
from nucleate.graph.recall.search.columns import Flags, Rows, Values, best_rows
from nucleate.graph.recall.search.corpus import LENT, PREVIOUS, Corpus
from nucleate.graph.recall.search.records import Match
from nucleate.graph.recall.search.scoring import DocumentScores, weighted_sum

POINTS = {name: np.float32(points) for name, points in tuning.POINTS.items()}


def _score(fullness: float, points_behind: float) -> float:
    return round(fullness * math.pow(0.5, points_behind / tuning.HALVING_POINTS), 6)


class Ranking:
    def __init__(
        self,
        likeness: DocumentScores,
        catalogue: Corpus,
        channels: Collection[str],
        favoured_thread: str | None,
    ) -> None:
        self._likeness = likeness
        self._catalogue = catalogue
        self._channels = channels
        self._favoured_thread = favoured_thread

    def best(self, allowed: Flags, count: int) -> list[Match]:
        likeness = self._likeness
        alone = self._points_alone(allowed)
        rows = self._shortlist(alone, allowed, max(count, tuning.SHORTLIST))
        passages = self._catalogue.threads.passages(rows) if "neighbours" in self._channels else rows[None]
        if not np.count_nonzero(likeness.convincing[passages]):
            return []
        share, cosine = self._in_passage(passages)
        points = alone[rows] + POINTS["passage words"] * (share / (share.max() or 1))
        points += POINTS["passage meaning"] * cosine
        order = np.lexsort((rows, points))[::-1][:count]
        best = rows[order].tolist()
        # The points for being verbatim would leave every other match with a score near zero.
        most = float((points - tuning.POINTS["verbatim"] * likeness.verbatim[rows]).max())
        fullness = self._fullness(rows, share)
        return [
            Match(
                self._catalogue.keys[row],
                1.0 if likeness.verbatim[row] else _score(fullness, most - earned),
                likeness.by_words.item(row),
                likeness.by_meaning.item(row),
            )
            for row, earned in zip(best, points[order].tolist(), strict=True)
        ]

    def _points_alone(self, allowed: Flags) -> Values:
        """A part is what each document earns of an entry of `POINTS`, from 0 to 1."""
        likeness, catalogue, query = self._likeness, self._catalogue, self._likeness.query
        parts: dict[str, Values | Flags] = {"words": likeness.share, "meaning": likeness.cosine}
        if complete := int(np.count_nonzero(likeness.every_word & allowed)):
            parts["every word"] = likeness.every_word * np.float32(min(1, tuning.FEW_DOCUMENTS / complete))
        if np.count_nonzero(likeness.rare_word):
            parts["rare word"] = likeness.rare_word
        if np.count_nonzero(likeness.verbatim):
            parts["verbatim"] = likeness.verbatim
        if query.names:
            parts["speaker"] = likeness.speaker
        if query.times:
            parts["time"] = likeness.time
        if "dating" in self._channels and query.about_time:
            parts["dating"] = catalogue.dating.values
        if "novelty" in self._channels:
            parts["novelty"] = catalogue.novelty.values
        if "personal" in self._channels:
            parts["personal"] = catalogue.personal.values
        if "thread" in self._channels and self._favoured_thread is not None:
            parts["thread"] = catalogue.having(catalogue.by_thread, self._favoured_thread)
        return weighted_sum(
            np.array([POINTS[name] for name in parts]), np.array([*parts.values()], np.float32)
        )

    def _shortlist(self, alone: Values, allowed: Flags, count: int) -> Rows:
        """The likeliest of the documents that match in some way, or are beside one that does."""
        likeness = self._likeness
        relevant = likeness.by_words | likeness.by_meaning
        rough: Values = POINTS["passage words"] * likeness.share + POINTS["passage meaning"] * likeness.cosine
        rough *= relevant
        if "neighbours" in self._channels and likeness.query.has_topic:
            rough = self._catalogue.threads.spread(rough)
        reached = allowed & (relevant | likeness.by_occasion | (rough > 0))
        points = rough + alone
        return best_rows(reached * (points - points.min() + 1), count)

    def _in_passage(self, passages: Rows) -> tuple[Values, Values]:
        """The share of the words, and the cosine, of each document taken with the turns around it."""
        likeness, catalogue = self._likeness, self._catalogue
        rows = passages[0]
        if len(passages) == 1:
            return likeness.share[rows], likeness.cosine[rows]
        lent = LENT.repeat(len(rows), axis=1)
        lent[PREVIOUS][catalogue.asks.values[passages[PREVIOUS]]] = 1
        met = likeness.met.take(passages, axis=1)
        met *= lent
        share = weighted_sum(likeness.shares, np.maximum.reduce(met, axis=1))
        # Taking the turns as orthogonal gives the cosine of their sum without adding up any vectors.
        lengths = np.square(lent) * catalogue.substance.values[passages]
        whole = np.sqrt(np.add.reduce(np.square(lengths)))
        return share, np.add.reduce(lengths * likeness.cosine[passages]) / (whole + (whole == 0))

    def _fullness(self, rows: Rows, share: Values) -> float:
        """How fully the query is met at best. Unlike points, this means the same for every query."""
        likeness = self._likeness
        met = np.minimum(np.maximum(share, likeness.by_occasion[rows] * np.float32(tuning.OCCASION_SHARE)), 1)
        if "meaning" in self._channels and likeness.query.has_topic:
            met += np.minimum(np.maximum(likeness.cosine[rows] / tuning.FULL_COSINE, 0), 1)
            return float(met.max()) / 2
        return float(met.max())
