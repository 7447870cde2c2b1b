"""Intents, the calendar, and the settings that shape them."""

from datetime import date
from os import PathLike
from typing import Literal, get_args

from nucleate.operations.base import OperationsBase, statuses_named
from nucleate.operations.operation import Operation
from nucleate.profiles import load_profile
from nucleate.schemas import AgendaItem, Configuration, Intent, Profile, RankedIntent, Receipt
from nucleate.schemas.events import Eagerness, Verdict
from nucleate.schemas.nodes.base import LIVE_INTENTS, IntentStatus, Priority


class IntentOperations(OperationsBase):
    @Operation("read")
    def intents(self, space: str, *, status: IntentStatus | Literal["live", "all"] = "live") -> list[Intent]:
        """Intents, soonest due first. The live ones are open, in progress or snoozed."""
        with self._reading(space) as backend:
            return backend.reader.intents(space, statuses_named(status, get_args(IntentStatus), LIVE_INTENTS))

    @Operation("read")
    def actions(self, space: str) -> list[RankedIntent]:
        """The intents that are open or in progress, ranked by urgency and importance."""
        with self._reading(space) as backend:
            return backend.reader.actions(space)

    @Operation("write")
    def feedback(
        self,
        space: str,
        intent: str,
        verdict: Verdict,
        *,
        until: date | None = None,
        title: str | None = None,
        due: date | None = None,
        priority: Priority | None = None,
    ) -> Receipt:
        """Accept, dismiss, snooze (`until`), modify (`title`, `due`, `priority`) or finish an intent."""
        changes = {"until": until, "title": title, "due": due, "priority": priority}
        return self._command("feedback", space, intent=intent, verdict=verdict, **changes)

    @Operation("write")
    def start(self, space: str, intent: str, *, agent: str | None = None) -> Receipt:
        """Claim an intent for an agent. It is rejected if another has."""
        return self._command("action", space, intent=intent, status="started", agent=agent)

    @Operation("write")
    def report(
        self, space: str, intent: str, *, succeeded: bool, result: str | None = None, agent: str | None = None
    ) -> Receipt:
        """Say how work on an intent went: success closes it, and failure reopens it."""
        status = "succeeded" if succeeded else "failed"
        return self._command("action", space, intent=intent, status=status, result=result, agent=agent)

    @Operation("read")
    def agenda(self, space: str, start: date, end: date) -> list[AgendaItem]:
        """The calendar's occurrences that overlap [start, end). A date is in the space's zone."""
        with self._reading(space) as backend:
            return backend.reader.agenda(space, backend.moment(space, start), backend.moment(space, end))

    @Operation("write", writes_if=lambda given: any(value is not None for value in given.values()))
    def configure(
        self,
        space: str,
        *,
        timezone: str | None = None,
        day_first: bool | None = None,
        owner: str | None = None,
        assistant: str | None = None,
        eagerness: Eagerness | None = None,
        quiet_hours: str | None = None,
        daily_budget: int | None = None,
        nudges: bool | None = None,
        keep_days: int | None = None,
        profile: str | PathLike[str] | Profile | None = None,
    ) -> Configuration:
        """Change those of a space's settings that are given, from its next event on, and return them all.

        A `profile` is a name such as "team", or the `Path` of a TOML file.
        """
        identity = {"timezone": timezone, "day_first": day_first, "owner": owner, "assistant": assistant}
        behaviour = {
            "eagerness": eagerness,
            "quiet_hours": quiet_hours,
            "daily_budget": daily_budget,
            "nudges": nudges,
            "keep_days": keep_days,
            "profile": profile if profile is None or isinstance(profile, Profile) else load_profile(profile),
        }
        with self._reading(space, expire=False) as backend:
            if changes := {
                name: value for name, value in (identity | behaviour).items() if value is not None
            }:
                self._command("configure", space, **changes)
            return backend.reader.configuration(space)
