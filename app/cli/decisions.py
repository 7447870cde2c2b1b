"""The commands about decisions, tradeoffs and constraints."""

from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from nucleate.cli.lookup import holding_named
from nucleate.cli.options import Commands
from nucleate.cli.output import Output, recorded_output

if TYPE_CHECKING:
    from nucleate.memory import Memory

VIOLATED_STATUS = 3

Summary = Annotated[str, typer.Argument(help="One sentence.")]
Topic = Annotated[str, typer.Argument(help="A few words.")]
TopicOption = Annotated[str | None, typer.Option(help="By default, read from the summary.")]
ContextOption = Annotated[str, typer.Option(help="Why, or where it comes from.")]
AgentOption = Annotated[str | None, typer.Option(help="Who records it.")]

commands = Commands()


@commands.in_space
def decide(
    memory: "Memory",
    space: str,
    summary: Summary,
    topic: TopicOption = None,
    context: ContextOption = "",
    confidence: Annotated[str, typer.Option(help="tentative, held or committed.")] = "held",
    hint: Annotated[str | None, typer.Option(help="reinforcement, shift or reversal.")] = None,
    agent: AgentOption = None,
) -> Output:
    """Record a decision."""
    fields: dict[str, Any] = {"topic": topic, "context": context, "confidence": confidence, "hint": hint}
    return recorded_output(memory.decide(space, summary, agent=agent, **fields))


@commands.in_space
def weigh(
    memory: "Memory",
    space: str,
    summary: Summary,
    poles: Annotated[list[str], typer.Argument(help="Two or more options.")],
    topic: TopicOption = None,
    context: ContextOption = "",
    agent: AgentOption = None,
) -> Output:
    """Record an open tradeoff, or that one has come up again."""
    return recorded_output(memory.weigh(space, summary, poles, topic=topic, context=context, agent=agent))


@commands.in_space
def constrain(
    memory: "Memory",
    space: str,
    summary: Summary,
    topic: TopicOption = None,
    context: ContextOption = "",
    agent: AgentOption = None,
) -> Output:
    """Record a constraint."""
    return recorded_output(memory.constrain(space, summary, topic=topic, context=context, agent=agent))


@commands.in_space
def outcome(
    memory: "Memory",
    space: str,
    constraint: Annotated[str, typer.Argument(help="Its id, or words of it.")],
    verdict: Annotated[str, typer.Argument(help="held, broke or lifted.")],
    note: Annotated[str, typer.Option(help="What happened.")] = "",
    agent: AgentOption = None,
) -> Output:
    """Record that a constraint held, broke or was lifted."""
    constraint_id = holding_named(memory, space, "constraints", constraint)
    return recorded_output(memory.outcome(space, constraint_id, cast("Any", verdict), note=note, agent=agent))


@commands.in_space
def handover(
    memory: "Memory",
    space: str,
    topic: Annotated[str, typer.Argument(help="A few words.", show_default="all")] = "",
) -> Output:
    """Print what is settled on a topic, what is open, what binds, and why."""
    found = memory.handover(space, topic)
    return Output(found, found.text or "Nothing is settled, open or binding.")


@commands.in_space
def narrative(memory: "Memory", space: str, topic: Topic) -> Output:
    """Print the chain of decisions on a topic, and its trend."""
    found = memory.narrative(space, topic)
    return Output(found, found.text)


@commands.in_space
def check(
    memory: "Memory", space: str, step: Annotated[str, typer.Argument(help="What is proposed.")]
) -> Output:
    """Print what binds a proposed step. Exit with 3 if it goes against any of it."""
    found = memory.check(space, step)
    text = "\n".join(f"{each.verdict}: {each.why}" for each in found) or "Nothing binds it."
    violated = any(each.verdict == "violated" for each in found)
    return Output(found, text, error=typer.Exit(VIOLATED_STATUS) if violated else None)


@commands.in_space
def depth(memory: "Memory", space: str, topic: Topic) -> Output:
    """Say whether a topic has more structure to offer than its messages."""
    found = memory.depth(space, topic)
    counts = ", ".join(f"{kind}: {count}" for kind, count in found.counts.items())
    return Output(
        found, f"There is more ({counts})." if found.more else "There is no more than its messages."
    )
