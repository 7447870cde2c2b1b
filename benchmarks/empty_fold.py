"""The pipeline with no rules, which is the ceiling for the one with them. As a module, it is a worker."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from unittest.mock import patch

from nucleate.cli.main import main


@contextmanager
def no_rules() -> Iterator[None]:
    with (
        patch.object(import_module("nucleate.graph.fold"), "rules_for", lambda _: ()),
        patch.object(import_module("nucleate.graph.reading"), "_READERS", []),
    ):
        yield


if __name__ == "__main__":
    with no_rules():
        main()
