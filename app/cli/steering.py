"""The commands that tell a memory something about its intents or its settings."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from nucleate.cli.options import DataOption, JsonOption, SpaceOption, chosen_space, open_memory, typed_moment
from nucleate.cli.output import UsageError, describe, print_json, print_table, say

if TYPE_CHECKING:
    from nucleate.memory import Memory
    from nucleate.schemas import Receipt

MATCHES_NAMED = 5

IntentArgument = Annotated[str, typer.Argument(help="Its id, the start of that, or words from its title.")]
AgentOption = Annotated[str | None, typer.Option(help="Who does the work.")]


def _intent_id(memory: "Memory", space: str, named: str) -> str:
    intents = memory.intents(space, status="all")
    titled = [each for each in intents if named.casefold() in each.title.casefold()]
    live = [each for each in titled if each.status in ("open", "in_progress", "snoozed")]
    found = [each for each in intents if each.id.startswith(named)] or live or titled
    if not found:
        raise UsageError(f"{space!r} has no intent {named!r}. `nucleate intents --status all` lists them.")
    if len(found) > 1:
        choices = "; ".join(f"{each.id} {each.title}" for each in found[:MATCHES_NAMED])
        raise UsageError(f"{named!r} could be any of {len(found)} intents: {choices}")
    return found[0].id


def show_receipt(receipt: "Receipt", as_json: bool) -> None:
    if as_json:
        print_json(receipt)
    elif receipt.signals:
        say("\n".join(map(describe, receipt.signals)))
    if receipt.rejected:
        raise UsageError(f"Refused: {receipt.rejected[0].reason}.")


def feedback(
    intent: IntentArgument,
    verdict: Annotated[str, typer.Argument(help="accept, dismiss, snooze, modify or done.")],
    until: Annotated[str | None, typer.Option(help='For snooze, such as "friday 9am".')] = None,
    title: Annotated[str | None, typer.Option(help="For modify.")] = None,
    due: Annotated[str | None, typer.Option(help="For modify.")] = None,
    priority: Annotated[str | None, typer.Option(help="For modify: low, normal or high.")] = None,
    space: SpaceOption = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Give the owner's word on an intent."""
    with open_memory(data) as memory:
        name = chosen_space(memory, space)
        ends, new_due = (
            typed_moment(each, memory.configure(name)) if each else None for each in (until, due)
        )
        changes: dict[str, Any] = {"until": ends, "title": title, "due": new_due, "priority": priority}
        show_receipt(
            memory.feedback(name, _intent_id(memory, name, intent), cast("Any", verdict), **changes), as_json
        )


def start(
    intent: IntentArgument,
    agent: AgentOption = None,
    space: SpaceOption = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Claim an intent for an agent."""
    with open_memory(data) as memory:
        name = chosen_space(memory, space)
        show_receipt(memory.start(name, _intent_id(memory, name, intent), agent=agent), as_json)


def report(
    intent: IntentArgument,
    result: Annotated[str | None, typer.Argument(help="What came of it.")] = None,
    succeeded: Annotated[bool, typer.Option("--succeeded/--failed")] = True,
    agent: AgentOption = None,
    space: SpaceOption = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Say how work on an intent went: success closes it, and failure reopens it."""
    with open_memory(data) as memory:
        name = chosen_space(memory, space)
        intent_id = _intent_id(memory, name, intent)
        show_receipt(memory.report(name, intent_id, succeeded=succeeded, result=result, agent=agent), as_json)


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
