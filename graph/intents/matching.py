"""Matching a message with the open items that it is about, or with the nudge that it answers.

`open_items` finds a few candidates for each clause. A small network then classifies each pair of a clause and
a candidate as unrelated, or as one of `LINK_ACTS`.
"""

import math
from datetime import datetime
from functools import cache
from typing import Literal, NamedTuple, get_args

import numpy as np

from nucleate.graph.core.clock import DAY
from nucleate.graph.core.sittings import SITTING_SILENCE
from nucleate.graph.core.step import Step, cached_per_step
from nucleate.graph.intents import tuning
from nucleate.graph.intents.nodes import ANY_OWNER, Concern, Nudges, OpenItem, StoredIntent
from nucleate.graph.intents.open_items import (
    CONCERNS,
    Candidates,
    OpenItems,
    Similarity,
    candidates_of,
    item_words,
    similarity,
    turns_ago,
)
from nucleate.graph.intents.ownership import Authority, authority_of, is_trouble, name_of, owns
from nucleate.graph.intents.schedule import snooze_end
from nucleate.graph.intents.utterance import FAULT, Acts, Clause, Utterance, turns_before, utterance_of
from nucleate.language.embedding.word_bags import BagEmbedding, content_words
from nucleate.language.lexicon import PHRASES, word_list
from nucleate.language.network import Dense, load_weights, quantize, softmax
from nucleate.language.wording.task_titles import NEGATION
from nucleate.schemas import Chat
from nucleate.schemas.events import Verdict

LinkAct = Literal["about", "progress", "postpone", "done", "cancel"]
LINK_ACTS: tuple[LinkAct, ...] = get_args(LinkAct)
"""The network's outputs after the first, which is "unrelated". A later one outweighs an earlier one."""

PRONOUNS = frozenset(
    ("it", "it's", "its", "them", "they", "they're", "theyre", "that", "those", "one", "ones")
)
REPEAT_WORDS = frozenset(("again", "still", "another", "keeps", "back", "same"))
DATE_WORDS = word_list("date_words")

LONGEST_REPLY = 60
REPLY_VERDICTS: tuple[Verdict, ...] = ("done", "dismiss", "snooze", "accept")


class Link(NamedTuple):
    """A clause that is about an open item, and what the clause does to it."""

    clause: Clause
    item: OpenItem
    act: LinkAct
    probability: float
    """The probability that the clause is about the item at all."""

    postponing: float = 0.0
    """The probability that it moves the deadline, given that it is about the item."""

    may_change: bool = True
    """False when the speaker may mention the item but not change it."""


class Pair(NamedTuple):
    clause: Clause
    item: OpenItem
    similarity: Similarity
    features: list[float]


class NudgeReply(NamedTuple):
    intent: StoredIntent
    verdict: Verdict
    until: datetime | None = None


@cached_per_step
def links_of(step: Step) -> list[Link]:
    """Link each clause to its likeliest item, and to further items only if that is very likely."""
    if not step.logged.reading or nudge_reply_of(step):
        return []
    if not (pairs := [pair for each in candidates_of(step) for pair in _pairs_for(step, each)]):
        return []
    found: list[Link] = []
    allowed = (_limit_to_authority(step, each) for each in classify_pairs(step, pairs) if each)
    for link in sorted(filter(None, allowed), key=lambda each: -each.probability):
        further = any(each.clause is link.clause for each in found)
        if link.probability >= (tuning.EXTRA_LINK_PROBABILITY if further else _least_probability(step, link)):
            found.append(link)
    return found


def strongest_links(links: list[Link]) -> dict[str, Link]:
    """By item id, the link that changes the item most."""
    ordered = sorted(links, key=lambda each: (LINK_ACTS.index(each.act), each.may_change, each.probability))
    return {each.item.id: each for each in ordered}


def record_mention(step: Step, item: OpenItem, clause: Clause) -> None:
    """Update the item's context words, its last speaker and the time of its last mention."""
    message = utterance_of(step)
    if not item.evidence:
        # A concern belongs to whoever first mentions it and, if that is someone else, to the owner too.
        item.owners = (name_of(message.speaker), *(() if message.role == "user" else (ANY_OWNER,)))
    item.learn(word for word in content_words(clause.tokens) if word in message.words)
    item.last_at, item.last_speaker = max(item.last_at, step.at), message.speaker
    item.awaits_answer = message.role == "other" and (
        "?" in clause.tokens[-1] or clause.acts.new > clause.acts.none
    )


def _limit_to_authority(step: Step, link: Link) -> Link | None:
    authority = authority_of(step, link.clause, link.item, cancels=link.act == "cancel")
    if authority is Authority.CHANGE:
        return link
    # Anyone may mention a trouble, because several people often share one.
    if authority is Authority.NONE and not (is_trouble(link.item) and link.act == "about"):
        return None
    return link._replace(act="about", may_change=False)


def _least_probability(step: Step, link: Link) -> float:
    """A concern needs several sittings, so a doubtful link to one does little harm while there are few."""
    if not isinstance(link.item, Concern) or link.clause.acts.trouble < tuning.TROUBLE_PROBABILITY:
        return tuning.LINK_PROBABILITY
    crowding = len(step.space.index(CONCERNS).nodes()) / tuning.FEW_CONCERNS
    return min(tuning.EXTRA_LINK_PROBABILITY, tuning.CONCERN_LINK_PROBABILITY * max(1, crowding))


@cache
def link_network() -> Dense:
    return Dense(load_weights("links"))


def classify_pairs(step: Step, pairs: list[Pair]) -> list[Link | None]:
    inputs = quantize(np.array([pair.features for pair in pairs], np.float64))
    probabilities = softmax(link_network().scores(inputs)).tolist()
    return [_link_from(step, pair, each) for pair, each in zip(pairs, probabilities, strict=True)]


def _link_from(step: Step, pair: Pair, probabilities: list[float]) -> Link | None:
    clause, item, (unrelated, *of_acts) = pair.clause, pair.item, probabilities
    if clause.acts is FAULT:
        # A program reports the same fault in the same words, so the network is not needed.
        same = pair.similarity.overlap >= tuning.SAME_FAULT_SHARE
        return Link(clause, item, "about", 1.0) if same else None
    if _withdraws_request(step, pair):
        return Link(clause, item, "cancel", clause.acts.cancel)
    reminder = clause.reminder
    if reminder or clause.acts.new >= tuning.TASK_PROBABILITY:
        wanted = isinstance(item, StoredIntent) and not (reminder and item.status == "dismissed")
        if not wanted or _is_another_task(step, pair):
            return None
        if pair.similarity.same_words or reminder:
            return Link(clause, item, "about", 1.0 if pair.similarity.same_words else 1 - unrelated)
    if 1 - unrelated < tuning.CONCERN_LINK_PROBABILITY:
        return None
    probability, act = max(zip(of_acts, LINK_ACTS, strict=True))
    if act in ("done", "cancel") and probability < tuning.CLOSING_PROBABILITY:
        act = "about"
    return Link(clause, item, act, 1 - unrelated, of_acts[LINK_ACTS.index("postpone")] / (1 - unrelated or 1))


def _withdraws_request(step: Step, pair: Pair) -> bool:
    """Whether someone calls off what they asked for in the last turn, without naming it."""
    clause, item = pair.clause, pair.item
    if clause.acts.cancel < tuning.REPLY_PROBABILITY or PRONOUNS.isdisjoint(clause.tokens):
        return False
    asked = isinstance(item, StoredIntent) and item.asked_by == utterance_of(step).speaker is not None
    return asked and turns_ago(step).get(item.id) == 0


def _is_another_task(step: Step, pair: Pair) -> bool:
    """Whether a clause that states a task cannot be repeating the item.

    To lose a reminder is worse than to have it twice, so one that adds a word or an unread time is new.
    """
    clause, item = pair.clause, pair.item
    if isinstance(item, StoredIntent) and item.title.startswith(NEGATION) != ("not" in clause.spans):
        return True
    if not clause.reminder:
        return pair.similarity.other_object
    unread = "time" in clause.spans and not utterance_of(step).times_in(clause)
    return clause.alarm or unread or pair.similarity.adds_words


def _pairs_for(step: Step, candidates: Candidates) -> list[Pair]:
    (clause, embedding, items), message, turns = candidates, utterance_of(step), turns_ago(step)
    of_clause, by_root = _clause_features(message, clause, embedding), step.space.index(OpenItems).by_root
    restates = clause.acts.new >= tuning.TASK_PROBABILITY
    similarities = [
        similarity(message, embedding, item_words(each), by_root, restates=restates) for each in items
    ]
    best, second = [*sorted([each.overall for each in similarities], reverse=True), 0.0][:2]
    pairs = []
    for item, similar in zip(items, similarities, strict=True):
        lead = similar.overall - (second if similar.overall == best else best)
        of_item = _item_features(step, message, item, turns.get(item.id))
        pairs.append(Pair(clause, item, similar, [*of_clause, *similar.features, lead, *of_item]))
    return pairs


def _clause_features(message: Utterance, clause: Clause, embedding: BagEmbedding) -> list[float]:
    nearby = message.clauses[max(0, clause.number - 2) : clause.number + 3]
    others = [each.acts for each in nearby if each is not clause]
    _, *of_others = map(max, zip(Acts(), *others, strict=True))
    return [
        *map(math.sqrt, clause.acts),
        *of_others,
        message.role == "other",
        message.role == "assistant",
        not PRONOUNS.isdisjoint(clause.tokens),
        not REPEAT_WORDS.isdisjoint(clause.tokens),
        "?" in clause.tokens[-1],
        clause.number == 0,
        not DATE_WORDS.isdisjoint(clause.tokens),
        any(not DATE_WORDS.isdisjoint(each.tokens) for each in message.clauses[: tuning.SEARCHED_CLAUSES]),
        min(math.fsum(embedding.weights.values()), 5) / 3,
        min(len(message.words), 20) / 10,
    ]


def _item_features(step: Step, message: Utterance, item: OpenItem, turn: int | None) -> list[float]:
    intent = item if isinstance(item, StoredIntent) else None
    silence = abs(step.timestamp - item.last_at.timestamp())
    asker = intent and intent.asked_by
    due = intent.due if intent and not intent.rule else None
    days_left = (due.timestamp() - step.timestamp) / DAY if due else math.inf
    return [
        turn == 0,
        turn == 1,
        turn is not None,
        silence <= SITTING_SILENCE,
        math.log1p(silence / DAY) / 2,
        intent is None,
        intent is None or intent.kind == "emergent",
        min(len(item.evidence), 4) / 2,
        item.awaits_answer,
        item.awaits_answer and turn is not None and message.role == "user",
        item.last_speaker == message.speaker,
        bool(asker),
        bool(asker) and asker == message.speaker,
        bool(asker and asker.partition(" ")[0].lower() in message.text.lower()),
        bool(intent and intent.begun),
        due is not None,
        -1 <= days_left <= 2,
        days_left < -3,
    ]


@cached_per_step
def nudge_reply_of(step: Step) -> NudgeReply | None:
    """The verdict in a bare "done", "not now" or "in an hour" that answers a nudge."""
    event = step.event
    if not isinstance(event, Chat) or len(event.text) > LONGEST_REPLY:
        return None
    if not (intent := _nudged_intent(step, event)):
        return None
    message = utterance_of(step)
    if message.role != "user" or not owns(message, intent):
        return None
    for verdict in REPLY_VERDICTS:
        if PHRASES[f"reply_{verdict}"].fullmatch(message.text.strip()):
            return NudgeReply(intent, verdict)
    if len(message.times) == 1 and not (when := message.times[0]).rule:
        until = snooze_end(when, step.zone)
        if until > step.at and PHRASES["reply_with_time"].fullmatch(message.text.replace(when.text, " ")):
            return NudgeReply(intent, "snooze", until)
    return None


def _nudged_intent(step: Step, event: Chat) -> StoredIntent | None:
    """The intent whose nudge the message names in `reply_to`, or else follows with nobody in between."""
    sent = step.space.single(Nudges).sent
    if not sent:
        return None
    nudge = next((each for each in sent if event.reply_to in (each.signal, each.intent)), sent[-1])
    if event.reply_to not in (nudge.signal, nudge.intent):
        interrupted = any(
            isinstance(each.event, Chat)
            and each.event.role != "assistant"
            and (step.time_of(each) > nudge.at or each.id == event.reply_to)
            for each in turns_before(step)
        )
        if interrupted or abs(step.at - nudge.at) > tuning.TURN_GAP:
            return None
    intent = step.space.get(StoredIntent, nudge.intent)
    return intent if intent and (intent.live or intent.status == "expired") else None
