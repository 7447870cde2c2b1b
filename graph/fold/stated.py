"""Stated intents: what the owner commits to, or is asked for."""

from datetime import timedelta

from nucleate.graph import tuning
from nucleate.graph.fold.accumulate import cluster_of
from nucleate.graph.nodes.intent import StoredIntent
from nucleate.graph.nodes.time import StoredTime
from nucleate.graph.open_intents import OpenIntents
from nucleate.graph.rules import Stage, rule
from nucleate.graph.step import Step
from nucleate.language import TimeMention, find_times
from nucleate.language.cues import Obligation, find_finished, find_obligations
from nucleate.language.words import split_words
from nucleate.schemas import Chat, EdgeType
from nucleate.schemas.moments import as_stored


@rule(Stage.NOTICE, Chat)
def notice_obligations(step: Step) -> None:
    """Raise an intent for each obligation, unless it repeats an open one."""
    assert isinstance(step.event, Chat)
    if step.event.role == "assistant":
        return
    open_intents = step.space.index(OpenIntents)
    for clause in find_finished(step.event.text):
        if intent := open_intents.about(split_words(clause), step.encoder, tuning.FINISHED_TASK_COSINE):
            intent.status, intent.closed_by = "done", step.logged.id
            step.save(intent)
            step.announce("intent.done", intent, "A later message says that it is done.")
    for obligation in find_obligations(step.event.text, by_owner=step.event.role == "user"):
        _notice(step, obligation)


def _notice(step: Step, obligation: Obligation) -> None:
    times = find_times(obligation.clause, step.local)
    task = obligation.task.replace(times[0].text, "") if times else obligation.task
    words = [term.word for term in step.encoder.terms(split_words(task))][: tuning.KEYWORDS]
    if not words:
        return
    intent = step.space.index(OpenIntents).about(words, step.encoder, tuning.SAME_TASK_COSINE)
    if intent is None:
        title = " ".join(task.split()[: tuning.KEYWORDS]).removesuffix(" by").removesuffix(" on")
        intent = StoredIntent(
            id=step.new_id(StoredIntent),
            title=title[:1].upper() + title[1:],
            kind="stated",
            density=tuning.STATED_WEIGHT,
            threshold=tuning.INTENT_THRESHOLD,
            crystallized_at=step.at,
            last_at=step.at,
            why="It was stated as a task.",
            evidence=[],
            words=words,
        )
        step.announce(
            "intent.crystallized", intent, intent.why, density=intent.density, threshold=intent.threshold
        )
        if cluster := cluster_of(step):
            step.link(cluster.id, EdgeType.TRIGGERS, intent.id)
    step.cite(intent.id, intent.evidence)
    if times:
        _set_deadline(step, intent, times[0])
    step.save(intent)


def _set_deadline(step: Step, intent: StoredIntent, when: TimeMention) -> None:
    timed = when.grain == "time"
    intent.due = as_stored(when.start if timed else when.end - timedelta(minutes=1))
    intent.deadline = intent.deadline or step.new_id(StoredTime)
    step.save(
        StoredTime(
            id=intent.deadline,
            kind="deadline",
            title=when.text,
            start=intent.due,
            end=intent.due,
            all_day=not timed,
        )
    )
    step.link(intent.deadline, EdgeType.DEADLINE_FOR, intent.id)
