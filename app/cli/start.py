"""The commands that a new user runs first."""

import json
import os
import shlex
import subprocess
import sys
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any

import typer

from nucleate.cli.ingest import ingest
from nucleate.cli.options import (
    Commands,
    DataOption,
    JsonOption,
    SpaceOption,
    chosen_space,
    open_memory,
    settings_for,
)
from nucleate.cli.output import Output, UsageError, inert, note, print_json, say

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
MOST_EVENTS = 10_000_000
MOST_SPACES = 10_000

commands = Commands()


@commands.command()
def demo(
    space: SpaceOption = None,
    data: DataOption = None,
    publish: Annotated[
        bool, typer.Option("--publish", help="Only publish its events, to the configured cluster or folder.")
    ] = False,
    serve: Annotated[bool, typer.Option("--serve", help="Play it in the dashboard, until Ctrl-C.")] = False,
    port: Annotated[int, typer.Option(min=0, max=65535, help="For --serve. 0 takes any that is free.")] = 0,
    as_json: JsonOption = False,
) -> None:
    """Play three weeks of an invented person's chat and calendar. Nothing is kept without --data."""
    from nucleate.cli.demo import play_in_dashboard, play_in_terminal, working_settings
    from nucleate.demo import SPACE, demo_events
    from nucleate.memory import Memory

    space = space or SPACE
    if serve:
        if publish or as_json:
            raise UsageError("--serve goes with neither --publish nor --json. Leave one out.")
        with TemporaryDirectory() as scratch:
            return play_in_dashboard(data or Path(scratch), working_settings(), space, port)
    events = demo_events(datetime.now(UTC).date(), space)
    if publish:
        with open_memory(data) as memory:
            receipt = memory.publish(events)
        return Output(receipt, f"Published {len(receipt.accepted)} new events to {space!r}.").print(as_json)
    with TemporaryDirectory() as scratch, Memory(data or scratch, settings=working_settings()) as memory:
        if not as_json:
            return play_in_terminal(memory, space, events)
        signals = memory.publish(events).signals
        lists = {"concepts": memory.concepts(space), "intents": memory.intents(space, status="all")}
        return print_json({"signals": signals, **lists, "context": memory.context(space)})


@commands.command()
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
    server = _mcp_server_entry(settings, space)
    if as_json:
        return print_json({"mcpServers": {"nucleate": server}})
    who, place = known.owner or "not named (--owner)", known.timezone or "not set (--timezone)"
    place += ", a guess that --timezone confirms or corrects" if known.timezone_guessed else ""
    say(f"The space {space!r} is ready. Its owner is {who}, and its time zone is {place}.")
    return say(_instructions(server))


def _mcp_server_entry(settings: "Settings", space: str) -> dict[str, Any]:
    """The entry for an assistant app, which starts the server without this shell's folder or variables."""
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


def _instructions(server: dict[str, Any]) -> str:
    options = [part for name, value in server.get("env", {}).items() for part in ("--env", f"{name}={value}")]
    words = ["claude", "mcp", "add", "nucleate", "--scope", "user", *options, "--", server["command"]]
    quoted = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    desktop = DESKTOP_FILES.get(sys.platform, "claude_desktop_config.json")
    return (
        f"\nFor Claude Code, run:\n\n{quoted([*words, *server['args']])}\n\n"
        f"For Claude Desktop, add this to {desktop}, and for Cursor to ~/.cursor/mcp.json:\n\n"
        f"{json.dumps({'mcpServers': {'nucleate': server}}, indent=2)}"
    )


commands.command()(ingest)


@commands.command()
def generate(
    domain: Annotated[
        str, typer.Argument(help="personal, team, computer-activity or service-logs.")
    ] = "personal",
    events: Annotated[int, typer.Option("--events", "-n", min=1, max=MOST_EVENTS, help="How many.")] = 1000,
    seed: Annotated[int, typer.Option(help="The same seed gives the same stream.")] = 1,
    space: SpaceOption = None,
    spaces: Annotated[int, typer.Option(min=1, max=MOST_SPACES, help="Share them among so many.")] = 1,
    start: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], help="The first day.", show_default="so as to end in mid-2025"),
    ] = None,
) -> None:
    """Print invented events as JSON Lines, for `nucleate ingest`. The space is named after the domain."""
    from nucleate.generate import generate as generate_events
    from nucleate.schemas import limits
    from nucleate.schemas.decoding import validate

    name = "-".join(domain.lower().replace("_", " ").split())
    validate(
        {"type": "tick", "space": f"{space or name}-{spaces}", "at": start and start.replace(tzinfo=UTC)}
    )
    latest = (datetime.now(UTC) + limits.CLOCK_LEAD).isoformat()
    made = generate_events(name, events, seed=seed, space=space, spaces=spaces, start=start and start.date())
    for count, event in enumerate(made):
        if event["at"] > latest:
            raise UsageError(
                f"After {count:,} events the stream reaches the future. Give an earlier --start."
            )
        sys.stdout.write(json.dumps(event) + "\n")


@commands.with_json
def doctor(
    data: DataOption = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", min=0.1, max=600, help="How long a server may take to answer.")
    ] = 5,
) -> Output:
    """Check the settings, the model, the store and the servers. Exits with 1 if something is wrong."""
    from nucleate.doctor import examine

    findings = examine(partial(settings_for, data), timeout)
    healthy = all(each.status != "fail" for each in findings)
    width, lines = max(len(each.check) for each in findings), []
    for each in findings:
        lines.append(f"{each.status:4}  {each.check:{width}}  {inert(each.detail)}")
        if each.mend:
            lines.append(f"{'':{width + 6}}  To mend: {each.mend}")
    return Output({"ok": healthy, "checks": findings}, *lines, error=None if healthy else typer.Exit(1))
