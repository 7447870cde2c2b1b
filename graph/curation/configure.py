"""A space's settings, and its time zone, which is guessed until the owner names it."""

from nucleate.graph.calendar.entries import StoredTime, localize
from nucleate.graph.core.clock import named_zone
from nucleate.graph.core.preferences import Preferences
from nucleate.graph.core.speakers import is_owners
from nucleate.graph.core.step import Step
from nucleate.graph.intents.nodes import StoredIntent
from nucleate.graph.intents.redating import follow_owner, redate
from nucleate.graph.intents.schedule import INTENTS_BY_ALARM, save_intent
from nucleate.schemas import Calendar, Configure
from nucleate.schemas.events import Command

SETTINGS = [
    name for name in Configure.model_fields if name in Preferences.model_fields.keys() - Command.model_fields
]


def configure(step: Step) -> None:
    """Apply the settings that the event gives, and reconsider delayed nudges. `update_zone` sets the zone."""
    space, preferences = step.space, step.space.single(Preferences)
    for name in SETTINGS:
        if (value := getattr(step.event, name)) is not None:
            setattr(preferences, name, value)
    step.save(preferences)
    for intent in space.index(INTENTS_BY_ALARM).nodes():
        if intent.held_until:
            intent.held_until = min(intent.held_until, step.at)
            save_intent(step, intent)


def update_zone(step: Step) -> None:
    """Set or guess the space's zone. It runs after `configure`, so dates are reread with the new settings."""
    meta, event = step.space.meta, step.event
    zone = event.timezone
    if zone and isinstance(event, Configure) and not event.guessed:
        _adopt(step, zone, guessed=False)
    elif meta.zone_known or not is_owners(event, step.space):
        return
    elif zone and isinstance(event, Calendar):
        # A calendar that the owner only subscribes to names a zone too.
        if not meta.guessed_zone:
            meta.timezone = meta.guessed_zone = zone
    elif zone:
        _adopt(step, zone, guessed=isinstance(event, Configure))
    elif event.in_graph and meta.guessed_zone:
        # An offset says where the owner is. UTC does not, since many producers convert all times to it.
        offset = step.at.utcoffset()
        elsewhere = offset and offset != step.at.astimezone(named_zone(meta.guessed_zone)).utcoffset()
        meta.timezone = None if elsewhere else meta.guessed_zone


def _adopt(step: Step, zone: str, *, guessed: bool) -> None:
    """Read the calendar and the intents again in this zone. A guess skips times that had an offset."""
    space, meta = step.space, step.space.meta
    was_known, changed = meta.zone_known, zone != meta.timezone
    meta.timezone, meta.guessed_zone = zone, zone if guessed else None
    for node in sorted(space.every(StoredTime), key=lambda each: each.id):
        floating = node.entry and not (node.entry.zone or node.entry.timezone)
        at_offset = not node.zone and node.revised_at and node.revised_at.utcoffset()
        if floating and not (was_known and node.zone) and not (guessed and at_offset):
            localize(node, zone)
            step.save(node)
    for intent in sorted(space.every(StoredIntent), key=lambda each: each.id):
        confirmed = was_known and intent.zone and not intent.zone_guessed
        read_at_offset = not intent.zone and intent.crystallized_at.utcoffset()
        if (intent.live or intent.status == "expired") and not confirmed and not (guessed and read_at_offset):
            redate(step, intent, zone)
        elif confirmed and changed:
            follow_owner(step, intent, zone)
