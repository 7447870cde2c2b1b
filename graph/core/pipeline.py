"""The fold: the ordered list of rules, and the lists of everything else that a feature plugs in.

A feature defines these in its own folder, and adds a line here for each:

- a rule, which changes the space for an event, in `RULES`;
- a check, which can refuse a command, in `CHECKS`;
- an alarm, which says when the space needs a tick, in `ALARMS`;
- a reader of an event's text in `READERS`;
- a type of stored node in `NODE_TYPES`.

A file with a rule never imports another file with a rule, so this list alone decides the order. What two
such files share goes in a file with no rule. This is the only file of `core/` that imports the features.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from typing import Any

from nucleate.graph.calendar import updates
from nucleate.graph.calendar.entries import StoredTime
from nucleate.graph.concepts import fading, formation, review
from nucleate.graph.concepts.cluster import Cluster
from nucleate.graph.concepts.fading import Recalls
from nucleate.graph.core import topic
from nucleate.graph.core.derived import StoredProposal
from nucleate.graph.core.history import StoredRewrite
from nucleate.graph.core.log import Forgot, LoggedEvent, Tombstone
from nucleate.graph.core.masking import SecretAnswer
from nucleate.graph.core.node import StoredNode
from nucleate.graph.core.preferences import Preferences
from nucleate.graph.core.readings import RolePlay
from nucleate.graph.core.sittings import Sittings
from nucleate.graph.core.space import Space
from nucleate.graph.core.speakers import Speakers
from nucleate.graph.core.step import Announcement, Changes, Step
from nucleate.graph.core.topic import TOPICAL, Reader
from nucleate.graph.curation import (
    annotations,
    configure,
    corrections,
    edits,
    forgetting,
    retention,
    role_play,
    secret_answers,
)
from nucleate.graph.decisions import recording
from nucleate.graph.decisions.positions import StoredConstraint, StoredDecision, StoredTradeoff
from nucleate.graph.entities import mentions
from nucleate.graph.entities.entity import StoredEntity
from nucleate.graph.episodes import threads
from nucleate.graph.episodes.nodes import LooseSittings, StoredEpisode, StoredSaga, StoredThread
from nucleate.graph.facts import noticing, states
from nucleate.graph.facts.nodes import StoredCorrection, StoredFact, StoredPattern, StoredPin, StoredState
from nucleate.graph.intents import (
    causes,
    concerns,
    expiry,
    feedback,
    follow_up,
    from_calendar,
    nudges,
    raising,
    recorded,
    routines,
)
from nucleate.graph.intents.nodes import Concern, Habit, Nudges, StoredIntent
from nucleate.language.embedding.encoder import Encoder
from nucleate.schemas import (
    Action,
    Activity,
    Alias,
    Annotation,
    Calendar,
    Chat,
    Configure,
    Constrain,
    Correct,
    Decide,
    Erase,
    Feedback,
    Merge,
    Outcome,
    Pin,
    Rebuild,
    Recalled,
    Rename,
    Separate,
    SetState,
    Tick,
    Unlink,
    Unpin,
    Weigh,
)
from nucleate.schemas.events import BaseEvent

Rule = Callable[[Step[Any]], None]
Check = Callable[[Space, LoggedEvent[Any]], str | None]

EVERY_EVENT = (BaseEvent,)
MESSAGES = (Chat, Activity)

RULES: tuple[tuple[Rule, tuple[type[BaseEvent], ...]], ...] = (
    # Hide a secret that only an earlier turn gives away, before any other rule reads it.
    (secret_answers.mask_answer, (Chat,)),
    # Note whether the speaker is playing a role, before any rule asks which words are their own.
    (role_play.track_role_play, (Chat,)),
    # Apply settings, and note the speaker and the time.
    (configure.configure, (Configure,)),
    (mentions.create_speaker_entity, (Chat,)),
    (threads.close_silent_sittings, (Chat, Activity, Tick)),
    (expiry.end_history, EVERY_EVENT),
    (retention.track_oldest, (Chat, Activity, Configure)),
    (mentions.learn_nickname, (Chat,)),
    (mentions.learn_speaker, (Chat,)),
    (configure.update_zone, EVERY_EVENT),
    # Find what the event is about.
    (follow_up.mark_echo, (Chat,)),
    (formation.assign_cluster, TOPICAL),
    (formation.accumulate, TOPICAL),
    (mentions.resolve_entities, TOPICAL),
    (mentions.mention_entities, TOPICAL),
    # Turn a dense cluster into a concept.
    (formation.crystallize, TOPICAL),
    (fading.revive_mentioned, TOPICAL),
    # Change what the space already holds.
    (feedback.apply_action, (Action,)),
    (updates.store_entry, (Calendar,)),
    (corrections.correct, (Correct,)),
    (edits.alias, (Alias,)),
    (edits.merge_or_separate, (Merge, Separate)),
    (edits.rename, (Rename,)),
    (fading.revive_recalled, (Recalled,)),
    (feedback.apply_nudge_reply, (Chat,)),
    (feedback.apply_feedback, (Feedback,)),
    (follow_up.follow_up, MESSAGES),
    (recorded.apply_changes, (Chat, Activity, Correct)),
    (forgetting.keep_cancelled, (Tombstone,)),
    (forgetting.keep_dismissed, (Forgot,)),
    (recording.apply_outcome, (Outcome,)),
    (recording.record_position, (Decide, Weigh, Constrain)),
    (edits.unlink, (Unlink,)),
    # Find what is new: intents, facts, states and decisions.
    (from_calendar.move_deadlines, (Calendar,)),
    (annotations.annotate, (Annotation,)),
    (concerns.track_concerns, MESSAGES),
    (noticing.notice_facts, MESSAGES),
    (nudges.resend_nudges, (Forgot,)),
    (routines.notice_habit, MESSAGES),
    (noticing.notice_pattern, (Chat,)),
    (states.pin, (Pin,)),
    (states.unpin, (Unpin,)),
    (recording.notice_stances, (Chat, Correct)),
    (forgetting.announce_erasure, (Erase,)),
    (forgetting.announce_refold, (Rebuild, Forgot)),
    (raising.notice_tasks, (Chat, Activity, Correct)),
    (recorded.raise_recorded, (Chat, Activity, Correct)),
    (states.notice_states, (Chat, Correct)),
    (states.set_state, (SetState,)),
    (from_calendar.follow_todo, (Calendar,)),
    # Link it to what is near.
    (causes.link_cause, MESSAGES),
    (updates.notice_clash, (Calendar,)),
    (formation.relate, (Chat, Calendar, Activity)),
    # Group it into sittings and episodes.
    (threads.add_to_thread, MESSAGES),
    # Tidy up. Each of these does a bounded amount of work.
    (threads.link_orphan_to_thread, MESSAGES),
    (expiry.mark_history, EVERY_EVENT),
    (review.review_when_idle, (Tick,)),
    (review.review_when_grown, TOPICAL),
    # Fade and expire what has run out of time.
    (fading.fade, EVERY_EVENT),
    (expiry.expire_intents, EVERY_EVENT),
    (states.expire_states, EVERY_EVENT),
    # Send the nudges that are due, and end the retention exemptions of closed intents.
    (nudges.send_nudges, EVERY_EVENT),
    (recorded.restore_states, EVERY_EVENT),
    (retention.end_exemptions, EVERY_EVENT),
)
"""Each rule, with the types of event that it runs on. If you change the order, raise `RULES_VERSION`."""

CHECKS: dict[type[BaseEvent], Check] = {
    Action: feedback.check_action,
    Annotation: annotations.check_annotation,
    Separate: edits.check_merge_or_separate,
    Merge: edits.check_merge_or_separate,
    Rename: edits.check_rename,
    Alias: edits.check_alias,
    Feedback: feedback.check_feedback,
    Pin: states.check_pin,
    Unpin: states.check_unpin,
    Outcome: recording.check_outcome,
    SetState: states.check_set_state,
    Unlink: edits.check_unlink,
}
"""A check runs before its command joins the log, and returns the reason to refuse it, or None.

It may set the command's `anchors`, and changes nothing else. Checks do not run during a refold, so a rule
must not rely on its check.
"""

ALARMS: tuple[Callable[[Space], float | None], ...] = (
    expiry.next_timeout,
    nudges.next_nudge,
    retention.next_retention_sweep,
    review.next_idle_review,
    states.next_state_expiry,
)
"""An alarm returns the next time at which the space needs a tick, in seconds since 1970, or None."""

READERS: tuple[Reader[Any], ...] = (
    topic.text_of,
    topic.words_of,
    topic.own_text_of,
    mentions.read_names,
    noticing.read_claims,
    states.read_states,
    recording.read_stances,
)
"""`read_ahead` runs these over a batch. A reader that is not listed still works, one event at a time."""

MIN_READ_AHEAD, MAX_READ_AHEAD = 4, 256

NODE_TYPES: dict[str, type[StoredNode]] = {
    kind.model_fields["type"].default: kind
    for kind in (
        Cluster,
        Concern,
        Habit,
        LooseSittings,
        Nudges,
        Preferences,
        Recalls,
        RolePlay,
        SecretAnswer,
        Sittings,
        Speakers,
        StoredConstraint,
        StoredCorrection,
        StoredDecision,
        StoredEntity,
        StoredEpisode,
        StoredFact,
        StoredIntent,
        StoredPattern,
        StoredPin,
        StoredProposal,
        StoredRewrite,
        StoredSaga,
        StoredState,
        StoredThread,
        StoredTime,
        StoredTradeoff,
    )
}
"""The class of each stored node, by its `type`. The stores need nothing else to save and load a node."""


def fold(space: Space, logged: LoggedEvent, encoder: Encoder) -> tuple[Changes, list[Announcement]]:
    """Apply the next event of the space's log. If this raises, the space must be loaded afresh."""
    step = Step(space, logged, encoder)
    for apply in rules_for(type(logged.event)):
        apply(step)
    moments = [moment for alarm in ALARMS if (moment := alarm(space)) is not None]
    space.meta.wake_at = datetime.fromtimestamp(min(moments), UTC) if moments else None
    if logged.event.moves_clock:
        space.meta.clock = step.now
    space.advance_past(logged)
    announcements = step.announcements()
    # Some cached values refer to the step, and that cycle would keep an evicted space in memory.
    step.cache.clear()
    return step.changes, announcements


@cache
def rules_for(event: type[BaseEvent]) -> list[Rule]:
    return [apply for apply, events in RULES if issubclass(event, events)]


def read_ahead(
    batch: Sequence[LoggedEvent], is_new: Callable[[LoggedEvent], bool] = lambda _: True
) -> Iterator[LoggedEvent]:
    """Yield the same events, with the results of `READERS` attached. This only makes the fold faster.

    Each reader takes many events before the next one starts. That keeps its code and data in the CPU's
    caches, and is about twice as fast.
    """
    for start in range(0, len(batch), MAX_READ_AHEAD):
        part = batch[start : start + MAX_READ_AHEAD]
        unread = [logged for logged in part if logged.event.in_graph and is_new(logged)]
        for reader in READERS if len(unread) >= MIN_READ_AHEAD else ():
            # A text that a reader fails on fails again in its own fold, which rejects that event alone.
            with suppress(Exception):
                for logged, result in zip(unread, reader.read_many(unread), strict=True):
                    logged.precomputed[reader] = result
        yield from part
