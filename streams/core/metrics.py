"""The metrics that a worker and a server share. No label anywhere takes a value from an event."""

from importlib.metadata import version

from prometheus_client import CollectorRegistry, Info, ProcessCollector, disable_created_metrics

from nucleate.graph.core.meta import RULES_VERSION

SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60)


def new_registry() -> CollectorRegistry:
    disable_created_metrics()  # type: ignore[no-untyped-call]
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    build = Info("nucleate_build", "The release, and the version of its rules.", registry=registry)
    build.info({"version": version("nucleate"), "rules": str(RULES_VERSION)})
    return registry
