"""The commands about decisions, tradeoffs and constraints."""

from typing import Annotated, Any, cast

import typer

from nucleate.cli.naming import holding_named
from nucleate.cli.options import DataOption, JsonOption, SpaceOption, chosen_space, open_memory
from nucleate.cli.output import print_json, say
from nucleate.cli.receipts import show_recorded

VIOLATED_STATUS = 3

Summary = Annotated[str, typer.Argument(help="One sentence.")]
Topic = Annotated[str, typer.Argument(help="A few words.")]
TopicOption = Annotated[str | None, typer.Option(help="By default, read from the summary.")]
ContextOption = Annotated[str, typer.Option(help="Why, or where it comes from.")]
AgentOption = Annotated[str | None, typer.Option(help="Who records it.")]


def decide(
    summary: Summary,
    topic: TopicOption = None,
    context: ContextOption = "",
    confidence: Annotated[str, typer.Option(help="tentative, held or committed.")] = "held",
    hint: Annotated[str | None, typer.Option(help="reinforcement, shift or reversal.")] = None,
    agent: AgentOption = None,
    space: SpaceOption = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Record a decision."""
    own: dict[str, Any] = {"topic": topic, "context": context, "confidence": confidence, "hint": hint}
    with open_memory(data) as memory:
        show_recorded(memory.decide(chosen_space(memory, space), summary, agent=agent, **own), as_json)


def weigh(
    summary: Summary,
    poles: Annotated[list[str], typer.Argument(help="Two or more options.")],
    topic: TopicOption = None,
    context: ContextOption = "",
    agent: AgentOption = None,
    space: SpaceOption = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Record an open tradeoff, or that one has come up again."""
    with open_memory(data) as memory:
        name = chosen_space(memory, space)
        show_recorded(memory.weigh(name, summary, poles, topic=topic, context=context, agent=agent), as_json)


def constrain(
    summary: Summary,
    topic: TopicOption = None,
    context: ContextOption = "",
    agent: AgentOption = None,
    space: SpaceOption = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Record a constraint."""
    with open_memory(data) as memory:
        name = chosen_space(memory, space)
        show_recorded(memory.constrain(name, summary, topic=topic, context=context, agent=agent), as_json)


def outcome(
    constraint: Annotated[str, typer.Argument(help="Its id, or words of it.")],
    verdict: Annotated[str, typer.Argument(help="held, broke or lifted.")],
    note: Annotated[str, typer.Option(help="What happened.")] = "",
    agent: AgentOption = None,
    space: SpaceOption = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Record that a constraint held, broke or was lifted."""
    with open_memory(data) as memory:
        name = chosen_space(memory, space)
        known = holding_named(memory, name, "constraints", constraint)
        show_recorded(memory.outcome(name, known, cast("Any", verdict), note=note, agent=agent), as_json)


def handover(
    topic: Annotated[str, typer.Argument(help="A few words.", show_default="all")] = "",
    space: SpaceOption = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print what is settled on a topic, what is open, what binds, and why."""
    with open_memory(data) as memory:
        found = memory.handover(chosen_space(memory, space), topic)
    return print_json(found) if as_json else say(found.text or "Nothing is settled, open or binding.")


def narrative(
    topic: Topic, space: SpaceOption = None, data: DataOption = None, as_json: JsonOption = False
) -> None:
    """Print the chain of decisions on a topic, and its trend."""
    with open_memory(data) as memory:
        found = memory.narrative(chosen_space(memory, space), topic)
    return print_json(found) if as_json else say(found.text)


def check(
    step: Annotated[str, typer.Argument(help="What is proposed.")],
    space: SpaceOption = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print what binds a proposed step. Exit with 3 if it goes against any of it."""
    with open_memory(data) as memory:
        found = memory.check(chosen_space(memory, space), step)
    if as_json:
        print_json(found)
    else:
        say("\n".join(f"{each.verdict}: {each.why}" for each in found) or "Nothing binds it.")
    if any(each.verdict == "violated" for each in found):
        raise typer.Exit(VIOLATED_STATUS)


def depth(
    topic: Topic, space: SpaceOption = None, data: DataOption = None, as_json: JsonOption = False
) -> None:
    """Say whether a topic has more structure to offer than its messages."""
    with open_memory(data) as memory:
        found = memory.depth(chosen_space(memory, space), topic)
    counts = ", ".join(f"{kind}: {count}" for kind, count in found.counts.items())
    line = f"There is more ({counts})." if found.more else "There is no more than its messages."
    return print_json(found) if as_json else say(line)
