"""Raising a routine from a habit: a chore that the owner reports at regular intervals.

`raising` raises the routines that the owner states, and `schedule` works out the occurrences of both.
"""

from datetime import timedelta
from itertools import pairwise

from nucleate.graph.concepts.clustering import cluster_of
from nucleate.graph.core.step import Step
from nucleate.graph.intents import tuning
from nucleate.graph.intents.deadlines import Deadline, set_deadline
from nucleate.graph.intents.lifecycle import raise_intent, transition
from nucleate.graph.intents.matching import links_of
from nucleate.graph.intents.nodes import Habit, StoredIntent
from nucleate.graph.intents.ownership import owns
from nucleate.graph.intents.schedule import save_intent
from nucleate.graph.intents.utterance import Clause, Utterance, utterance_of
from nucleate.language.embedding.word_bags import content_words
from nucleate.language.lexicon import base_of, word_list
from nucleate.language.wording.task_titles import chore_title
from nucleate.schemas import Activity

PASTIMES = word_list("pastimes")
SUBJECTS = frozenset(("i", "i've", "we", "just", "and", "finally", "also", "today"))
PERIODS = (
    (1, 0, "FREQ=DAILY", "every day"),
    (2, 0, "FREQ=DAILY;INTERVAL=2", "every other day"),
    (3, 0, "FREQ=DAILY;INTERVAL=3", "every three days"),
    (7, 1, "FREQ=WEEKLY", "every week"),
    (14, 2, "FREQ=WEEKLY;INTERVAL=2", "every other week"),
    (30, 3, "FREQ=MONTHLY", "every month"),
)
"""The days between reports, the tolerance in days, the recurrence rule, and its wording."""


def notice_habit(step: Step) -> None:
    """Count a reported chore towards its cluster's habit, or complete an occurrence of its routine."""
    if not (report := _report_in(utterance_of(step))) or not (cluster := cluster_of(step)):
        return
    if any(isinstance(each.item, StoredIntent) and each.act == "done" for each in links_of(step)):
        return
    habit_id, today = Habit.prefix + cluster.id, step.local.date()
    habit = step.space.get(Habit, habit_id) or Habit(id=habit_id)
    if (routine := step.space.get(StoredIntent, habit.intent)) and routine.status != "done":
        if routine.matchable and routine.status != "dismissed" and owns(utterance_of(step), routine):
            step.cite(routine)
            routine.last_at = max(routine.last_at, step.at)
            transition(step, routine, "finish", "It was done again.")
    elif not habit.sightings or today > habit.sightings[-1][0]:
        habit.sightings = (*habit.sightings, (today, step.logged.id))[-tuning.DAILY_HABIT_SIGHTINGS :]
        _raise_if_regular(step, habit, report)
        step.save(habit)


def _report_in(message: Utterance) -> Clause | None:
    """The clause in which the owner says that they have done a chore."""
    for clause in message.clauses[:2] if message.role == "user" else []:
        opening = next((token for token in clause.tokens if token not in SUBJECTS), "")
        verb = None if opening.endswith("ing") else base_of(opening)
        logged = isinstance(message.logged.event, Activity) and clause.acts.done >= tuning.REPLY_PROBABILITY
        if (verb or logged) and clause.acts.trouble < tuning.TROUBLE_PROBABILITY and verb not in PASTIMES:
            return clause
    return None


def _raise_if_regular(step: Step, habit: Habit, report: Clause) -> None:
    message = utterance_of(step)
    for days, slack, repeat, spoken in PERIODS:
        needed = tuning.HABIT_SIGHTINGS if slack else tuning.DAILY_HABIT_SIGHTINGS
        seen = habit.sightings[-needed:]
        if len(seen) == needed and all(
            abs((b - a).days - days) <= slack for (a, _), (b, _) in pairwise(seen)
        ):
            intent = raise_intent(
                step,
                [event_id for _, event_id in seen],
                content_words(report.tokens),
                title=chore_title(
                    message.text, report.span, [each.span for each in message.times_in(report)]
                ),
                kind="routine",
                priority="low",
                density=len(seen),
                threshold=needed,
                why=f"You have done this about {spoken} since {seen[0][0]}.",
            )
            set_deadline(step, intent, Deadline(seen[-1][0] + timedelta(days), rule=repeat))
            intent.habit, habit.intent = True, intent.id
            save_intent(step, intent)
            return
