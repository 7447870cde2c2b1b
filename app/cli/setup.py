"""`nucleate setup`."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from nucleate.cli.options import DataOption, JsonOption, SpaceOption, chosen_space, settings_for
from nucleate.cli.output import note, print_json, say

if TYPE_CHECKING:
    from nucleate.settings import Settings

DESKTOP_FILES = {
    "darwin": "~/Library/Application Support/Claude/claude_desktop_config.json",
    "win32": r"%APPDATA%\Claude\claude_desktop_config.json",
}
SECRET_WORDS = ("KEY", "PASSWORD", "REDIS", "CALENDAR", "WEBHOOK")
PATH_VARIABLES = (
    "NUCLEATE_CONFIG",
    "NUCLEATE_MODEL",
    "NUCLEATE_CACHE",
    *(f"NUCLEATE_KAFKA_{each}_FILE" for each in ("CA", "CERT", "KEY")),
)


def setup(
    owner: Annotated[str | None, typer.Option("--owner", "--me", help="What you are called.")] = None,
    timezone: Annotated[
        str | None, typer.Option(help="Such as Europe/Lisbon.", show_default="this machine's")
    ] = None,
    space: SpaceOption = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Fetch the model, record your name and time zone, and print what to paste into an assistant."""
    from nucleate import wiring
    from nucleate.memory import Memory
    from nucleate.streams.core.machine_zone import machine_zone

    settings = settings_for(data)
    with Memory(settings=settings) as memory:
        space = chosen_space(memory, space)
        known = memory.configure(space)
        named = None if known.timezone_guessed else known.timezone
        guess = None if named else machine_zone()
        if sys.stdin.isatty() and not as_json:
            owner = owner or typer.prompt("Your name", known.owner or "", err=True)
            offered = named or guess or known.timezone or "UTC"
            timezone = timezone or typer.prompt("Your time zone", offered, err=True)
        note("Loading the model. It is downloaded the first time.")
        wiring.fetch_encoder(settings)
        if not timezone:
            # Nobody has confirmed the machine's zone, so it stays a guess.
            memory.publish({"type": "configure", "space": space, "timezone": guess, "guessed": True})
        known = memory.configure(space, owner=owner or None, timezone=timezone)
    server = _server(settings, space)
    if as_json:
        return print_json({"mcpServers": {"nucleate": server}})
    who, place = known.owner or "not named (--owner)", known.timezone or "not set (--timezone)"
    place += ", a guess that --timezone confirms or corrects" if known.timezone_guessed else ""
    say(f"The space {space!r} is ready. Its owner is {who}, and its time zone is {place}.")
    return say(_directions(server))


def _server(settings: "Settings", space: str) -> dict[str, Any]:
    """An app starts it in another folder, and without this shell's PATH or variables."""
    # Without -P, a module in that folder could stand in for one of ours.
    arguments = ["-P", "-m", "nucleate", "mcp", f"--space={space}"]
    if not settings.kafka:
        arguments += ["--data", str(settings.data.absolute())]
    variables = {}
    for name in (f"NUCLEATE_{each.upper()}" for each in ("config", *type(settings).model_fields)):
        if (value := os.environ.get(name)) and name != "NUCLEATE_DATA":
            variables[name] = "FILL IN" if name.endswith(SECRET_WORDS) else value
    for name in variables.keys() & PATH_VARIABLES:
        variables[name] = str(Path(variables[name]).expanduser().absolute())
    return {"command": sys.executable, "args": arguments} | ({"env": variables} if variables else {})


def _directions(server: dict[str, Any]) -> str:
    options = [part for name, value in server.get("env", {}).items() for part in ("--env", f"{name}={value}")]
    words = ["claude", "mcp", "add", "nucleate", "--scope", "user", *options, "--", server["command"]]
    quoted = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    desktop = DESKTOP_FILES.get(sys.platform, "claude_desktop_config.json")
    return (
        f"\nFor Claude Code, run:\n\n{quoted([*words, *server['args']])}\n\n"
        f"For Claude Desktop, add this to {desktop}, and for Cursor to ~/.cursor/mcp.json:\n\n"
        f"{json.dumps({'mcpServers': {'nucleate': server}}, indent=2)}"
    )
