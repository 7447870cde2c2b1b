"""Scoring each document alone against a query: its words, its meaning, its speaker and its time."""

import numpy as np

from nucleate.graph.recall.search import tuning
from nucleate.graph.recall.search.columns import NO_ROW, Flags, Values
from nucleate.graph.recall.search.corpus import Corpus
from nucleate.graph.recall.search.query import Query
from nucleate.language import TimeMention
from nucleate.language.embedding.encoder import Term
from nucleate.language.embedding.vectors import LIMIT, direction_of


class DocumentScores:
    """Each array has a value for every document. `word_matches` has such a line for each query term."""

    def __init__(self, query: Query, corpus: Corpus) -> None:
        self.query, self.corpus, channels = query, corpus, query.channels
        self._weights = np.array([each.weight for each in query.terms], np.float32)
        own_weight = sum(each.weight for each in query.terms if not each.hinted)
        self.shares: Values = self._weights / (own_weight or 1)
        self.speaker = speaker_fit(query.names, corpus)
        self.time = time_fit(query.times, corpus)

        size = len(corpus.keys)
        self.word_matches = np.zeros((len(query.terms), size), np.float32)
        self.cosine: Values = np.zeros(size, np.float32)
        self.by_words: Flags = np.zeros(size, np.bool_)
        self.by_meaning: Flags = np.zeros(size, np.bool_)
        self.over_floor: Flags = np.zeros(size, np.bool_)
        self.every_word: Flags = np.zeros(size, np.bool_)
        self.rare_word: Flags = np.zeros(size, np.bool_)
        self.verbatim: Flags = np.zeros(size, np.bool_)

        if "words" in channels and query.terms:
            self._match_words(exact="exact" in channels)
        if "exact" in channels:
            self.verbatim = corpus.digests.values == np.uint64(query.digest)
        self._match_meaning()
        self.word_matches *= corpus.postings.length_factor
        self.share = weighted_sum(self.shares, self.word_matches)

        self.by_speaker_and_time = matches_speaker_and_time(query, self.speaker, self.time)
        sufficient = self.verbatim if query.has_topic else self.verbatim | self.by_speaker_and_time
        self.by_words |= sufficient
        self.over_floor |= sufficient

    def _match_words(self, *, exact: bool) -> None:
        query_terms = self.query.terms
        rows = [self.corpus.postings.rows(each.word) for each in query_terms]
        for line, having in zip(self.word_matches, rows, strict=True):
            line[having] = 1
        own = [number for number, each in enumerate(query_terms) if each.is_content and not each.hinted]
        every_word = np.logical_and.reduce(self.word_matches.take(own, axis=0)) if own else self.every_word
        if exact:
            self.every_word = every_word
            for number in own:
                if self._is_rare(query_terms[number].word):
                    self.rare_word[rows[number]] = True
        if not self.query.has_topic:
            self.by_words |= every_word
            self.over_floor |= every_word
            return
        for hinted in False, True:
            if any(chosen := [each.is_content and each.hinted == hinted for each in query_terms]):
                weights = self._weights * chosen
                found = weighted_sum(weights, self.word_matches)
                self.by_words |= found > 0
                self.over_floor |= found >= min(tuning.FLOOR_SHARE * weights.sum(), tuning.FLOOR_RARITY)

    def _is_rare(self, word: str) -> bool:
        """Say whether a word is a name or a code, and not just a common word that has seldom come up."""
        if self.corpus.postings.count(word) > tuning.FEW_DOCUMENTS:
            return False
        return not word.isalpha() or any(map(_is_out_of_vocabulary, self.corpus.encoder.terms([word])))

    def _match_meaning(self) -> None:
        encoder, postings, channels = self.corpus.encoder, self.corpus.postings, self.query.channels
        terms = {
            number: term
            for number, each in enumerate(self.query.terms)
            if each.is_content and self.query.has_topic and (term := encoder.term(each.word))
        }
        if not terms:
            return
        vectors, shares = encoder.term_vectors([*terms.values()]), self.shares.take([*terms])
        shares /= shares.sum()
        unknown = [_is_out_of_vocabulary(term) and term.word not in postings for term in terms.values()]
        trusted = (
            np.where(unknown, tuning.OUT_OF_VOCABULARY_TRUST * shares, shares) if any(unknown) else shares
        )
        if "meaning" in channels:
            weights = shares * np.sqrt([term.weight for term in terms.values()], dtype=np.float32)
            direction = direction_of(weighted_sum(np.rint(LIMIT * weights), vectors))
            (self.cosine,) = self.corpus.vectors.cosines(direction[None])
            self.by_meaning |= self.cosine >= tuning.LEAST_COSINE
            self.over_floor |= self.cosine * trusted.sum() >= tuning.FLOOR_COSINE
        if "related" in channels:
            relatedness = postings.relatedness(vectors)
            for number, line in zip(terms, relatedness, strict=True):
                np.maximum(self.word_matches[number], line, out=self.word_matches[number])
            related = weighted_sum(trusted, relatedness)
            self.by_meaning |= related >= tuning.LEAST_RELATED_SHARE
            self.over_floor |= related >= tuning.FLOOR_RELATED_SHARE


def speaker_fit(names: list[str], corpus: Corpus) -> Values:
    fit = np.zeros(len(corpus.keys), np.float32)
    for name in reversed(names):
        fit[corpus.by_name.rows(name)] = 1 if name == names[0] else tuning.LATER_SPEAKER
    return fit


def time_fit(times: list[TimeMention], corpus: Corpus) -> Values:
    seconds = corpus.seconds.values
    fit = np.zeros(len(seconds), np.float32)
    for time in times:
        start, end = time.start.timestamp(), time.end.timestamp()
        if time.grain == "time":
            start, end = start - tuning.AROUND_A_TIME, end + tuning.AROUND_A_TIME
        late = np.maximum(seconds - end, 0).astype(np.float32)
        # NumPy's exponential differs in its last bit between processors, and a quotient does not.
        after = tuning.SAID_AFTERWARDS / (1 + np.square(late / tuning.SAID_WITHIN))
        if time.role == "from":
            after = np.maximum(after, tuning.OPEN_ENDED)
        after[seconds < end] = 1
        after[seconds < start] = tuning.OPEN_ENDED if time.role == "by" else 0
        fit = np.maximum(fit, after)
    return fit


def matches_speaker_and_time(query: Query, speaker: Values, time: Values) -> Flags:
    """Flag the documents that match by speaker and time alone. With a topic, a name is not enough."""
    flags: Flags = np.zeros(len(speaker), np.bool_)
    if not (query.times or (query.names and not query.has_topic)):
        return flags
    flags[NO_ROW + 1 :] = True
    if query.names:
        flags &= speaker > 0
    if query.times:
        is_open = any(mention.role != "at" for mention in query.times)
        during: Flags = flags & (time >= (tuning.OPEN_ENDED if is_open else 1))
        return during if during.any() else flags & (time >= tuning.SOON_AFTER)
    return flags


def weighted_sum(weights: Values, lines: Values) -> Values:
    """Add the lines in order. A matrix product would round differently in each BLAS library."""
    total: Values = np.add.reduce(weights[:, None] * lines)
    return total


def _is_out_of_vocabulary(term: Term) -> bool:
    """An encoder gives full weight only to words that it does not know whole."""
    return term.weight == 1
