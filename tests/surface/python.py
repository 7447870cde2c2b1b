"""What the three public modules export, and how each is called."""

import dataclasses
import inspect
from tempfile import TemporaryDirectory
from typing import get_type_hints

import nucleate
from nucleate import AsyncClient, Client, Enricher, Memory, NucleateError, ServerError, language, schemas
from tests.surface.annotations import spelled

UNVISITED = "http://localhost"
PROTOCOLS = ("__enter__", "__aenter__")


def promises():
    for module in (nucleate, schemas, language):
        yield from (
            f"from {module.__name__} import {name}" for name in module.__all__ if getattr(module, name)
        )
    with TemporaryDirectory() as folder, Memory(folder) as memory:
        shared = set(members(memory))
        yield from (f"Memory{line}" for line in shared)
        yield from (f"Enricher{line}" for line in members(Enricher(memory)))
    for client in clients():
        yield from (type(client).__name__ + line for line in set(members(client)) - shared)
    for kind in (Memory, Enricher, Client, AsyncClient, schemas.Topics):
        yield from _calls(kind.__name__, kind, kind.__init__)
        yield from (f"{kind.__name__}.{name}" for name in PROTOCOLS if hasattr(kind, name))
    yield from _calls("Snapshot.to_prompt", schemas.Snapshot(space="ada").to_prompt)
    yield from _calls("find_times", language.find_times)
    hints = get_type_hints(language.TimeMention)
    yield from (
        f"TimeMention.{each.name}: {spelled(hints[each.name])}"
        for each in dataclasses.fields(language.TimeMention)
    )
    for error in (ServerError(""), schemas.InvalidEventError("invalid", ""), language.EncoderError()):
        name = type(error).__name__
        yield from (
            f"{name} is a {base.__name__}" for base in (NucleateError, ValueError) if isinstance(error, base)
        )
        yield from (f"{name}.{each}" for each in vars(error))


def clients():
    return Client(UNVISITED), AsyncClient(UNVISITED)


def members(instance):
    """Every name without an underscore, so that one which leaks is noticed too."""
    for name in dir(instance):
        if not name.startswith("_"):
            member = getattr(instance, name)
            yield from _calls(f".{name}", member) if callable(member) else [f".{name}"]


def _calls(name, function, annotated=None):
    """One line for all that is required or goes by position, and one for each option."""
    hints, fixed = get_type_hints(annotated or function), []
    for each in inspect.signature(function).parameters.values():
        default = "" if each.default is each.empty else f" = {each.default!r}"
        parameter = f"{each.name}: {spelled(hints[each.name])}{default}"
        if each.kind is not each.KEYWORD_ONLY:
            fixed.append(parameter)
        elif default:
            yield f"{name} takes {parameter}"
        else:
            fixed += [parameter] if "*" in fixed else ["*", parameter]
    result = "" if annotated else f" -> {spelled(hints['return'])}"
    yield f"{name}({', '.join(fixed)}){result}"
