"""The connection to Neo4j: its named queries, its transactions and its errors."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any

import neo4j
from neo4j import exceptions

from nucleate.graph.store.errors import FencedError, RefusedError, StoreError, StoreUnavailableError

CONNECT_SECONDS = 10

_sections = re.split(r"// name: (\w+)\n", files(__package__).joinpath("queries.cypher").read_text("utf-8"))
QUERIES: dict[str, str] = dict(zip(_sections[1::2], _sections[2::2], strict=True))

# By default a query is planned again, for up to a second, whenever the database has grown by enough.
PLAN_ONCE = "CYPHER replan=skip\n"


@dataclass(frozen=True)
class Neo4jAddress:
    url: str
    user: str = "neo4j"
    password: str | None = field(default=None, repr=False)
    database: str = "neo4j"


class Neo4jConnection:
    def __init__(self, address: Neo4jAddress) -> None:
        self._address = address
        with self._store_errors():
            self._driver = neo4j.GraphDatabase.driver(
                address.url,
                auth=(address.user, address.password) if address.password else None,
                connection_timeout=CONNECT_SECONDS,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        self._transaction: neo4j.Transaction | None = None
        self._session = self._driver.session(database=address.database)

    def close(self) -> None:
        with suppress(exceptions.DriverError, exceptions.Neo4jError):
            self._session.close()
        self._driver.close()

    def run(self, query: str, **parameters: object) -> Any:
        """Run a named query as a transaction of its own, or in the open one, and return its one value."""
        text, runner = PLAN_ONCE + QUERIES[query], self._transaction or self._session
        try:
            with self._store_errors():
                return runner.run(text, {"in": parameters}).single(strict=True)[0]
        finally:
            # The driver's result keeps these in a reference cycle, which only a full collection may free.
            parameters.clear()

    def fact(self, key: str) -> str | None:
        return next(iter(self.run("fact", key=key)), None)

    def create_schema(self) -> None:
        with self._store_errors():
            for statement in QUERIES["schema"].split(";"):
                try:
                    self._session.run(statement).consume()
                except exceptions.ClientError as error:
                    # IF NOT EXISTS does not cover two workers that start together.
                    if "AlreadyExists" not in (error.code or ""):
                        raise

    @contextmanager
    def rolled_back(self) -> Iterator[None]:
        """Run the block's queries in one transaction, for the sake of its locks."""
        if self._transaction:
            yield
            return
        with self._store_errors(), self._session.begin_transaction() as transaction:
            self._transaction = transaction
            try:
                yield
                transaction.rollback()
            finally:
                self._transaction = None

    @contextmanager
    def _store_errors(self) -> Iterator[None]:
        where = f"Neo4j at {self._address.url}"
        try:
            yield
        except exceptions.AuthError as error:
            raise StoreError(
                f"{where} refused the login. Check NUCLEATE_NEO4J_USER and _PASSWORD."
            ) from error
        except exceptions.ConfigurationError as error:
            raise StoreError(f"NUCLEATE_NEO4J is not a URL such as bolt://localhost:7687: {error}") from error
        except exceptions.Neo4jError as error:
            kind = (error.code or "").rpartition(".")[2]
            # The `commit` query divides by zero when a cursor or a space has an unexpected version.
            if kind in ("ArithmeticError", "ConstraintValidationFailed"):
                raise FencedError("Another worker has claimed a partition or changed a space.") from error
            if kind in ("TypeError", "ArgumentError"):
                raise RefusedError(f"Neo4j refused a value ({kind}).") from error
            if kind in ("SyntaxError", "DatabaseNotFound", "Forbidden"):
                raise StoreError(
                    f"{where} cannot hold Nucleate, which needs 5.26 or later: {error.message}"
                ) from error
            raise StoreUnavailableError(f"{where} failed ({error.code}).") from error
        except OverflowError as error:
            raise RefusedError(f"Neo4j refused a value: {error}.") from error
        except (exceptions.DriverError, OSError) as error:
            raise StoreUnavailableError(f"{where} does not answer ({type(error).__name__}).") from error
