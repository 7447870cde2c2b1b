"""Shortlist the documents, read each in its passage, and put them in order."""

import math
from collections.abc import Collection

import numpy as np

from nucleate.graph.search import tuning
from nucleate.graph.search.catalogue import Catalogue
from nucleate.graph.search.columns import Flags, Rows, Values, best_rows
from nucleate.graph.search.evidence import Evidence, weighted_sum
from nucleate.graph.search.records import Match

Parts = dict[str, Values | Flags]
"""What each document earns of each entry of `POINTS`, as a part of the whole."""


def _points(parts: Parts) -> Values:
    return np.asarray(sum(np.float32(tuning.POINTS[name]) * part for name, part in parts.items()))


def _score(fullness: float, points_behind: float) -> float:
    return round(fullness * math.pow(0.5, points_behind / tuning.HALVING_POINTS), 6)


class Ranking:
    def __init__(
        self, evidence: Evidence, catalogue: Catalogue, channels: Collection[str], favoured_thread: str | None
    ) -> None:
        self._evidence = evidence
        self._catalogue = catalogue
        self._channels = channels
        self._favoured_thread = favoured_thread

    def best(self, allowed: Flags, count: int) -> list[Match]:
        evidence = self._evidence
        alone = self._alone(allowed)
        rows = self._shortlist(alone, allowed, max(count, tuning.SHORTLIST))
        passages = self._catalogue.threads.passages(rows) if "neighbours" in self._channels else rows[None]
        if not evidence.convincing[passages].any():
            return []
        share, cosine = self._in_passage(passages)
        parts: Parts = {name: part[rows] for name, part in alone.items()}
        parts |= {"passage words": share / (share.max() or 1), "passage meaning": cosine}
        points = _points(parts)
        order = np.lexsort((rows, points))[::-1][:count]
        # The points for being verbatim would leave every other match with a score near zero.
        most = float((points - tuning.POINTS["verbatim"] * evidence.verbatim[rows]).max())
        fullness = self._fullness(rows, share)
        return [
            Match(
                self._catalogue.keys[row],
                1.0 if evidence.verbatim[row] else _score(fullness, most - earned),
                bool(evidence.by_words[row]),
                bool(evidence.by_meaning[row]),
            )
            for row, earned in zip(rows[order].tolist(), points[order].tolist(), strict=True)
        ]

    def _alone(self, allowed: Flags) -> Parts:
        evidence, catalogue, query = self._evidence, self._catalogue, self._evidence.query
        parts: Parts = {"words": evidence.share, "meaning": evidence.cosine}
        if complete := int(np.count_nonzero(evidence.every_word & allowed)):
            parts["every word"] = evidence.every_word * np.float32(min(1, tuning.FEW_DOCUMENTS / complete))
        if evidence.rare_word.any():
            parts["rare word"] = evidence.rare_word
        if evidence.verbatim.any():
            parts["verbatim"] = evidence.verbatim
        if query.names:
            parts["speaker"] = evidence.speaker
        if query.times:
            parts["time"] = evidence.time
        if "dating" in self._channels and query.about_time:
            parts["dating"] = catalogue.dating.values
        if "novelty" in self._channels:
            parts["novelty"] = catalogue.novelty.values
        if "personal" in self._channels:
            parts["personal"] = catalogue.personal.values
        if "thread" in self._channels and self._favoured_thread is not None:
            parts["thread"] = catalogue.having(catalogue.by_thread, self._favoured_thread)
        return parts

    def _shortlist(self, alone: Parts, allowed: Flags, count: int) -> Rows:
        """The likeliest of the documents that match in some way, or are beside one that does."""
        evidence = self._evidence
        relevant = evidence.by_words | evidence.by_meaning
        rough = relevant * _points({"passage words": evidence.share, "passage meaning": evidence.cosine})
        if "neighbours" in self._channels and evidence.query.has_topic:
            rough = self._catalogue.threads.spread(rough)
        reached = allowed & (relevant | evidence.by_setting | (rough > 0))
        points = rough + _points(alone)
        return best_rows(reached * (points - points.min() + 1), count)

    def _in_passage(self, passages: Rows) -> tuple[Values, Values]:
        """The share of the words, and the cosine, of each document taken with the turns around it."""
        evidence, catalogue = self._evidence, self._catalogue
        rows = passages[0]
        if len(passages) == 1:
            return evidence.share[rows], evidence.cosine[rows]
        lent = np.array([1, *tuning.FROM_EARLIER, *tuning.FROM_LATER], np.float32)[:, None].repeat(
            len(rows), 1
        )
        lent[1, catalogue.asks.values[passages[1]]] = 1
        share = weighted_sum(evidence.shares, (evidence.met.take(passages, axis=1) * lent).max(axis=1))
        # Taking the turns as orthogonal gives the cosine of their sum without adding up any vectors.
        lengths = np.square(lent) * catalogue.substance.values[passages]
        whole = np.sqrt(np.square(lengths).sum(axis=0))
        return share, (lengths * evidence.cosine[passages]).sum(axis=0) / np.where(whole > 0, whole, 1)

    def _fullness(self, rows: Rows, share: Values) -> float:
        """How fully the query is met at best. Unlike points, this means the same for every query."""
        evidence = self._evidence
        measures = [np.maximum(share, evidence.by_setting[rows] * np.float32(tuning.SETTING_SHARE))]
        if "meaning" in self._channels and evidence.query.has_topic:
            measures.append(evidence.cosine[rows] / tuning.FULL_COSINE)
        return float(np.clip(measures, 0, 1).mean(axis=0).max())
