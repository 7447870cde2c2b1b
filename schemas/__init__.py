"""The contracts: what goes in, what comes out, and the topics that carry it.

An event, a node or a result is public once the `__all__` of its own module names it.
"""

from nucleate.schemas.decoding import InvalidEventError
from nucleate.schemas.events import Event, commands, observations, records
from nucleate.schemas.events.commands import *
from nucleate.schemas.events.observations import *
from nucleate.schemas.events.records import *
from nucleate.schemas.nodes import base, knowledge, structure
from nucleate.schemas.nodes.base import *
from nucleate.schemas.nodes.knowledge import *
from nucleate.schemas.nodes.structure import *
from nucleate.schemas.profile import Profile
from nucleate.schemas.results import answers, dashboard, planning, recall, snapshot
from nucleate.schemas.results.answers import *
from nucleate.schemas.results.dashboard import *
from nucleate.schemas.results.planning import *
from nucleate.schemas.results.recall import *
from nucleate.schemas.results.snapshot import *
from nucleate.schemas.signals import Copy, Deletion, Nudge, Receipt, Reject, Signal
from nucleate.schemas.topics import Topics

__all__ = [
    "Copy",
    "Deletion",
    "Event",
    "InvalidEventError",
    "Nudge",
    "Profile",
    "Receipt",
    "Reject",
    "Signal",
    "Topics",
]
__all__ += [*commands.__all__, *observations.__all__, *records.__all__]
__all__ += [*base.__all__, *knowledge.__all__, *structure.__all__]
__all__ += [*answers.__all__, *dashboard.__all__, *planning.__all__, *recall.__all__, *snapshot.__all__]
