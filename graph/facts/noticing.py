"""Plain statements become facts, and what someone reports doing on several days becomes a pattern."""

from nucleate.graph.concepts.clustering import cluster_of
from nucleate.graph.core.history import record
from nucleate.graph.core.indexes import keyed_index
from nucleate.graph.core.speakers import role_of
from nucleate.graph.core.step import Step
from nucleate.graph.core.topic import own_text_of, own_text_reader
from nucleate.graph.facts import tuning
from nucleate.graph.facts.nodes import StoredPattern
from nucleate.graph.facts.revision import add_claim, with_subject
from nucleate.graph.facts.subjects import is_trusted, subject_of, valid_since
from nucleate.language.embedding.word_bags import content_words, topicality
from nucleate.language.lexicon import base_of, root_of
from nucleate.language.reader.claims import claims_in
from nucleate.language.text import SentenceEnd, clause_tokens, split_sentences
from nucleate.schemas import Chat, EdgeType, limits

read_claims = own_text_reader(claims_in)

LEADING = frozenset(("i", "we", "just", "and", "also", "today", "yesterday"))
REPORTED_SENTENCES = 2
REPORT_CHARACTERS = 80
SHOWN_TOKENS = 6
LEAST_TOPICALITY = 0.5
NOT_ACTIVITIES = frozenset(
    ("think", "tell", "have", "get", "see", "find", "make", "come", "learn", "start", "decide")
)
PATTERNS_BY_HABIT = keyed_index(StoredPattern, lambda pattern: [pattern.habit])


def notice_facts(step: Step) -> None:
    for claim in read_claims(step)[: tuning.CLAIMS_PER_EVENT]:
        if is_trusted(step, claim.subject):
            add_claim(step, with_subject(step, claim), valid_since(step, claim))


def notice_pattern(step: Step[Chat]) -> None:
    sentences = split_sentences(own_text_of(step), SentenceEnd.ANY_MARK)[:REPORTED_SENTENCES]
    reports = (_report_in(clause_tokens(each[:REPORT_CHARACTERS])) for each in sentences if "?" not in each)
    if (
        role_of(step.event, step.space) == "assistant"
        or (report := next(filter(None, reports), None)) is None
    ):
        return
    subject, today = subject_of(step, None), step.local.date()
    habit = f"{subject}|{report[0]}"
    pattern = step.space.index(PATTERNS_BY_HABIT).only(habit) or step.create(
        StoredPattern, title=f"{subject} {report[1]}", subject=subject, habit=habit
    )
    if today in pattern.dates:
        return
    pattern.days += 1
    pattern.dates = tuple(sorted((*pattern.dates, today))[-limits.EVIDENCE_IDS :])
    pattern.first_at, pattern.last_at = min(pattern.first_at, step.at), max(pattern.last_at, step.at)
    step.cite(pattern)
    step.save(pattern)
    if pattern.days == tuning.PATTERN_DAYS:
        record(step, pattern.id, "accumulation", "formed", f"It was reported on {pattern.days} days.")
        if cluster := cluster_of(step):
            step.link(pattern.id, EdgeType.PART_OF, cluster.id)


def _report_in(tokens: list[str]) -> tuple[str, str] | None:
    """The activity in a report such as "i went swimming again": its key, and its words up to the object."""
    start = next((at for at, token in enumerate(tokens) if token not in LEADING), None)
    if start is None or tokens[start].endswith("ing"):
        return None
    verb, words = base_of(tokens[start]), tokens[start : start + SHOWN_TOKENS]
    if verb is None or verb in NOT_ACTIVITIES:
        return None
    thing = next(
        (
            word
            for word in content_words(words[1:])
            if word.isalpha() and topicality(word) >= LEAST_TOPICALITY
        ),
        None,
    )
    return (f"{verb} {root_of(thing)}", " ".join(words[: words.index(thing) + 1])) if thing in words else None
