"""The one place where settings choose stores, logs and encoders.

The cluster's clients are imported only when they are chosen: together they take most of a second.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cache as cached
from functools import partial
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from pydantic import SecretStr

from nucleate.backend import Backend
from nucleate.enrichment import EnrichmentService
from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.store.base import Store, closed_on_error
from nucleate.graph.store.encryption.keys import unlock
from nucleate.graph.store.sqlite import SqliteStore
from nucleate.graph.store.sqlite_file import PAGE_CACHE_BYTES
from nucleate.language.embedding.encoder import Encoder
from nucleate.language.embedding.model import load_encoder
from nucleate.queries.vitals import cluster_pipeline, embedded_pipeline
from nucleate.schemas import Receipt, Topics
from nucleate.settings import Settings, SettingsError
from nucleate.streams.backup.loading import begin_restore, require_not_restoring
from nucleate.streams.core import encoders
from nucleate.streams.core.cache import MIB, MemoryBudget, SpaceCache
from nucleate.streams.core.embedded import EmbeddedLog
from nucleate.streams.core.machine_zone import machine_zone
from nucleate.streams.core.processor import Processor
from nucleate.streams.enrich.consumer import Consumer
from nucleate.streams.enrich.endpoint import Endpoint
from nucleate.streams.enrich.model import Model
from nucleate.streams.enrich.queue import EnrichmentQueue
from nucleate.streams.kafka.address import KafkaAddress

if TYPE_CHECKING:
    from nucleate.graph.store.neo4j_connection import Neo4jAddress
    from nucleate.streams.kafka.copies import Copies
    from nucleate.streams.kafka.snapshots import Snapshots
    from nucleate.streams.kafka.worker import Worker


STORE_FILE = "nucleate.sqlite"
PAGE_CACHE_SHARE = 1 / 8
"""Of `cache_mib`, the most that the embedded writer has for SQLite's pages."""

READER_PAGE_CACHE_BYTES = 256 * 1024
"""Any write empties a reader's page cache, and the system keeps the file's pages anyway."""


class SharedResources:
    """What backends in one process can share: the limit on their caches, and the encoder."""

    def __init__(self, settings: Settings) -> None:
        self.settings, limit = settings, settings.cache_mib * MIB
        self.page_cache_bytes = (
            0 if is_cluster(settings) else min(PAGE_CACHE_BYTES, int(PAGE_CACHE_SHARE * limit))
        )
        self.budget = MemoryBudget(limit - self.page_cache_bytes)
        self._encoders: dict[str, Encoder] = {}
        self._loading = Lock()

    def encoder(self, store: Store) -> Encoder:
        settings = self.settings
        name = settings.encoder or encoders.recorded_name(store) or "minilm"
        with self._loading:
            if name not in self._encoders:
                self._encoders[name] = load_encoder(name, cache=settings.cache, model=settings.model)
            return self._encoders[name]


def embedded_in(folder: Path, settings: Settings) -> Settings:
    """The same settings, but for the embedded mode in this folder."""
    return settings.model_copy(
        update={"data": folder.expanduser(), "kafka": None, "neo4j": None, "redis": None}
    )


def is_cluster(settings: Settings) -> bool:
    missing = [
        f"NUCLEATE_{name.upper()}" for name in ("kafka", "neo4j", "redis") if not getattr(settings, name)
    ]
    if 0 < len(missing) < 3:
        raise SettingsError(f"The cluster mode also needs {' and '.join(missing)}. Set all three, or none.")
    return not missing


@contextmanager
def open_backend(
    settings: Settings, shared_resources: SharedResources | None = None, *, writer: bool = True
) -> Iterator[Backend]:
    """Any backend can write. Of those that share resources, the one that mostly does is the `writer`."""
    shared_resources = shared_resources or SharedResources(settings)
    pages = shared_resources.page_cache_bytes if writer else READER_PAGE_CACHE_BYTES
    with ExitStack() as stack:
        store = stack.enter_context(closing(open_store(settings, pages)))
        cache = SpaceCache(store, shared_resources.budget)
        encoder = cached(partial(shared_resources.encoder, store))
        queue = EnrichmentQueue(store, cache, encoder)
        enrichment = EnrichmentService(store, queue, _consumer(settings, queue))
        backend = partial(Backend, store, cache, encoder, enrichment)

        def reach_store() -> object:
            return store.fact("format")

        if is_cluster(settings):
            from nucleate.streams.kafka.kafka_log import KafkaLog
            from nucleate.streams.kafka.probes import survey

            snapshots = stack.enter_context(closing(_snapshots(settings, store)))
            log = stack.enter_context(
                closing(KafkaLog(kafka_address(settings), store, copies(settings), settings.wait_seconds))
            )
            surveying = partial(survey, kafka_address(settings), [each.topic for each in settings.source])
            pipeline = partial(cluster_pipeline, store, surveying, snapshots.reach)
            yield backend(
                log, pipeline, {"kafka": log.reach, "neo4j": reach_store, "redis": snapshots.reach}, snapshots
            )
        else:
            encoders.require_name(store, settings.encoder)
            cache.encoder = encoder
            embedded = EmbeddedLog(store, cache, encoder)
            embedded.machine_zone = zone = cached(machine_zone)
            wake = embedded.wake if settings.timers else Receipt
            stack.enter_context(closing(embedded))
            pipeline = partial(embedded_pipeline, store)
            yield backend(embedded, pipeline, {"sqlite": reach_store}, wake=wake, machine_zone=zone)


def fetch_encoder(settings: Settings) -> None:
    """Download the model, unless it is here already or not needed."""
    with closing(open_store(settings)) as store:
        _encoder(settings, store)


def adopt_encoder(settings: Settings) -> bool:
    """Make the configured encoder the store's, and say whether that is a change."""
    with closing(open_store(settings)) as store:
        if is_cluster(settings) and not settings.encoder:
            return False
        return encoders.adopt(store, _encoder(settings, store))


def worker(settings: Settings, heartbeat: Path | None) -> "Worker":
    if not is_cluster(settings):
        raise SettingsError(
            "A worker needs NUCLEATE_KAFKA, NUCLEATE_NEO4J and NUCLEATE_REDIS. "
            "The embedded mode has none: it folds events as they are published."
        )
    from nucleate.streams.kafka.worker import Worker, WorkerConfig

    config = WorkerConfig(
        kafka=kafka_address(settings),
        neo4j=neo4j_address(settings),
        open_store=partial(open_store, settings),
        open_snapshots=partial(_snapshots, settings),
        load_encoder=partial(_encoder, settings),
        session_seconds=settings.failover_seconds,
        cache_bytes=settings.cache_mib * MIB,
        timers=settings.timers,
        heartbeat=heartbeat,
        sources=settings.source,
    )
    return Worker(config)


def open_store(settings: Settings, page_cache_bytes: int = PAGE_CACHE_BYTES) -> Store:
    store = require_not_restoring(_bare_store(settings, page_cache_bytes))
    return _upgraded(unlock(store, _secret_value(settings.encryption_key)))


def inspect_spaces(settings: Settings) -> list[SpaceMeta]:
    """The metas of a store that exists. One of an earlier format is not upgraded."""
    with closing(unlock(_bare_store(settings), _secret_value(settings.encryption_key))) as store:
        return store.metas()


def open_store_to_restore(settings: Settings, encryption: str | None) -> Store:
    """An empty store that is encrypted as the backup's was, and that no one else can open for now."""
    key = _secret_value(settings.encryption_key)
    return _upgraded(unlock(begin_restore(_bare_store(settings), encryption, key), key))


def _upgraded(store: Store) -> Store:
    """This comes after the key has been checked, so that a wrong one changes nothing."""
    with closed_on_error(store):
        store.upgrade()
    return store


def processor(
    settings: Settings, store: Store, partition_of: Callable[[str], str] | None = None
) -> Processor:
    """For a command that folds in place of the workers."""
    shared_resources = SharedResources(settings)
    return Processor(
        store, SpaceCache(store, shared_resources.budget), shared_resources.encoder(store), partition_of
    )


def _bare_store(settings: Settings, page_cache_bytes: int = PAGE_CACHE_BYTES) -> Store:
    if not is_cluster(settings):
        return SqliteStore(settings.data / STORE_FILE, page_cache_bytes)
    from nucleate.graph.store.neo4j import Neo4jStore

    return Neo4jStore(neo4j_address(settings))


def neo4j_address(settings: Settings) -> "Neo4jAddress":
    from nucleate.graph.store.neo4j_connection import Neo4jAddress

    password = _secret_value(settings.neo4j_password)
    return Neo4jAddress(settings.neo4j or "", settings.neo4j_user, password, settings.neo4j_database)


def _encoder(settings: Settings, store: Store) -> Encoder:
    return SharedResources(settings).encoder(store)


def _consumer(settings: Settings, queue: EnrichmentQueue) -> Consumer | None:
    if not (settings.llm_url or settings.llm_model):
        return None
    if not (settings.llm_url and settings.llm_model):
        raise SettingsError("A language model needs both NUCLEATE_LLM_URL and NUCLEATE_LLM_MODEL.")
    bounds = settings.llm_timeout_seconds, settings.llm_reply_tokens
    endpoint = Endpoint(settings.llm_url, settings.llm_model, _secret_value(settings.llm_key), *bounds)
    return Consumer(Model(endpoint, settings.llm_daily_tokens), queue, intents=settings.llm_intents)


def _snapshots(settings: Settings, store: Store) -> "Snapshots":
    from nucleate.streams.kafka.snapshots import Snapshots

    return Snapshots(*redis_login(settings), settings.topic_prefix, store)


def copies(settings: Settings) -> "Copies":
    from nucleate.streams.kafka.copies import Copies

    sources = [each.topic for each in settings.source]
    return Copies(kafka_address(settings), neo4j_address(settings), *redis_login(settings), sources)


def redis_login(settings: Settings) -> tuple[str, str | None]:
    """The address and the password."""
    return _secret_value(settings.redis) or "", _secret_value(settings.redis_password)


def kafka_address(settings: Settings) -> KafkaAddress:
    if settings.kafka_security.startswith("SASL") and not (settings.kafka_user and settings.kafka_password):
        raise SettingsError("SASL needs NUCLEATE_KAFKA_USER and NUCLEATE_KAFKA_PASSWORD.")
    return KafkaAddress(
        servers=(settings.kafka or "").replace("kafka://", ""),
        security=settings.kafka_security,
        mechanism=settings.kafka_mechanism,
        user=settings.kafka_user,
        password=_secret_value(settings.kafka_password),
        ca_file=settings.kafka_ca_file,
        cert_file=settings.kafka_cert_file,
        key_file=settings.kafka_key_file,
        topics=Topics(settings.topic_prefix),
        partitions=settings.partitions,
        replication=settings.replication,
        retention_days=settings.retention_days,
    )


def _secret_value(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None
