"""How well who said each document, and when, fit the query. A fit runs from 0 to 1."""

import numpy as np

from nucleate.graph.search import tuning
from nucleate.graph.search.catalogue import Catalogue
from nucleate.graph.search.columns import NOBODY, Flags, Values
from nucleate.graph.search.query import Query
from nucleate.language import TimeMention


def speaker_fit(names: list[str], catalogue: Catalogue) -> Values:
    fit = np.zeros(len(catalogue.keys), np.float32)
    for name in reversed(names):
        fit[catalogue.by_name.rows(name)] = 1 if name == names[0] else tuning.LATER_SPEAKER
    return fit


def time_fit(times: list[TimeMention], catalogue: Catalogue) -> Values:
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
