"""Type annotations, spelled alike by every version of Python."""

from types import NoneType, UnionType
from typing import Annotated, Literal, Union, get_args, get_origin

from nucleate.schemas import Event
from nucleate.schemas.nodes.union import KnownNode

EVENTS = set(get_args(get_args(Event)[0]))
NODES = set(get_args(get_args(KnownNode)[0]))


def spelled(hint):
    return " | ".join(sorted(set(_choices(hint)), key=lambda each: (each == "None", each)))


def _choices(hint):
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return _choices(arguments[0])
    if origin in (Union, UnionType):
        return [choice for each in arguments for choice in _choices(each)]
    if origin is Literal:
        # The values are promised where the JSON is, so that a new one changes no signature.
        return [type(each).__name__ for each in arguments]
    if isinstance(hint, list):
        return [f"[{', '.join(map(spelled, hint))}]"]
    if origin:
        return [f"{origin.__name__}[{', '.join(map(spelled, arguments))}]"]
    if hint in (None, NoneType):
        return ["None"]
    return ["Event" if hint in EVENTS else hint.__name__]
