"""Profiles: those that ship here, and the user's own."""

import os
import re
from importlib.resources import files
from pathlib import Path

from platformdirs import user_config_path
from pydantic import ValidationError

from nucleate.schemas import Profile
from nucleate.toml_files import read_toml

MOST_BYTES = 64 * 1024


def own_folder() -> Path:
    return user_config_path("nucleate") / "profiles"


def load_profile(source: str | os.PathLike[str]) -> Profile:
    """A string is always a name, and only a path object is a file: a name may come from a stranger."""
    if not isinstance(source, str):
        return _parsed(Path(source).stem, _bytes_of(Path(source).expanduser()), os.fspath(source))
    name = re.sub(r"[\s_]+", "-", source.strip().lower())
    shipped = {each.name: each for each in files(__package__).iterdir() if each.name.endswith(".toml")}
    own = {each.name.lower(): each for each in own_folder().glob("*.toml")}
    if (file := f"{name}.toml") in own:
        return _parsed(name, _bytes_of(own[file]), str(own[file]))
    if file in shipped:
        return _parsed(name, shipped[file].read_bytes(), name)
    names = ", ".join(sorted(each.removesuffix(".toml") for each in {*shipped, *own}))
    raise ValueError(f"There is no profile {source[:40]!r}. Choose from {names}, or give a file.")


def _bytes_of(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MOST_BYTES + 1)
    except OSError as error:
        raise ValueError(f"Cannot read the profile {path}: {error.strerror}.") from None


def _parsed(name: str, content: bytes, where: str) -> Profile:
    if len(content) > MOST_BYTES:
        raise ValueError(f"The profile {where} is over {MOST_BYTES // 1024} KiB.")
    try:
        fields = read_toml(content)
        return Profile.model_validate({"name": name} | {key.lower(): value for key, value in fields.items()})
    except ValidationError as error:
        problem = error.errors()[0]
        raise ValueError(
            f"The profile {where}: {'.'.join(map(str, problem['loc']))}: {problem['msg']}."
        ) from None
    except ValueError as error:
        raise ValueError(f"The profile {where} is not TOML: {error}.") from None
