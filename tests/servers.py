"""A pytest plugin: the session fixture `servers`, real Kafka, Neo4j and Redis."""

import os
import signal
from collections.abc import Iterator
from contextlib import ExitStack

import pytest

from infra.errors import MissingProgramsError
from infra.servers import Servers, attach, running


@pytest.fixture(scope="session")
def servers(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Servers]:
    if folder := os.environ.get("NUCLEATE_TEST_SERVERS"):
        reused = attach(folder)
        yield reused
        # They were running when the tests began, whatever a fault test did to them since.
        reused.start()
        return
    with ExitStack() as stack:
        # By default SIGTERM ends pytest without any teardown, which would strand the servers.
        previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
        stack.callback(signal.signal, signal.SIGTERM, previous)
        try:
            started = stack.enter_context(running(tmp_path_factory.mktemp("servers")))
        except MissingProgramsError as error:
            if os.environ.get("CI"):
                pytest.fail(str(error), pytrace=False)
            pytest.skip(str(error))
        yield started
