"""Parsing a model's reply. A finding is dropped unless the text that the model was shown supports it."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

from nucleate.graph.facts.subjects import is_first_person
from nucleate.language import find_times
from nucleate.language.embedding.word_bags import content_words
from nucleate.language.reader.claims import SPEAKER
from nucleate.language.text import SentenceEnd, split_sentences, split_words, verbatim_words
from nucleate.language.wording.lines import one_line
from nucleate.schemas import limits
from nucleate.schemas.events.commands import FoundFact, FoundIntent
from nucleate.streams.enrich.endpoint import BadReplyError

THINKING = re.compile(r"\A.*</think>", re.DOTALL)
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
QUESTION_MARKS = frozenset("?\uff1f؟")
NUMBER = re.compile(r"[0-9]{1,4}")
LEAST_STEM, ENDING = 4, 2
ECHO_WORDS, ECHO_SHARE = 4, 0.8
PHRASE_WORDS = 6
PREDICATE_WORDS = 4
FURTHEST_DUE = timedelta(days=730)


class Reply(NamedTuple):
    answer: str
    cites: list[int]
    search: str


def _fields(reply: str, **kinds: type) -> dict[str, Any]:
    """Models wrap JSON in fences, remarks and their own thinking, and leave out what is empty."""
    text = THINKING.sub("", reply)
    with suppress(ValueError, RecursionError):
        found, _ = json.JSONDecoder().raw_decode(text, text.index("{"))
        fields = {name: found.get(name) or kind() for name, kind in kinds.items()}
        if found.keys() & kinds.keys() and all(isinstance(fields[name], kinds[name]) for name in kinds):
            return fields
    raise BadReplyError("The model's reply is not the JSON that was asked for.")


def _plain(value: object) -> str:
    return " ".join(CONTROL.sub(" ", value).split()) if isinstance(value, str) else ""


def _is_in(phrase: str, text: str) -> bool:
    """Whether the text has each word of the phrase. Endings may differ: many languages inflect names."""
    words, folded = verbatim_words(phrase), text.casefold()
    return bool(words) and all(word[: max(LEAST_STEM, len(word) - ENDING)] in folded for word in words)


def parse_findings(reply: str, text: str, speaker: str | None, at: datetime) -> dict[str, object]:
    fields = _fields(reply, facts=list, tasks=list)
    facts, tasks = (
        [each for each in fields[name][: limits.FINDINGS] if isinstance(each, dict)]
        for name in ("facts", "tasks")
    )
    return {
        "facts": [*dict.fromkeys(_facts(facts, text, speaker))],
        "intents": [*dict.fromkeys(_intents(tasks, text, at))],
    }


def _facts(items: Sequence[dict[str, Any]], text: str, speaker: str | None) -> Iterator[FoundFact]:
    stated = [each for each in split_sentences(text, SentenceEnd.ANY_MARK) if QUESTION_MARKS.isdisjoint(each)]
    for item in items:
        subject, predicate, thing = (_plain(item.get(name)) for name in ("subject", "predicate", "object"))
        if subject.casefold() in ("i", (speaker or "i").casefold()):
            subject = SPEAKER
        short = (
            len(predicate.split()) <= PREDICATE_WORDS and len(f"{subject} {thing}".split()) <= PHRASE_WORDS
        )
        apart = not _is_in(thing, f"{subject} {predicate}") and content_words(split_words(thing))
        mentioned = (is_first_person(subject) or _is_in(subject, text)) and _is_in(thing, " ".join(stated))
        if short and apart and mentioned:
            with suppress(ValueError):
                ended = item.get("ended") is True
                yield FoundFact(subject=subject, predicate=predicate.lower(), object=thing, ended=ended)


def _intents(items: Sequence[dict[str, Any]], text: str, at: datetime) -> Iterator[FoundIntent]:
    for item in items:
        quote, title = _plain(item.get("quote")), one_line(_plain(item.get("title")))
        quoted = quote.strip(".!").casefold() in _plain(text).casefold() and content_words(split_words(quote))
        if quoted and content_words(split_words(title)) and not _is_echo(title, text):
            with suppress(ValueError):
                due = _due(_plain(item.get("due")), quote, at)
                yield FoundIntent(title=title[:1].upper() + title[1:], quote=one_line(quote), due=due)


def _is_echo(title: str, text: str) -> bool:
    """A weak model hands the whole message back as a task. A note as short as "buy milk" may be one."""
    own, said = (" ".join(verbatim_words(each)) for each in (title, text))
    return own in said and len(own.split()) >= max(ECHO_WORDS, ECHO_SHARE * len(said.split()))


def _due(given: str, quote: str, at: datetime) -> date | None:
    """Models are poor at calendars, so a day that the rules can read is read by them."""
    days = [(each.end - timedelta(minutes=1)).date() for each in find_times(quote, at) if each.dated]
    with suppress(ValueError):
        days.append(date.fromisoformat(given[:10]))
    return next((day for day in days if at.date() <= day <= at.date() + FURTHEST_DUE), None)


def parse_description(reply: str) -> dict[str, object]:
    fields = _fields(reply, title=str, summary=str)
    title, summary = one_line(_plain(fields["title"])), _plain(fields["summary"])
    if not (verbatim_words(title) and verbatim_words(summary)) or len(summary) > limits.LABEL_CHARACTERS:
        raise BadReplyError("The model gave no title, or no short summary.")
    return {"title": title, "summary": summary}


def parse_answer(reply: str) -> Reply:
    fields = _fields(reply, answer=str, cites=list, search=str)
    cites = [int(each) for each in map(str, fields["cites"]) if NUMBER.fullmatch(each)]
    return Reply(_plain(fields["answer"]), [*dict.fromkeys(cites)], one_line(_plain(fields["search"])))
