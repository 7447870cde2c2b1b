"""The pipeline with no rules, which is the ceiling for the one with them. As a module, it is a worker."""

from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

from nucleate.cli.main import main
from nucleate.graph.core import pipeline


@contextmanager
def no_rules() -> Iterator[None]:
    with patch.multiple(pipeline, rules_for=lambda _: (), READERS=(), ALARMS=()):
        yield


if __name__ == "__main__":
    with no_rules():
        main()
