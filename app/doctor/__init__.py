"""Checking an installation. No check creates a store, a topic or a file, and none fetches the model."""

from collections.abc import Callable
from functools import partial

from nucleate import wiring
from nucleate.doctor import external, local, readers
from nucleate.doctor.finding import Check, Finding, run_checks
from nucleate.schemas.contract import NucleateError
from nucleate.settings import Settings
from nucleate.streams.core.inspection import StoreFacts

__all__ = ["Finding", "examine"]


def examine(read_settings: Callable[[], Settings], seconds: float) -> list[Finding]:
    """`seconds` is how long a server may take to answer. They are all asked at once."""
    try:
        settings = read_settings()
        is_cluster = wiring.is_cluster(settings)
        if is_cluster:
            wiring.kafka_address(settings).ssl_context()
    except NucleateError as error:
        return [Finding("settings", "fail", str(error), local.MEND_SETTINGS)]
    recorded: list[StoreFacts] = []
    found = [local.settings_in_use(settings), *local.doubtful_settings(settings)]
    external_checks = external.checks(settings, seconds)
    if is_cluster:
        from nucleate.doctor import cluster

        found += run_checks([*cluster.checks(settings, seconds, recorded.append), *external_checks], seconds)
        failed = {each.check for each in found if each.status == "fail"}
        if failed.isdisjoint(("kafka", "neo4j")):
            found += run_checks(cluster.later_checks(settings), seconds)
    else:
        store = Check("store", partial(local.store, settings, recorded.append), local.MEND_STORE)
        found += [*run_checks([store], local.SECONDS), *run_checks(external_checks, seconds)]
    opened = all(each.status != "fail" for each in found if each.check in ("store", "neo4j"))
    if opened and recorded and recorded[0].encoder:
        found += run_checks(
            [Check("reader", partial(readers.readers, settings), readers.MEND)], local.SECONDS
        )
    model = partial(local.model, settings, recorded[0].encoder if recorded else None)
    return found + run_checks([Check("model", model, local.MEND_MODEL)], local.SECONDS)
