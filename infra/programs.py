"""Find the programs that the servers and tests need, and install them where the machine allows it."""

import os
import re
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from infra.commands import announce, run, succeeds
from infra.errors import InfraError, MissingProgramsError
from infra.files import cache_folder, locked

OLDEST_JAVA = 17
SYSTEM_JAVA_HOMES = ("usr/lib/jvm/*", "opt/homebrew/opt/openjdk*", "usr/local/opt/openjdk*")
CHROMIUM_NAMES = (
    "chromium",
    "google-chrome",
    "chromium-browser",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)


@dataclass(frozen=True)
class Program:
    name: str
    find: Callable[[], Path | None]
    apt: tuple[str, ...]  # alternatives, since releases differ in the Java that they carry
    brew: str
    conda: str | None
    within: str | None = None  # a Debian package that holds it, but would start a service if installed

    def path(self) -> Path:
        found = self.find()
        if found is None:
            require([self])
            return self.path()
        return found


def require(programs: Sequence[Program]) -> None:
    """Make sure that every program is present, trying each installer on those still missing."""
    if not _missing(programs):
        return
    failures = []
    with locked(cache_folder() / "install.lock"):
        for install in (_install_with_apt, _unpack_with_apt, _install_with_brew, _install_with_micromamba):
            if not (missing := _missing(programs)):
                return
            try:
                install(missing)
            except InfraError as error:
                failures.append(str(error))
    if missing := _missing(programs):
        raise MissingProgramsError([program.name for program in missing], failures)


def _missing(programs: Sequence[Program]) -> list[Program]:
    return [program for program in programs if program.find() is None]


def _names(programs: Sequence[Program]) -> str:
    return ", ".join(program.name for program in programs)


def _install_with_apt(programs: Sequence[Program]) -> None:
    sudo = [] if os.geteuid() == 0 else ["sudo", "-n"]
    if not succeeds([*sudo, "apt-get", "--version"]):
        return
    announce(f"Installing {_names(programs)} with apt-get")
    apt_get = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-o", "DPkg::Lock::Timeout=120"]
    try:
        run("update apt's package lists", [*apt_get, "update"])
    except InfraError as error:
        # One broken third-party source fails the update, though the lists that matter arrive.
        announce(str(error))
    packages = [next(filter(_apt_offers, program.apt), program.apt[-1]) for program in programs]
    run("install with apt-get", [*apt_get, "install", "--yes", "--no-install-recommends", *packages])


def _apt_offers(package: str) -> bool:
    # `apt-cache show` also succeeds for a name that other packages merely mention.
    return succeeds(["apt-get", "--simulate", "install", package])


def _unpack_with_apt(programs: Sequence[Program]) -> None:
    packages = [program.within for program in programs if program.within]
    if packages and shutil.which("apt-get"):
        announce(f"Unpacking {', '.join(packages)} into {_unpacked()}")
        with TemporaryDirectory() as folder:
            run("download with apt-get", ["apt-get", "download", *packages], cwd=Path(folder))
            for archive in Path(folder).glob("*.deb"):
                run("unpack a package", ["dpkg-deb", "--extract", archive, _unpacked()])


def _install_with_brew(programs: Sequence[Program]) -> None:
    if shutil.which("brew"):
        announce(f"Installing {_names(programs)} with Homebrew")
        run("install with Homebrew", ["brew", "install", *(program.brew for program in programs)])


def _install_with_micromamba(programs: Sequence[Program]) -> None:
    packages = [program.conda for program in programs if program.conda]
    if packages and shutil.which("micromamba"):
        announce(f"Installing {_names(programs)} from conda-forge")
        prefix = _conda_prefix()
        verb = "install" if (prefix / "conda-meta").is_dir() else "create"
        options = ["--yes", "--prefix", str(prefix), "--override-channels", "--channel", "conda-forge"]
        run("install with micromamba", ["micromamba", verb, *options, *packages])


def _conda_prefix() -> Path:
    return cache_folder() / "conda"


def _unpacked() -> Path:
    return cache_folder() / "unpacked"


def _which(name: str) -> Path | None:
    own = os.pathsep.join(map(str, (_conda_prefix() / "bin", _unpacked() / "usr/bin")))
    found = shutil.which(name) or shutil.which(name, path=own)
    return Path(found).absolute() if found else None


def _find_java() -> Path | None:
    """Return `java` inside its own home, where `keytool` stands beside it."""
    candidates = [
        Path(home, "bin/java") if (home := os.environ.get("JAVA_HOME")) else None,
        _which("java"),
        _conda_prefix() / "bin/java",
        *(java for homes in SYSTEM_JAVA_HOMES for java in sorted(Path("/").glob(f"{homes}/bin/java"))),
    ]
    for java in filter(None, candidates):
        try:
            report = run("ask Java its version", [java, "-XshowSettings:properties", "-version"])
        except InfraError:
            continue
        version = re.search(r"java\.specification\.version = (\d+)", report)
        own_home = re.search(r"java\.home = (.+)", report)
        if version and own_home and int(version[1]) >= OLDEST_JAVA:
            return Path(own_home[1], "bin/java")
    return None


def _find_redis() -> Path | None:
    if server := _which("redis-server"):
        return server
    # Debian's redis-server package enables a system service on the port that we want. Its server
    # is only a link to this binary from redis-tools, which takes its role from the name it runs under.
    if (binary := _which("redis-check-rdb")) is None:
        return None
    link = cache_folder() / "redis-server"
    with locked(cache_folder() / "link.lock"):
        if link.resolve() != binary.resolve():
            link.unlink(missing_ok=True)
            link.symlink_to(binary)
    return link


def _find_chromium() -> Path | None:
    # Ubuntu's package is a script that only says to install a snap.
    return next(
        (each for each in map(_which, CHROMIUM_NAMES) if each and succeeds([each, "--version"])), None
    )


JAVA = Program(
    f"Java {OLDEST_JAVA}+",
    _find_java,
    apt=("openjdk-21-jre-headless", "openjdk-17-jre-headless"),
    brew="openjdk@21",
    conda="openjdk>=17,<22",
)
MAVEN = Program("Maven", lambda: _which("mvn"), apt=("maven",), brew="maven", conda="maven")
REDIS = Program("Redis", _find_redis, apt=("redis-tools",), brew="redis", conda="redis-server")
CHROMIUM = Program("Chromium", _find_chromium, apt=("chromium",), brew="chromium", conda=None)
PROMTOOL = Program(
    "promtool",
    lambda: _which("promtool"),
    apt=("promtool",),
    brew="prometheus",
    conda=None,
    within="prometheus",
)
