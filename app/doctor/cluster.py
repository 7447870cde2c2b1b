"""Checks of a cluster."""

import asyncio
import math
import time
from collections.abc import Callable
from functools import partial

from nucleate import wiring
from nucleate.doctor.finding import Check, Finding
from nucleate.doctor.local import check_key
from nucleate.graph.core.clock import DAY
from nucleate.schemas.contract import NucleateError
from nucleate.settings import Settings
from nucleate.streams.backup.dump import BACKED_UP_FACT
from nucleate.streams.core.inspection import StoreFacts
from nucleate.streams.kafka import probes
from nucleate.streams.kafka.admin import group_members, partition_counts
from nucleate.streams.kafka.source_topics import source_spans
from nucleate.streams.kafka.sweeper import SWEPT_FACT, SweepState

MEND = "Start it (`make up` starts all three), or correct NUCLEATE_{} and the login that goes with it."
MEND_SOURCES = "Create the topic or grant this user the right to read it, and run `nucleate source check`."
MEND_PROGRESS = 'See "When a worker refuses to start" in docs/operations.md.'
MEND_WORKERS = "Run `nucleate worker` with these settings."
MEND_FORGETTING = 'Configure the servers as "What remains" in docs/privacy.md says.'
MEND_BACKUP = "Run `nucleate backup`, and schedule it daily."
LONGEST_STAY_DAYS = 8


def checks(settings: Settings, seconds: float, on_store: Callable[[StoreFacts], None]) -> list[Check]:
    return [
        Check("kafka", partial(_kafka, settings), MEND.format("KAFKA")),
        Check("neo4j", partial(_neo4j, settings, on_store), MEND.format("NEO4J")),
        Check("redis", partial(_redis, settings, seconds), MEND.format("REDIS")),
    ]


def later_checks(settings: Settings) -> list[Check]:
    """Those that need Kafka and Neo4j."""
    sources = [Check("sources", partial(_sources, settings), MEND_SOURCES)] if settings.source else []
    return [
        *sources,
        Check("progress", partial(_progress, settings), MEND_PROGRESS),
        Check("workers", partial(_workers, settings), MEND_WORKERS),
        Check("forgetting", partial(_forgetting, settings), MEND_FORGETTING),
        Check("backup", partial(_backup, settings), MEND_BACKUP),
    ]


def _kafka(settings: Settings) -> str:
    address = wiring.kafka_address(settings)
    names = [*address.topics.inputs, *address.topics.outputs]
    missing = len(names) - len(asyncio.run(partition_counts(address, names)))
    topics = f"A worker will create {missing} missing topics" if missing else "It has the topics"
    return f"{address.servers} answers. {topics}."


def _neo4j(settings: Settings, on_store: Callable[[StoreFacts], None]) -> Finding:
    on_store(recorded := probes.store_facts_in_neo4j(wiring.neo4j_address(settings)))
    return check_key("neo4j", f"The store at {settings.neo4j}", recorded, settings)


def _redis(settings: Settings, seconds: float) -> str:
    return f"Redis {probes.redis_version(*wiring.redis_login(settings), seconds)} answers."


def _sources(settings: Settings) -> str:
    topics = sorted({each.topic for each in settings.source})
    asyncio.run(source_spans(wiring.kafka_address(settings), topics))
    return f"Kafka has {', '.join(topics)}."


def _progress(settings: Settings) -> str:
    addresses = wiring.kafka_address(settings), wiring.neo4j_address(settings)
    return (
        f"{probes.unread_records(*addresses, [each.topic for each in settings.source]):,} records are unread."
    )


def _workers(settings: Settings) -> str:
    if count := len(asyncio.run(group_members(wiring.kafka_address(settings)))):
        return f"{count} running."
    raise NucleateError("None is running, so no event is folded.")


def _forgetting(settings: Settings) -> str | Finding:
    key = SWEPT_FACT.format(settings.topic_prefix)
    (swept,) = probes.facts_in_neo4j(wiring.neo4j_address(settings), key)
    stays = wiring.copies(settings).retentions(SweepState.model_validate_json(swept) if swept else None)
    days = [None if each.seconds is None else math.ceil(each.seconds / DAY) for each in stays]
    too_long = [
        stay.why if count is None else f"{stay.why} That takes up to {count} days."
        for stay, count in zip(stays, days, strict=True)
        if count is None or count > LONGEST_STAY_DAYS
    ]
    if too_long:
        return Finding("forgetting", "warn", f"Forgotten text stays. {' '.join(too_long)}", MEND_FORGETTING)
    longest = max(filter(None, days), default=0)
    within = f"{longest} days" if longest > 1 else "a day"
    return f"Forgotten text leaves Nucleate's topics, Neo4j's log and Redis within {within}."


def _backup(settings: Settings) -> str | Finding:
    (began,) = probes.facts_in_neo4j(wiring.neo4j_address(settings), BACKED_UP_FACT)
    if began is None:
        return "None has been made."
    age = f"The last one is {(days := (time.time() - float(began)) / DAY):.1f} days old"
    if 0 < settings.retention_days < days:
        return Finding("backup", "warn", f"{age}, so Kafka may lack what a restore needs.", MEND_BACKUP)
    return f"{age}."
