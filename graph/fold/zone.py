"""The space's time zone: known from the owner, and until then guessed."""

from nucleate.graph.fold.calendar import place
from nucleate.graph.intents.redating import redate
from nucleate.graph.nodes.intent import StoredIntent
from nucleate.graph.nodes.time import StoredTime
from nucleate.graph.owner import is_owners
from nucleate.graph.rules import Stage, rule
from nucleate.graph.step import Step
from nucleate.graph.zones import named_zone
from nucleate.schemas import Calendar, Configure
from nucleate.schemas.events import BaseEvent


@rule(Stage.OBSERVE, BaseEvent)
def take_zone(step: Step) -> None:
    """This runs after `configure`, so that dates are read again with the settings that came with the zone."""
    head, event = step.space.head, step.event
    zone = event.timezone
    if zone and isinstance(event, Configure) and not event.guessed:
        _adopt(step, zone, guessed=False)
    elif head.zone_known or not is_owners(event, step.space):
        return
    elif zone and isinstance(event, Calendar):
        # A calendar that the owner only subscribes to names a zone too.
        if not head.guessed_zone:
            head.timezone = head.guessed_zone = zone
    elif zone:
        _adopt(step, zone, guessed=isinstance(event, Configure))
    elif event.in_graph and head.guessed_zone:
        # An offset says where the owner is. UTC does not, since many producers convert all times to it.
        offset = step.at.utcoffset()
        elsewhere = offset and offset != step.at.astimezone(named_zone(head.guessed_zone)).utcoffset()
        head.timezone = None if elsewhere else head.guessed_zone


def _adopt(step: Step, zone: str, *, guessed: bool) -> None:
    """Only a change of zone scans the space. A guess leaves alone what was read at an explicit offset."""
    space, head = step.space, step.space.head
    was_known = head.zone_known
    head.timezone, head.guessed_zone = zone, zone if guessed else None
    for node in sorted(space.every(StoredTime), key=lambda each: each.id):
        floating = node.entry and not (node.entry.zone or node.entry.timezone)
        at_offset = not node.zone and node.revised_at and node.revised_at.utcoffset()
        if floating and not (was_known and node.zone) and not (guessed and at_offset):
            place(node, zone)
            step.save(node)
    for intent in sorted(space.every(StoredIntent), key=lambda each: each.id):
        settled = was_known and intent.zone and not intent.zone_guessed
        read_at_offset = not intent.zone and intent.crystallized_at.utcoffset()
        if (intent.live or intent.status == "expired") and not settled and not (guessed and read_at_offset):
            redate(step, intent, zone)
