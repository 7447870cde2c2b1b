"""Copy the user's configuration file and model to the volume that Nucleate's containers read.

docker-compose.yml runs this as root, before the others start. They are not root, so they could not read
a mounted file that only its owner may read.
"""

import json
import os
import shutil
import sys
from datetime import date, time
from pathlib import Path
from typing import Any

from nucleate.settings import FILE_NAME
from nucleate.toml_files import read_toml

NUCLEATE_UID = 10001
DEFAULTS = {"log_format": "json", "server_key": "nucleate-local-key"}
OWN_HOST = "serve"
MODEL_FILES = ("model.safetensors", "tokenizer.json")


def describes_host(name: str) -> bool:
    """Whether a setting names the host's folders or servers, in whose place the containers have their own."""
    return name in ("data", "cache", "model") or name.startswith(("kafka", "neo4j", "redis"))


def copy_settings(host: Path, volume: Path) -> list[Path]:
    """`host` has the mounts. What the user does not have is missing there, or is /dev/null."""
    values = _read(host)
    if "model" in values and not (host / "model").is_dir():
        raise ValueError("Compose cannot mount the `model` that a file names. Set NUCLEATE_MODEL to it.")
    values = DEFAULTS | {name: value for name, value in values.items() if not describes_host(name)}
    hosts = values.get("hosts", [])
    values["hosts"] = f"{hosts},{OWN_HOST}" if isinstance(hosts, str) else [*hosts, OWN_HOST]
    written = [volume / FILE_NAME]
    written[0].touch(mode=0o600)
    written[0].write_text("".join(f"{_toml(key)} = {_toml(each)}\n" for key, each in values.items()), "utf-8")
    if (host / "model").is_dir():
        written += [Path(shutil.copyfile(host / "model" / name, volume / name)) for name in MODEL_FILES]
    return written


def _read(host: Path) -> dict[str, Any]:
    named, own = host / "named.toml", host / "config" / "nucleate" / FILE_NAME
    if named.is_file() or own.is_file():
        table = read_toml((named if named.is_file() else own).read_bytes())
        return {
            name.lower().replace("-", "_").removeprefix("nucleate_"): each for name, each in table.items()
        }
    if own.is_symlink() or (own.parent.is_symlink() and not own.parent.exists()):
        raise ValueError(
            f"A container cannot follow the link to your {FILE_NAME}. Set NUCLEATE_CONFIG to it."
        )
    return {}


def _toml(value: object) -> str:
    match value:
        case dict():
            return "{" + ", ".join(f"{_toml(key)} = {_toml(each)}" for key, each in value.items()) + "}"
        case list():
            return "[" + ", ".join(map(_toml, value)) + "]"
        case float() | date() | time():
            return str(value)
        case _:
            return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


if __name__ == "__main__":
    try:
        for path in copy_settings(Path("/host"), Path("/settings")):
            os.chown(path, NUCLEATE_UID, -1)
    except (ValueError, OSError) as error:
        sys.exit(f"Your settings cannot be passed to the containers. {error}")
