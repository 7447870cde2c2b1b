"""Clear decisions, tradeoffs and constraints are noticed, and everyday chatter is not."""

import random
import time

import pytest

from nucleate.language.reader.stances import Amount, Bound, amounts_in, stances_in

DECISIONS = [
    ("We\u2019re going with oak for the worktop.", "oak", "", "held"),
    ("ok lets go with postgres", "postgres", "", "held"),
    ("WE HAVE SETTLED ON THE GALLEY LAYOUT", "THE GALLEY LAYOUT", "", "held"),
    ("Decided on quartz rather than granite", "quartz", "granite", "held"),
    ("I'm leaning towards the shaker style", "the shaker style", "", "tentative"),
    ("I think we'll go with slate", "slate", "", "tentative"),
    ("Final: matte black handles", "matte black handles", "", "committed"),
    ("We're definitely going with Lisbon", "Lisbon", "", "committed"),
    ("Switching to Redis instead of Memcached", "Redis", "Memcached", "held"),
    ("We switched from weekly releases to daily ones", "daily ones", "weekly releases", "held"),
    ("We chose oak over walnut", "oak", "walnut", "held"),
    ("Scrap the island", "", "the island", "held"),
    ("Scrap the tiles, let's go with cork", "cork", "the tiles", "held"),
    ("We decided against underfloor heating", "", "underfloor heating", "held"),
    ("I've decided to sell the van", "sell the van", "", "held"),
    ("We decided not to move the sink", "not to move the sink", "", "held"),
    ("We'll use Kafka for the event log", "Kafka", "", "held"),
    ("After some thought, we're no longer going with granite", "", "granite", "held"),
    ("Final decision: we're going with quartz", "quartz", "", "committed"),
]

TRADEOFFS = [
    ("I'm torn between shaker and modern", ("shaker", "modern")),
    ("can't decide between oak, ash and walnut for the floor", ("oak", "ash", "walnut")),
    ("Gas or induction, not sure which", ("Gas", "induction")),
    ("Gas or induction? I can't decide.", ("Gas", "induction")),
    ("Not sure whether to rent or buy", ("rent", "buy")),
    ("We keep going back and forth between REST and gRPC", ("REST", "gRPC")),
    ("Style is still undecided: rustic or minimal", ("rustic", "minimal")),
    ("It's a trade-off between latency and cost", ("latency", "cost")),
]

CONSTRAINTS = [
    ("No more than £8,000 on the kitchen", Bound("<=", 8000, "GBP")),
    ("The budget is capped at 8k euros", Bound("<=", 8000, "EUR")),
    ("our budget for the trip is 3k", Bound("<=", 3000, "money")),
    ("We can't spend more than $12.50 a head", Bound("<=", 12.5, "USD")),
    ("Latency must stay under 200 ms", Bound("<", 0.2, "s")),
    ("The image must not exceed 1.5 GB", Bound("<=", 1.5e9, "B")),
    ("We need at least three replicas", Bound(">=", 3, "replica")),
    ("The aisle has to be at least 90cm wide", Bound(">=", 0.9, "m")),
    ("£500 max for the tap", Bound("<=", 500, "GBP")),
    ("The plumbing has to stay where it is", None),
    ("Customer data must not leave the EU", None),
    ("Backups must be encrypted", None),
    ("We can't move the boiler", None),
]

LOOKALIKES = """
    I decided to go for a walk | going with my sister to the park | I'm going with Ana | Go with your gut
    Are we going with oak? | If we go with oak it costs more | We'll go with oak if it is cheap
    I'm going with the flow | We're not going with Ana | We haven't decided on a colour
    Tom said we're going with oak | I picked up the kids | We're dropping the kids off | Scrap that
    I know how hard it is | What a day it is! | I can't decide | My jeans are torn | Oak or ash?
    That must be hard | The view must be amazing | You must try it | At least it is sunny
    It took no more than 5 minutes | I ran at least 5 km | The cat is under the table | Final: 3-1
    Let's go for a swim | I have to stay late | Max is 5 years old | We picked apples for hours
    I hope we're going with oak
"""

AMOUNTS = [
    ("£8,000", [(8000, "GBP")]),
    ("8k euros or EUR 9,500.50", [(8000, "EUR"), (9500.5, "EUR")]),
    ("$12.50, then $1.2m", [(12.5, "USD"), (1.2e6, "USD")]),
    ("12,50 €", [(12.5, "EUR")]),
    ("200 ms and 1100ms", [(0.2, "s"), (1.1, "s")]),
    ("3 weeks", [(21 * 86400, "s")]),
    ("half an hour", [(1800, "s")]),
    ("1.5 GB", [(1.5e9, "B")]),
    ("a 3m worktop at 15%", [(3, "m"), (15, "%")]),
    ("twenty-five guests and 4 chairs", [(25, "person"), (4, "chair")]),
    ("two thousand pounds", [(2000, "GBP")]),
    ("at 9:30 or 5pm on the 3rd, version 1.2.10, p99, that one, twice a week, 2025-06-12", []),
]


@pytest.mark.parametrize(("text", "choice", "rejected", "confidence"), DECISIONS)
def test_a_decision_is_noticed(text: str, choice: str, rejected: str, confidence: str) -> None:
    found = [(stance.kind, stance.choice, stance.rejected, stance.confidence) for stance in stances_in(text)]
    assert found == [("decision", choice, rejected, confidence)]


@pytest.mark.parametrize(("text", "poles"), TRADEOFFS)
def test_a_tradeoff_has_its_poles(text: str, poles: tuple[str, ...]) -> None:
    assert [(stance.kind, stance.poles) for stance in stances_in(text)] == [("tradeoff", poles)]


@pytest.mark.parametrize(("text", "bound"), CONSTRAINTS)
def test_a_constraint_has_its_bound(text: str, bound: Bound | None) -> None:
    assert [(stance.kind, stance.bound) for stance in stances_in(text)] == [("constraint", bound)]


@pytest.mark.parametrize(
    "text", [cell.strip() for row in LOOKALIKES.strip().splitlines() for cell in row.split("|")]
)
def test_a_lookalike_is_no_stance(text: str) -> None:
    assert stances_in(text) == []


@pytest.mark.parametrize(
    ("text", "summary", "topic", "reason"),
    [
        (
            "OK so no more than £8,000 on the kitchen because the plumbing stays.",
            "No more than £8,000 on the kitchen",
            ("kitchen",),
            "the plumbing stays",
        ),
        (
            "For the floor, we're going with cork instead of tile, since it's warmer",
            "Go with cork for the floor instead of tile",
            ("floor", "cork", "tile"),
            "it's warmer",
        ),
        (
            "Still torn between gas and induction for the hob",
            "Gas or induction for the hob",
            ("hob", "gas", "induction"),
            "",
        ),
    ],
)
def test_a_stance_is_summarised(text: str, summary: str, topic: tuple[str, ...], reason: str) -> None:
    (stance,) = stances_in(text)
    assert (stance.summary, stance.topic, stance.reason) == (summary, topic, reason)


@pytest.mark.parametrize(("text", "amounts"), AMOUNTS)
def test_amounts_of_one_dimension_share_a_unit(text: str, amounts: list[tuple[float, str]]) -> None:
    assert amounts_in(text) == [Amount(*amount) for amount in amounts]


def test_a_bound_judges_only_what_it_measures() -> None:
    cap = Bound("<=", 8000, "GBP")
    assert [cap.allows(amount) for amount in amounts_in("£8k, £9,200, 3 weeks")] == [True, False, None]
    assert Bound("<=", 8000, "money").allows(Amount(9000, "EUR")) is False


def test_any_text_gives_whole_stances() -> None:
    chance = random.Random(1)
    texts = [row[0].split() for row in (*DECISIONS, *TRADEOFFS, *CONSTRAINTS, *AMOUNTS)]
    marks = [*"\"',.:(\n\u0130\u00b2\u0663", "and", "for", "because", "not"]
    for _ in range(4000):
        first, second = chance.choices(texts, k=2)
        pieces = first[: chance.randrange(9)] + chance.choices(marks, k=chance.randrange(2))
        text = " ".join(pieces + second[chance.randrange(9) :])
        assert all(amount.value >= 0 for amount in amounts_in(text))
        for stance in stances_in(text):
            assert stance.summary
            assert (stance.kind == "decision") == bool(stance.choice or stance.rejected)
            assert (stance.kind == "tradeoff") == (len(stance.poles) > 1)


@pytest.mark.parametrize("piece", [", ", "1", "1,", "max 5 ", "so ", "a or ", " ", "must. ", "go with a, "])
def test_a_long_repetitive_text_is_read_quickly(piece: str) -> None:
    text = "torn, decided, must " + piece * 100_000
    started = time.process_time()
    stances_in(text)
    amounts_in(text)
    assert time.process_time() - started < 0.5
