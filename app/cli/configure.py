"""`nucleate configure`."""

from pathlib import Path
from typing import Annotated, Any, cast

import typer

from nucleate.cli.options import DataOption, JsonOption, SpaceOption, chosen_space, open_memory
from nucleate.cli.output import print_json, print_table


def _is_file(profile: str) -> bool:
    return profile.lower().endswith(".toml") or Path(profile).name != profile


def configure(
    timezone: Annotated[str | None, typer.Option(help="Such as Europe/Lisbon.")] = None,
    day_first: Annotated[
        bool | None, typer.Option("--day-first/--month-first", help="How 3/4 is read.")
    ] = None,
    owner: Annotated[str | None, typer.Option(help="The owner's name as a speaker.")] = None,
    assistant: Annotated[str | None, typer.Option(help="The assistant's name as a speaker.")] = None,
    eagerness: Annotated[str | None, typer.Option(help="low, normal or high.")] = None,
    quiet_hours: Annotated[str | None, typer.Option(help="Such as 22:00-07:30, or off.")] = None,
    daily_budget: Annotated[int | None, typer.Option(help="Nudges a day that were not asked for.")] = None,
    nudges: Annotated[bool | None, typer.Option("--nudges/--no-nudges")] = None,
    keep_days: Annotated[
        int | None, typer.Option(help="Forget messages for good once they are this old. 0 keeps them.")
    ] = None,
    profile: Annotated[
        str | None, typer.Option(metavar="NAME|FILE.toml", help="Such as personal or team, or a file.")
    ] = None,
    space: SpaceOption = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Change those of a space's settings that are given, and print them all."""
    with open_memory(data) as memory:
        now = memory.configure(
            chosen_space(memory, space),
            timezone=timezone,
            day_first=day_first,
            owner=owner,
            assistant=assistant,
            eagerness=cast("Any", eagerness),
            quiet_hours=quiet_hours,
            daily_budget=daily_budget,
            nudges=nudges,
            keep_days=keep_days,
            profile=Path(profile) if profile and _is_file(profile) else profile,
        )
    if as_json:
        return print_json(now)
    rows = [*(now.model_dump(exclude={"calibration"}) | {"profile": now.profile.name}).items()]
    rows += [(f"calibration: {' '.join(topic.words)}", topic.factor) for topic in now.calibration]
    return print_table(("Setting", "Value"), rows, if_empty="")
