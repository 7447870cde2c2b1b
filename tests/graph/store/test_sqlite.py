import sqlite3
from contextlib import closing

import pytest

from nucleate import Memory, NucleateError


def test_another_programs_database_is_left_alone(tmp_path):
    path = tmp_path / "nucleate.sqlite"
    with closing(sqlite3.connect(path)) as other:
        other.execute("CREATE TABLE recipes (name)")
    before = path.read_bytes()
    with pytest.raises(NucleateError, match="some other program's database"):
        Memory(tmp_path)
    assert path.read_bytes() == before


def test_a_file_that_is_no_database_is_named(tmp_path):
    (tmp_path / "nucleate.sqlite").write_text("shopping list\n" * 100)
    with pytest.raises(NucleateError, match=r"nucleate\.sqlite: file is not a database"):
        Memory(tmp_path)


def test_only_its_owner_can_read_a_new_store(tmp_path):
    Memory(tmp_path / "new").close()
    assert (tmp_path / "new/nucleate.sqlite").stat().st_mode & 0o077 == 0
