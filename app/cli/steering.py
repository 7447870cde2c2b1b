"""The commands that steer an intent."""

from typing import Annotated, Any, cast

import typer

from nucleate.cli.naming import intent_named
from nucleate.cli.options import DataOption, JsonOption, SpaceOption, chosen_space, open_memory, typed_moment
from nucleate.cli.receipts import show_signals

IntentArgument = Annotated[str, typer.Argument(help="Its id, the start of that, or words from its title.")]
AgentOption = Annotated[str | None, typer.Option(help="Who does the work.")]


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
        receipt = memory.feedback(name, intent_named(memory, name, intent), cast("Any", verdict), **changes)
    show_signals(receipt, as_json)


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
        show_signals(memory.start(name, intent_named(memory, name, intent), agent=agent), as_json)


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
        intent_id = intent_named(memory, name, intent)
        show_signals(memory.report(name, intent_id, succeeded=succeeded, result=result, agent=agent), as_json)
