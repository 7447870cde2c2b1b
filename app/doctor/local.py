"""Checks of this machine: the settings, the model and the embedded store."""

import os
import shutil
import stat
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from pathlib import Path

from nucleate import wiring
from nucleate.doctor.finding import Finding
from nucleate.language.embedding.model import is_cached, load_encoder
from nucleate.schemas.contract import NucleateError
from nucleate.settings import FILE_NAME, Settings, file_in_use
from nucleate.streams.core.cache import MIB
from nucleate.streams.core.inspection import StoreFacts, scrub_needs, store_facts_in

SECONDS = 30
LOW_DISK_MIB = 200
MISSPELLING = 0.88
"""How like a setting's name an unknown variable must be to be taken for a slip."""

SECRET_WORDS = (b"key", b"password", b"secret", b"calendar")
MEND_SETTINGS = f"Correct it in the environment or in {FILE_NAME}; docs/settings.md lists every setting."
MEND_STORE = "Check NUCLEATE_DATA and the folder's permissions. If the file is damaged, restore a backup."
MEND_MODEL = "Correct NUCLEATE_MODEL, or unset it and run `nucleate setup`."
MEND_KEY = "Give every process the key that the store was created with, or none; see docs/privacy.md."


def settings_in_use(settings: Settings) -> Finding:
    mode = "cluster" if wiring.is_cluster(settings) else "embedded"
    file = file_in_use()
    return Finding("settings", "ok", f"The {mode} mode, with {file or f'no {FILE_NAME}'}.")


def doubtful_settings(settings: Settings) -> Iterator[Finding]:
    known = [f"NUCLEATE_{name.upper()}" for name in Settings.model_fields]
    for name in sorted(each for each in os.environ if each.startswith("NUCLEATE_") and each not in known):
        for meant in get_close_matches(name, known, 1, MISSPELLING):
            yield Finding(
                "settings", "warn", f"{name} is no setting, and is ignored.", f"Rename it to {meant}."
            )
    if settings.source and not wiring.is_cluster(settings):
        mend = "Set NUCLEATE_KAFKA, NUCLEATE_NEO4J and NUCLEATE_REDIS, and run `nucleate worker`."
        yield Finding("settings", "warn", "A [[source]] is read only by a cluster's workers.", mend)
    if (file := file_in_use()) and os.name == "posix" and _shows_secrets(file):
        yield Finding("settings", "warn", f"Every user can read the secrets in {file}.", "`chmod 600` it.")


def _shows_secrets(file: Path) -> bool:
    names = [line.partition(b"=")[0].strip(b" []").lower() for line in file.read_bytes().splitlines()]
    return bool(file.stat().st_mode & stat.S_IROTH) and any(name.endswith(SECRET_WORDS) for name in names)


def store(settings: Settings, on_store: Callable[[StoreFacts], None]) -> Finding:
    path = settings.data / wiring.STORE_FILE
    nearest = next(each for each in path.absolute().parents if each.exists())
    if not nearest.is_dir() or not all(os.access(each, os.W_OK) for each in (nearest, path) if each.exists()):
        raise NucleateError(f"{path} cannot be written.")
    on_store(recorded := store_facts_in(path))
    found = check_key("store", str(path), recorded, settings)
    free = shutil.disk_usage(nearest).free // MIB
    if found.status == "ok" and (needed := scrub_needs(path)):
        pending = f"A scrub is pending: {path} may still hold the bytes of forgotten or erased events."
        mend = (
            f"It needs {needed // MIB + 1} MiB of free disk, and there is {free} MiB. "
            "With that much free, read any space, for example with `nucleate intents`."
        )
        return Finding("store", "fail", pending, mend)
    if found.status == "ok" and free < LOW_DISK_MIB:
        return Finding("store", "warn", f"The disk of {path} has {free} MiB left.", "Free some space.")
    return found


def check_key(check: str, where: str, recorded: StoreFacts, settings: Settings) -> Finding:
    key = settings.encryption_key and settings.encryption_key.get_secret_value()
    try:
        return Finding(check, "ok", f"{where} {recorded.describe(key or None)}.")
    except NucleateError as error:
        return Finding(check, "fail", str(error), MEND_KEY)


def model(settings: Settings, recorded: str | None) -> str | Finding:
    name = settings.encoder or (recorded or "minilm").partition(":")[0]
    absent = name == "minilm" and not settings.model and not is_cached(settings.cache)
    used = name if absent else load_encoder(name, cache=settings.cache, model=settings.model).fingerprint
    if recorded and used not in (recorded, recorded.partition(":")[0]):
        mend = "Unset NUCLEATE_ENCODER and NUCLEATE_MODEL, or run `nucleate rebuild` to adopt this one."
        return Finding("model", "fail", f"The store was folded with {recorded}, not {used}.", mend)
    if absent:
        mend = "Run `nucleate setup`. Offline, set NUCLEATE_MODEL to a copy, or NUCLEATE_ENCODER=lexical."
        return Finding("model", "warn", f"It is not in {settings.cache}, so the first use fetches it.", mend)
    return f"The encoder {used} loads."
