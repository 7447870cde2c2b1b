"""One SQLite file: opening it, its transactions and its errors."""

import os
import shutil
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

from nucleate.graph.store.base import FORMAT_VERSION, require_format
from nucleate.graph.store.errors import RefusedError, StoreError, StoreUnavailableError

APPLICATION_ID = int.from_bytes(b"Nucl")
LOCK_WAIT_SECONDS = 120
LOCK_POLL_SECONDS = 0.002
PAGE_CACHE_BYTES = 64 * 1024 * 1024
MIB = 1024 * 1024
VACUUM_OVERHEAD = 1.05
"""The write-ahead log has a header for each page."""

VACUUM_SPARE_BYTES = MIB
"""Left free for other writers."""

SQLITE_ERRORS = (sqlite3.DatabaseError, OverflowError)


class SqliteFile:
    def __init__(self, path: Path, page_cache_bytes: int = PAGE_CACHE_BYTES) -> None:
        self.path, self._page_cache_bytes = path, page_cache_bytes
        try:
            path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            if not path.exists():
                path.touch(mode=0o600)
        except OSError as error:
            raise StoreError(f"Cannot keep a memory in {path.parent}: {error.strerror}.") from error
        try:
            self._db = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
        except SQLITE_ERRORS as error:
            raise self._store_error(error) from error
        try:
            self._prepare()
        except BaseException:
            self._db.close()
            raise

    def _prepare(self) -> None:
        with self.transaction("DEFERRED"):
            blank = self._is_blank()
        self.rows("PRAGMA journal_mode = WAL")
        self.rows("PRAGMA synchronous = FULL")
        self.rows(f"PRAGMA cache_size = -{self._page_cache_bytes // 1024}")
        if blank:
            with self.transaction("IMMEDIATE"):
                if self._is_blank():
                    for statement in files(__package__).joinpath("schema.sql").read_text("utf-8").split(";"):
                        self.rows(statement)
                    self.rows(f"PRAGMA application_id = {APPLICATION_ID}")
                    self.rows(f"PRAGMA user_version = {FORMAT_VERSION}")

    def _is_blank(self) -> bool:
        """Whether the file holds nothing yet. One that holds anything but our format is refused."""
        if not self.rows("SELECT 1 FROM sqlite_master LIMIT 1"):
            return True
        if self.rows("PRAGMA application_id") != [(APPLICATION_ID,)]:
            raise StoreError(f"{self.path} is some other program's database. Choose another folder.")
        require_format(self._format(), str(self.path))
        return False

    def upgrade(self) -> None:
        """Adding a column rewrites no row. Another process may get there first, so it looks twice."""
        if self._format() == FORMAT_VERSION:
            return
        with self.transaction("IMMEDIATE"):
            if self._format() == 1:
                self.rows("ALTER TABLE events ADD COLUMN reading TEXT")
                self.rows("ALTER TABLE events ADD COLUMN recorded TEXT")
                self.rows(f"PRAGMA user_version = {FORMAT_VERSION}")

    def _format(self) -> int:
        return int(self.rows("PRAGMA user_version")[0][0])

    def close(self) -> None:
        self._db.close()

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        """Run a statement, waiting for another process's lock.

        SQLite's own wait backs off to 100 ms, and so would miss the brief gaps that a bulk writer leaves.
        """
        deadline = time.monotonic() + LOCK_WAIT_SECONDS
        while True:
            try:
                return self._db.execute(sql, parameters).fetchall()
            except SQLITE_ERRORS as error:
                busy = getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")
                if not busy or time.monotonic() > deadline:
                    raise self._store_error(error) from error
            time.sleep(LOCK_POLL_SECONDS)

    def empty_wal(self, *, wait: bool) -> bool:
        """Move the write-ahead log into the file and cut it to nothing, unless a reader still needs it."""
        deadline = time.monotonic() + LOCK_WAIT_SECONDS
        while self.rows("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]:
            if not wait:
                return False
            if time.monotonic() > deadline:
                raise StoreUnavailableError(
                    f"Another process keeps a transaction open on {self.path}. End that process."
                )
            time.sleep(LOCK_POLL_SECONDS)
        return True

    def free_bytes(self) -> int:
        return shutil.disk_usage(self.path.parent).free

    def vacuum_needs(self) -> int:
        """The free bytes that a `VACUUM` needs on this disk.

        It copies the live pages to a temporary file, and from there to the write-ahead log.
        """
        pages, free, size = (
            self.rows(f"PRAGMA {name}")[0][0] for name in ("page_count", "freelist_count", "page_size")
        )
        copies = 2 if _temporary_folder().stat().st_dev == self.path.stat().st_dev else 1
        return int(copies * VACUUM_OVERHEAD * (pages - free) * size) + VACUUM_SPARE_BYTES

    def require_room_to_vacuum(self) -> None:
        self.release_wal()
        if (free := self.free_bytes()) < (needed := self.vacuum_needs()):
            raise StoreUnavailableError(
                f"Rewriting {self.path} needs {needed / MIB:,.1f} MiB of free disk, "
                f"and there is {free / MIB:,.1f} MiB."
            )

    def vacuum(self) -> None:
        try:
            self.rows("VACUUM")
        except StoreUnavailableError:
            self.release_wal()
            raise

    def release_wal(self) -> None:
        """Give the disk back what the write-ahead log has taken, if that can be done at once."""
        with suppress(StoreUnavailableError):
            if not self._db.in_transaction:
                self.empty_wal(wait=False)

    def each(self, sql: str, rows: Iterable[Sequence[object]]) -> int:
        """Run a statement for each row inside a write transaction, and count the rows changed."""
        try:
            return self._db.executemany(sql, rows).rowcount
        except SQLITE_ERRORS as error:
            raise self._store_error(error) from error

    @contextmanager
    def transaction(self, mode: str) -> Iterator[None]:
        """A transaction or, inside another, a savepoint."""
        try:
            nested = self._db.in_transaction
        except SQLITE_ERRORS as error:
            raise self._store_error(error) from error
        self.rows("SAVEPOINT inner" if nested else f"BEGIN {mode}")
        try:
            yield
            self.rows("RELEASE inner" if nested else "COMMIT")
        except BaseException as error:
            # SQLite has already rolled back by itself after some errors, a full disk among them.
            if self._db.in_transaction:
                for statement in ("ROLLBACK TO inner", "RELEASE inner") if nested else ("ROLLBACK",):
                    self.rows(statement)
            if isinstance(error, StoreUnavailableError):
                self.release_wal()
            raise

    def _store_error(self, error: Exception) -> StoreError:
        if isinstance(error, sqlite3.OperationalError):
            # With no room for the write-ahead log's index, SQLite says only "disk I/O error".
            full = "I/O" in str(error) and self.path.exists() and self.free_bytes() < MIB
            cause = "the disk is full. Nothing is damaged; free some space" if full else error
            return StoreUnavailableError(f"Cannot use {self.path}: {cause}.")
        if isinstance(error, sqlite3.DataError | OverflowError):
            return RefusedError(f"SQLite refused a value: {error}.")
        return StoreError(f"Cannot use {self.path}: {error}")


def _temporary_folder() -> Path:
    """The first of the folders that SQLite tries, in its order."""
    named = [os.environ.get(name, "") for name in ("SQLITE_TMPDIR", "TMPDIR")]
    usable = (each for each in (*named, "/var/tmp", "/usr/tmp", "/tmp") if os.access(each, os.W_OK))
    return Path(next(usable, "."))
