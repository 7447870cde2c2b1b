"""How long other partitions wait while one space floods, or is refolded."""

import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from time import sleep

from benchmarks.figures import Figure
from benchmarks.loading import POLL_SECONDS, seconds_to_fold, warm_up
from benchmarks.probing import delays
from benchmarks.site import Site, own_servers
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


def measure_on(servers: Servers, stream: Stream) -> Iterator[Figure]:
    site = Site(servers)
    settings, prefix = site.settings, site.settings.topic_prefix
    partition_of = Router(Topics(prefix).events, settings.partitions).partition_of
    flood = list(stream.events(stream.scaled(FLOOD_EVENTS), 1, f"{prefix}-flooded"))
    space = flood[0]["space"]

    def worst(phase: str, meanwhile: Callable[[], object]) -> float:
        events = stream.events(sys.maxsize, BYSTANDERS, f"{prefix}-{phase}")
        elsewhere = (event for event in events if partition_of(event["space"]) != partition_of(space))
        return max(delays(settings, elsewhere, meanwhile, pace=BYSTANDER_PACE))

    troubles: dict[str, Callable[[], object]] = {
        "flood": lambda: seconds_to_fold(settings, flood),
        "rebuild": lambda: _refold(settings, {"type": "rebuild", "space": space}),
        "forget": lambda: _refold(settings, {"type": "forget", "space": space, "events": [flood[0]["id"]]}),
    }
    with site.worker():
        warm_up(settings, stream)
        calm = worst("calm", lambda: sleep(CALM_SECONDS))
        for name, trouble in troubles.items():
            title = f"worst delay on other partitions, during a {name} of {len(flood):,} events"
            yield Figure(title, "ms", worst(name, trouble), calm, "in calm")


def measure(stream: Stream) -> Iterator[Figure]:
    with own_servers() as servers:
        yield from measure_on(servers, stream)
