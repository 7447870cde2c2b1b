"""How the intents agree with labelled ones, beside keyword rules."""

import re
import statistics
from collections import defaultdict
from datetime import datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from benchmarks.quality.cases import SPACE, Case, Table, mean, remembered, text_in
from nucleate.language import find_times

KEYWORDS = re.compile(r"\b(?:need to|have to|must|remind me|don't forget|(?:can|could) you|gotta)\b", re.I)
CLOSED = ("done", "cancelled")
OWN_SHARE = 1 / 3
"""Of a raised intent's evidence, the least that must be a labelled one's for the two to be paired."""


class Raised(NamedTuple):
    evidence: frozenset[str]
    at: datetime
    due: datetime | None
    status: str


def score(cases: list[Case]) -> Table:
    return {
        "Nucleate": _figures(cases, list(map(_ours, cases))),
        "keyword rules": _figures(cases, list(map(_by_keyword, cases))),
    }


def _ours(case: Case) -> list[Raised]:
    with remembered(case) as memory:
        found = memory.intents(SPACE, status="all")
    return [Raised(frozenset(each.evidence), each.crystallized_at, each.due, each.status) for each in found]


def _by_keyword(case: Case) -> list[Raised]:
    """One for each message with a keyword, due at the first time in it, and never closed."""
    raised = []
    for event in case["events"]:
        if event.get("role") != "assistant" and KEYWORDS.search(text := text_in(event)):
            at = datetime.fromisoformat(event["at"]).astimezone(ZoneInfo(case["timezone"]))
            raised.append(
                Raised(
                    frozenset([event["id"]]),
                    at,
                    next((each.start for each in find_times(text, at)), None),
                    "open",
                )
            )
    return raised


def _matches(labelled: list[Case], raised: list[Raised]) -> dict[int, int]:
    """One to one, by position in each list, those with most evidence in common first."""
    overlaps = {
        (wanted, got): len(each.evidence.intersection(label["evidence"]))
        for wanted, label in enumerate(labelled)
        for got, each in enumerate(raised)
    }
    matches: dict[int, int] = {}
    for wanted, got in sorted(overlaps, key=lambda pair: -overlaps[pair]):
        enough = overlaps[wanted, got] >= max(1, OWN_SHARE * len(raised[got].evidence))
        if enough and wanted not in matches and got not in matches.values():
            matches[wanted] = got
    return matches


def _figures(cases: list[Case], found: list[list[Raised]]) -> dict[str, float]:
    rights: dict[str, list[bool]] = defaultdict(list)
    notice, false = [], 0
    for case, raised in zip(cases, found, strict=True):
        matches, zone = _matches(case["intents"], raised), ZoneInfo(case["timezone"])
        harmless = {
            *case.get("either_way", ()),
            *(e["id"] for e in case["events"] if e["type"] == "calendar"),
        }
        false += sum(
            at not in matches.values() and not each.evidence <= harmless for at, each in enumerate(raised)
        )
        for wanted, label in enumerate(case["intents"]):
            rights["recall"].append(wanted in matches)
            rights["emergent found"] += [wanted in matches] * (label["kind"] == "emergent")
            if wanted not in matches:
                continue
            got = raised[matches[wanted]]
            if label["outcome"] in CLOSED:
                rights["closed right"].append(got.status == label["outcome"])
            else:
                rights["wrongly closed"].append(got.status in CLOSED)
            if label["due"]:
                rights["due right"].append(
                    bool(got.due and str(got.due.astimezone(zone).date()) == label["due"])
                )
                last_moment = datetime.fromisoformat(label["due"]).replace(tzinfo=zone) + timedelta(days=1)
                notice.append((last_moment - got.at) / timedelta(days=1))
    hits, events = sum(rights["recall"]), sum(len(case["events"]) for case in cases)
    return {
        "F1": 2 * hits / (hits + false + len(rights["recall"]) or 1),
        **{name: mean(each) for name, each in sorted(rights.items()) if each},
        "false a 1,000": 1000 * false / events,
        **({"median days of notice": statistics.median(notice)} if notice else {}),
    }
