"""Profiles: those that ship here, and the user's own."""

import os
import re
from pathlib import Path

from platformdirs import user_config_path
from pydantic import ValidationError

from nucleate.schemas import Profile
from nucleate.toml_files import read_toml

SHIPPED = Path(__file__).parent
MOST_BYTES = 64 * 1024


def own_folder() -> Path:
    """A profile here replaces a shipped one of the same name."""
    return user_config_path("nucleate") / "profiles"


def load_profile(source: str | os.PathLike[str]) -> Profile:
    """A string is always a name, and only a path object is a file: a name may come from a stranger."""
    if not isinstance(source, str):
        return _read(Path(source).stem, Path(source).expanduser())
    found = {file.stem.lower(): file for folder in (SHIPPED, own_folder()) for file in folder.glob("*.toml")}
    if (name := re.sub(r"[\s_]+", "-", source.strip().lower())) not in found:
        names = ", ".join(sorted(found))
        raise ValueError(f"There is no profile {source[:40]!r}. Choose from {names}, or give a file.")
    return _read(name, found[name])


def _read(name: str, path: Path) -> Profile:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise ValueError(f"Cannot read the profile {path}: {error.strerror}.") from None
    if len(content) > MOST_BYTES:
        raise ValueError(f"The profile {path} is over {MOST_BYTES // 1024} KiB.")
    try:
        fields = read_toml(content)
        return Profile.model_validate({"name": name} | {key.lower(): value for key, value in fields.items()})
    except ValidationError as error:
        problem = error.errors()[0]
        raise ValueError(
            f"The profile {path}: {'.'.join(map(str, problem['loc']))}: {problem['msg']}."
        ) from None
    except ValueError as error:
        raise ValueError(f"The profile {path} is not TOML: {error}.") from None
