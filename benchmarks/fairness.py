"""How long other partitions wait while one space floods, or is refolded."""

import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from time import sleep

from benchmarks.figures import Figure
from benchmarks.load import delays, seconds_to_fold, warm_up
from benchmarks.processes import POLL_SECONDS, EmptyCluster
from benchmarks.stream import Event, Stream
from infra.servers import Servers
from nucleate import Settings, wiring
from nucleate.schemas import Topics
from nucleate.streams.kafka.routing import Router

FLOOD_EVENTS = 30_000
CALM_SECONDS = 15
BYSTANDERS = 40
BYSTANDER_PACE = 100


def _refold(settings: Settings, command: Event) -> None:
    seconds_to_fold(settings, [command])
    with closing(wiring.open_store(settings)) as store:
        while store.metas([command["space"]])[0].refolding:
            sleep(POLL_SECONDS)


def measure(servers: Servers, stream: Stream) -> Iterator[Figure]:
    cluster = EmptyCluster(servers)
    settings, prefix = cluster.settings, cluster.settings.topic_prefix
    partition_of = Router(Topics(prefix).events, settings.partitions).partition_of
    flood = list(stream.events(stream.scaled(FLOOD_EVENTS), 1, f"{prefix}-flooded"))
    space = flood[0]["space"]

    def worst(phase: str, meanwhile: Callable[[], object]) -> float:
        events = stream.events(sys.maxsize, BYSTANDERS, f"{prefix}-{phase}")
        elsewhere = (event for event in events if partition_of(event["space"]) != partition_of(space))
        return max(delays(settings, elsewhere, meanwhile, pace=BYSTANDER_PACE))

    disturbances: dict[str, Callable[[], object]] = {
        "flood": lambda: seconds_to_fold(settings, flood),
        "rebuild": lambda: _refold(settings, {"type": "rebuild", "space": space}),
        "forget": lambda: _refold(settings, {"type": "forget", "space": space, "events": [flood[0]["id"]]}),
    }
    with cluster.worker():
        warm_up(settings, stream)
        calm = worst("calm", lambda: sleep(CALM_SECONDS))
        for name, disturbance in disturbances.items():
            title = f"worst delay on other partitions, during a {name} of {len(flood):,} events"
            yield Figure(title, "ms", worst(name, disturbance), calm, "undisturbed")
