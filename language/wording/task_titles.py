"""Wording a task as a line of a to-do list, from the words that the reader tagged."""

import re
from collections.abc import Mapping, Sequence

from nucleate.language.embedding.word_bags import content_words_in, vector_of
from nucleate.language.lexicon import FUNCTION_WORDS, VERBS, base_of, entries, stem
from nucleate.language.reader.names.lexicon import ARTICLES
from nucleate.language.reader.reading import Span, SpanKind
from nucleate.language.text import UNSPACED, split_words
from nucleate.language.wording.lines import one_line
from nucleate.language.wording.pronouns import lone_pronoun, with_referent

Spans = Mapping[SpanKind, Sequence[Span]]

NEGATION = "Do not "
TITLE_WORDS = 16
BRIDGED_WORDS = 2
SKIPPED = entries("it them that please pls uh um")
"""The reader leaves these out of a task on purpose."""

FRAGMENT_OPENERS = entries("about for from if into me of off to up us with")
EDGE_MARKS = " \t\n,;:.!?-\u2013\u2014\u2026\u00a1\u00bf\u3001\u3002\uff01\uff0c\uff1a\uff1f"
PAIRS = {"(": ")", "[": "]", '"': '"', "\u201c": "\u201d", "\u00ab": "\u00bb", "\u300a": "\u300b"}

BEFORE_A_VERB = re.compile(
    r"(?:\b(?:to|will|must|gotta|gonna|should|you|please|ill)|['\u2019]ll) $", re.IGNORECASE
)
WORD = re.compile(r"[\w-]+")
OBJECT_PRONOUN = re.compile(r" (?:it|them|him|her)\b", re.IGNORECASE)
LOOSE_END = re.compile(r"(?: (?:an?|the|my|your|to|for|of|with|at|by|before|and|or|is|are))+$")
AFTERTHOUGHT = re.compile(r"(?s)[,;(].*|(?:\s(?:again|too|at|on|in|this))+\W*$", re.IGNORECASE)
PERSON = re.compile(r"\b(?:me|my|you|your|yours|yourself)\b", re.IGNORECASE)
BEFORE_AN_OBJECT = frozenset(("to", "with", "for", "from", "of", "on", "by", "about"))


def task_title(
    text: str,
    spans: Spans,
    *,
    asked_by: str | None = None,
    earlier: Sequence[str] = (),
) -> str:
    """Turn "ugh, the gutters need clearing" into "Clear the gutters". It is empty if no task is tagged.

    `earlier` is what was said before, latest first, in which the meaning of "it" or "them" is looked for.
    """
    task = " ".join(_imperative(text, spans).split()[:TITLE_WORDS]).strip(EDGE_MARKS)
    task = task.removeprefix("and ")
    task = _balanced(LOOSE_END.sub("", task) if names_an_action(text, spans) else task)
    if not task:
        return ""
    if asked_by is not None:
        task = _from_the_owners_side(task, asked_by)
    task = with_referent(task, earlier)
    if "not" in spans:
        task = f"{NEGATION}{_in_mid_sentence(task)}"
    first = task.partition(" ")[0]
    # A capital would spoil "iPhone" or a link.
    return one_line(
        task[0].upper() + task[1:] if first[1:] == first[1:].lower() and "/" not in first else task
    )


def is_sensible(title: str, *, dated: bool) -> bool:
    """Whether a title says enough to be listed unasked. "Pack" does only with a time, and "Send it" never."""
    words = split_words(title)
    if not words or words[0] in FRAGMENT_OPENERS or (len(words) == 1 and not dated):
        return False
    return bool(content_words_in(title.partition(" ")[2] if lone_pronoun(title) else title))


def names_an_action(text: str, spans: Spans) -> bool:
    """Whether a task has an English verb, as "renew the permit" has and "the permit" has not."""
    return "verb" in spans or any(_opens_with_a_verb(text, piece) for piece in spans.get("task", ()))


def chore_title(text: str, report: Span, times: Sequence[tuple[int, int]]) -> str:
    """Turn the report "just watered the ferns today" into "Water the ferns"."""
    words = [Span(*word.span()) for word in WORD.finditer(text, *report)]
    verb = next((word for word in words if base_of(text[slice(*word)].lower())), None)
    start = (verb or report).start
    stop = min([report.stop, *(at for at, _ in times if at > start)])
    chore = AFTERTHOUGHT.sub("", text[start:stop])
    return task_title(text, {"task": [Span(start, start + len(chore))], "verb": [verb] if verb else []})


def _imperative(text: str, spans: Spans) -> str:
    """The task's words with its verb first. The thing may have been named before the verb."""
    pieces = list(spans.get("task", ()))
    verb = _verb_of(text, spans) if pieces else None
    if not verb:
        return _joined(text, _bridged(text, pieces, spans))
    written = text[slice(*verb)].lower()
    if not (plain := plain_form(written) if "verb" in spans else written):
        return _joined(text, pieces)
    if pieces == [verb] and (pronoun := OBJECT_PRONOUN.match(text, verb.stop)):
        return plain + pronoun[0]
    before = [Span(start, min(stop, verb.start)) for start, stop in pieces if start < verb.start]
    after = [Span(max(start, verb.stop), stop) for start, stop in pieces if stop > verb.stop]
    after = _bridged(text, [verb, *after], spans)
    thing, rest = _joined(text, before), _joined(text, after)[verb.stop - verb.start :].strip()
    first = rest.partition(" ")[0].lower()
    if thing and first in ("it", "them", "one"):
        rest = rest[len(first) :]
    elif first in ARTICLES:
        thing = ""  # The verb has an object of its own.
    return f"{plain} {_in_mid_sentence(thing.strip(EDGE_MARKS))} {rest}"


def _verb_of(text: str, spans: Spans) -> Span | None:
    """The tagged verb's first word, or else the verb that opens a piece of the task."""
    starts = [start for start, _ in spans.get("verb", ())]
    starts += [piece.start for piece in spans.get("task", ()) if _opens_with_a_verb(text, piece)]
    word = WORD.match(text, starts[0]) if starts else None
    return word and Span(*word.span())


def _opens_with_a_verb(text: str, piece: Span) -> bool:
    word = WORD.match(text, piece.start)
    if not word or not word[0].isascii():
        return False
    # Alone, a word such as "back" or "report" is as likely to be no verb.
    listed = word[0].lower() in VERBS and word.end() < piece.stop
    return listed or bool(BEFORE_A_VERB.search(text, max(0, piece.start - 10), piece.start))


def _bridged(text: str, pieces: Sequence[Span], spans: Spans) -> list[Span]:
    """The pieces with each small gap closed. After a verb and its object, a wide gap ends the task.

    A gap that holds the time is neither: the task goes on behind it.
    """
    kept = list(pieces[:1])
    for piece in pieces[1:]:
        gap = Span(kept[-1].stop, piece.start)
        words = split_words(text[slice(*gap)])
        if any(gap.start <= start < gap.stop for start, _ in spans.get("time", ())):
            kept.append(piece)
        elif len(words) <= BRIDGED_WORDS and SKIPPED.isdisjoint(words) and not UNSPACED.match("".join(words)):
            kept[-1] = Span(kept[-1].start, piece.stop)
        elif len(words) > BRIDGED_WORDS and _opens_with_a_verb(text, kept[0]) and " " in _joined(text, kept):
            break
        else:
            kept.append(piece)
    return kept


def _joined(text: str, pieces: Sequence[Span]) -> str:
    joined = ""
    for piece in filter(None, (text[start:stop].strip(EDGE_MARKS) for start, stop in pieces)):
        unspaced = not joined or (UNSPACED.match(joined[-1]) and UNSPACED.match(piece))
        joined += piece if unspaced else f" {piece}"
    return joined


def plain_form(word: str) -> str | None:
    """The plain form of a lower-case word that is known to be an English verb."""
    if base := base_of(word):
        return base
    cut = re.sub(r"(?<=\w\w)(?:ing|ed)$", "", word)
    if cut == word or word in VERBS:
        return word
    spellings = (cut[:-1] + "y", cut + "e", cut, cut[:-1]) if cut[-1] == "i" else (cut, cut + "e", cut[:-1])
    known = (each for each in spellings if vector_of(each) is not None or not content_words_in(each))
    return next((each for each in known if stem(each) == stem(word)), None)


def _in_mid_sentence(words: str) -> str:
    """Without the capital that a word had only because it began a sentence."""
    first = words.partition(" ")[0]
    common = first.lower() in FUNCTION_WORDS or first.lower() in VERBS
    return first.lower() + words[len(first) :] if common and first.istitle() and len(first) > 1 else words


def _balanced(task: str) -> str:
    """A bracket or a quotation mark whose partner lies outside the task is dropped, or else closed."""
    for opening, closing in PAIRS.items():
        unpaired = (
            task.count(opening) % 2 if opening == closing else task.count(opening) - task.count(closing)
        )
        if unpaired and (task.startswith(opening) or task.endswith(opening)):
            task = task.strip(opening).strip(EDGE_MARKS)
        elif unpaired > 0:
            task += closing
        elif unpaired:
            task = task.replace(closing, "", 1).strip(EDGE_MARKS)
    return task


def _from_the_owners_side(task: str, asker: str) -> str:
    """Turn Ana's "send me your notes" into "send Ana my notes"."""
    sides = {"your": "my", "yours": "mine", "yourself": "myself"}
    sides |= {"me": asker, "my": f"{asker}'s"} if asker else {"me": "them", "my": "their"}

    def turned(found: re.Match[str]) -> str:
        before = task[: found.start()].lower().split()
        as_object = len(before) == 1 or not BEFORE_AN_OBJECT.isdisjoint(before[-1:])
        return sides.get(found[0].lower(), "me" if as_object else "I")

    return re.sub(r"\bI (?:are|'re)\b|\bI're\b", "I am", PERSON.sub(turned, task))
