"""When each of a set of rival statements held. The order in which they arrived plays no part."""

from collections.abc import Iterable
from dataclasses import dataclass

from nucleate.graph.nodes.fact import Sighting, StoredFact
from nucleate.language.claims import Claim
from nucleate.language.names import key_of

Statement = tuple[Sighting, Claim]


@dataclass
class Run:
    """One stretch of time in which a claim held."""

    claim: Claim
    sightings: list[Sighting]
    end: Sighting | None = None


def statements_of(facts: Iterable[StoredFact]) -> list[Statement]:
    return [(sighting, fact.claim) for fact in facts for sighting in fact.sightings]


def value_of(claim: Claim) -> tuple[str, str]:
    return claim.predicate, key_of(claim.object)


def runs_of(statements: Iterable[Statement]) -> list[Run]:
    runs: list[Run] = []
    running: dict[tuple[str, str], Run] = {}
    for sighting, claim in sorted(statements):
        for value, run in list(running.items()):
            if claim.ends(run.claim.predicate, run.claim.object):
                running.pop(value).end = sighting
        if not claim.ended:
            if value_of(claim) not in running:
                runs.append(running.setdefault(value_of(claim), Run(claim, [])))
            running[value_of(claim)].sightings.append(sighting)
    return runs
