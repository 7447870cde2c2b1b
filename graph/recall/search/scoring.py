"""Scoring each document alone against a query: its words, its meaning, its speaker and its time."""

from collections.abc import Collection

import numpy as np

from nucleate.graph.recall.search import tuning
from nucleate.graph.recall.search.columns import NOBODY, Flags, Values
from nucleate.graph.recall.search.corpus import Corpus
from nucleate.graph.recall.search.query import Query
from nucleate.language import TimeMention
from nucleate.language.embedding.encoder import Term
from nucleate.language.embedding.vectors import LIMIT, direction_of


def speaker_fit(names: list[str], catalogue: Corpus) -> Values:
    fit = np.zeros(len(catalogue.keys), np.float32)
    for name in reversed(names):
        fit[catalogue.by_name.rows(name)] = 1 if name == names[0] else tuning.LATER_SPEAKER
    return fit


def time_fit(times: list[TimeMention], catalogue: Corpus) -> Values:
    seconds = catalogue.seconds.values
    fit = np.zeros(len(seconds), np.float32)
    for time in times:
        start, end = time.start.timestamp(), time.end.timestamp()
        if time.grain == "time":
            start, end = start - tuning.AROUND_A_TIME, end + tuning.AROUND_A_TIME
        late = np.maximum(seconds - end, 0).astype(np.float32)
        # NumPy's exponential differs in its last bit between processors, and a quotient does not.
        after = tuning.TOLD_AFTERWARDS / (1 + np.square(late / tuning.TOLD_WITHIN))
        if time.role == "from":
            after = np.maximum(after, tuning.OPEN_ENDED)
        after[seconds < end] = 1
        after[seconds < start] = tuning.OPEN_ENDED if time.role == "by" else 0
        fit = np.maximum(fit, after)
    return fit


def on_occasion(query: Query, speaker: Values, time: Values) -> Flags:
    """The documents that match just by who said them and when. A name is not enough beside a topic."""
    flags: Flags = np.zeros(len(speaker), np.bool_)
    if not (query.times or (query.names and not query.has_topic)):
        return flags
    flags[NOBODY + 1 :] = True
    if query.names:
        flags &= speaker > 0
    if query.times:
        is_open = any(mention.role != "at" for mention in query.times)
        during: Flags = flags & (time >= (tuning.OPEN_ENDED if is_open else 1))
        return during if during.any() else flags & (time >= tuning.SOON_AFTER)
    return flags


def weighted_sum(weights: Values, lines: Values) -> Values:
    """Add the lines up in order. A matrix product would round differently from one BLAS to the next."""
    total: Values = np.add.reduce(weights[:, None] * lines)
    return total


def _is_spelled(term: Term) -> bool:
    """An encoder gives full weight only to words that it does not know whole."""
    return term.weight == 1


class DocumentScores:
    """Each array has a value for every document. `met` has a line of them for each word sought."""

    def __init__(self, query: Query, catalogue: Corpus, channels: Collection[str]) -> None:
        self.query = query
        self._catalogue = catalogue
        self._weights = np.array([each.weight for each in query.sought], np.float32)
        own_weight = sum(each.weight for each in query.sought if not each.hinted)
        self.shares: Values = self._weights / (own_weight or 1)
        self.speaker = speaker_fit(query.names, catalogue)
        self.time = time_fit(query.times, catalogue)

        size = len(catalogue.keys)
        self.met = np.zeros((len(query.sought), size), np.float32)
        self.cosine: Values = np.zeros(size, np.float32)
        self.by_words: Flags = np.zeros(size, np.bool_)
        self.by_meaning: Flags = np.zeros(size, np.bool_)
        self.convincing: Flags = np.zeros(size, np.bool_)
        self.every_word: Flags = np.zeros(size, np.bool_)
        self.rare_word: Flags = np.zeros(size, np.bool_)
        self.verbatim: Flags = np.zeros(size, np.bool_)

        if "words" in channels and query.sought:
            self._match_words(exact="exact" in channels)
        if "exact" in channels:
            self.verbatim = catalogue.digests.values == np.uint64(query.digest)
        self._match_meaning(channels)
        self.met *= catalogue.postings.brevity
        self.share = weighted_sum(self.shares, self.met)

        self.by_occasion = on_occasion(query, self.speaker, self.time)
        sufficient = self.verbatim if query.has_topic else self.verbatim | self.by_occasion
        self.by_words |= sufficient
        self.convincing |= sufficient

    def _match_words(self, *, exact: bool) -> None:
        sought = self.query.sought
        rows = [self._catalogue.postings.rows(each.word) for each in sought]
        for line, having in zip(self.met, rows, strict=True):
            line[having] = 1
        own = [number for number, each in enumerate(sought) if each.telling and not each.hinted]
        every_word = np.logical_and.reduce(self.met.take(own, axis=0)) if own else self.every_word
        if exact:
            self.every_word = every_word
            for number in own:
                if self._is_rare(sought[number].word):
                    self.rare_word[rows[number]] = True
        if not self.query.has_topic:
            self.by_words |= every_word
            self.convincing |= every_word
            return
        for hinted in False, True:
            if any(chosen := [each.telling and each.hinted == hinted for each in sought]):
                telling = self._weights * chosen
                found = weighted_sum(telling, self.met)
                self.by_words |= found > 0
                self.convincing |= found >= min(
                    tuning.CONVINCING_SHARE * telling.sum(), tuning.CONVINCING_RARITY
                )

    def _is_rare(self, word: str) -> bool:
        """Whether it is a name or a code, and not just a common word that has seldom come up."""
        if self._catalogue.postings.count(word) > tuning.FEW_DOCUMENTS:
            return False
        return not word.isalpha() or any(map(_is_spelled, self._catalogue.encoder.terms([word])))

    def _match_meaning(self, channels: Collection[str]) -> None:
        encoder, postings = self._catalogue.encoder, self._catalogue.postings
        terms = {
            number: term
            for number, each in enumerate(self.query.sought)
            if each.telling and self.query.has_topic and (term := encoder.term(each.word))
        }
        if not terms:
            return
        vectors, shares = encoder.term_vectors([*terms.values()]), self.shares.take([*terms])
        shares /= shares.sum()
        unknown = [_is_spelled(term) and term.word not in postings for term in terms.values()]
        trusted = np.where(unknown, tuning.SPELLED_TRUST * shares, shares) if any(unknown) else shares
        if "meaning" in channels:
            weights = shares * np.sqrt([term.weight for term in terms.values()], dtype=np.float32)
            direction = direction_of(weighted_sum(np.rint(LIMIT * weights), vectors))
            (self.cosine,) = self._catalogue.directions.cosines(direction[None])
            self.by_meaning |= self.cosine >= tuning.LEAST_COSINE
            self.convincing |= self.cosine * trusted.sum() >= tuning.CONVINCING_COSINE
        if "related" in channels:
            nearness = postings.nearness(vectors)
            for number, line in zip(terms, nearness, strict=True):
                np.maximum(self.met[number], line, out=self.met[number])
            related = weighted_sum(trusted, nearness)
            self.by_meaning |= related >= tuning.LEAST_RELATED_SHARE
            self.convincing |= related >= tuning.CONVINCING_RELATED_SHARE
