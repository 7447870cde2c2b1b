"""Wording a task as a line of a to-do list."""

import re
from itertools import dropwhile

from nucleate.language.embedding.word_bags import content_words_in
from nucleate.language.lexicon import EMPTY_WORDS, FUNCTION_WORDS, PHRASES, VERBS, base_of
from nucleate.language.reader.acts import COORDINATORS, SUBORDINATORS
from nucleate.language.text import SentenceEnd, split_sentences

TITLE_WORDS = 12
READ_CHARACTERS = 300
BEFORE_VERBS = (" to ", "you ", "'ll ", "must ", "gotta ", "please ")
JOINING = COORDINATORS | SUBORDINATORS | {"which", "though", "except", "as", "oh", "ugh", "btw"}
I_WITH_VERB = re.compile(r"\b[Ii]\W(?:ll|a?m|ve|d)\s")
PERSON = re.compile(r"\b(?:me|my|your|yours|yourself)\b", re.IGNORECASE)


def task_title(statement: str, *, asked_by: str | None = None, before: str = "") -> str:
    """Turn "ugh, I really need to renew the passport" into "Renew the passport".

    `before` is what was said just before, in which the meaning of "it" or "them" is looked for.
    """
    statement = " ".join(statement[:READ_CHARACTERS].split())
    task = _imperative(statement, asked_by) or _follow_up(statement, before)
    task = PHRASES["aside"].sub("", task) or task
    task = _trimmed(" ".join(task.split()[:TITLE_WORDS])) or task
    task = _with_its_object(task, before)
    if asked_by is not None:
        task = _from_the_owners_side(task, asked_by)
    return task[:1].upper() + task[1:]


def _trimmed(task: str) -> str:
    """Without the words and marks that trail it, but for the bracket or quote that closes its last word."""
    kept = PHRASES["closing"].sub("", task)
    return task[: len(kept) + (task[len(kept) : len(kept) + 1] in (")", "]", '"', "%"))] if kept else ""


def _as_imperative(words: str) -> str | None:
    verb, _, rest = words.partition(" ")
    base = verb.lower() if verb.lower() in VERBS else base_of(verb.lower())
    return base and f"{base} {rest}".strip()


def _imperative(statement: str, asked_by: str | None) -> str | None:
    plain = _without_opening(statement)
    if plain.partition(" ")[0].lower() in VERBS and not PHRASES["lead_in"].match(plain):
        return plain
    if (passive := PHRASES["passive"].match(plain)) and (verb := base_of(passive["verb"].lower())):
        thing = passive["thing"]
        initial = thing[0].lower() if thing.split()[0].lower() in FUNCTION_WORDS else thing[0]
        return f"{verb} {initial}{thing[1:]}{passive['rest']}"
    if asked_by is not None and (sought := PHRASES["sought"].search(plain)):
        return f"{'lend' if sought['lent'] else 'provide'} {plain[sought.end() :]}"
    plain = PHRASES["future"].sub(_as_will, plain)
    leads: list[tuple[str, str]] = [
        (found[0], plain[found.end() :].removeprefix("you ")) for found in PHRASES["lead_in"].finditer(plain)
    ]
    if imperative := next(filter(None, (_as_imperative(rest) for _, rest in leads)), None):
        return (PHRASES["lead_in"].match(imperative) and _imperative(imperative, asked_by)) or imperative
    for lead, rest in leads:
        verb = rest.partition(" ")[0].lower()
        if lead.lower().endswith(BEFORE_VERBS) and verb.isalpha() and verb not in FUNCTION_WORDS:
            return rest
    if wanted := PHRASES["wanted"].search(plain):
        verb = "give" if wanted["owe"] or wanted["owe_too"] else "get" if asked_by is None else "provide"
        return f"{verb} {plain[wanted.end() :]}"
    if lapsing := PHRASES["lapsing"].match(plain):
        thing = lapsing["thing"]
        return f"{'deal with' if lapsing['due'] else 'renew'} {thing[0].lower()}{thing[1:]}"
    return _as_imperative(plain.removeprefix("you "))


def _as_will(future: re.Match[str]) -> str:
    """Read "I'm going to start" as a plan to start, and "I'm going to Leeds" as one to go."""
    word = future["word"].lower()
    verb = word if word in VERBS or word == "need" else base_of(word)
    return f"I will {verb}" if verb else future[0]


def _follow_up(statement: str, before: str) -> str:
    """Title a statement that has no imperative. If it names nothing either, `before` gives the words."""
    plain = _without_opening(statement)
    if (lead := PHRASES["lead_in"].match(plain)) and lead[0].lower().startswith(("remind", "note", "to")):
        plain = plain[lead.end() :]
    if len(content_words_in(plain)) < 2:
        for sentence in reversed(split_sentences(before, SentenceEnd.ANY_MARK)):
            if len(content_words_in(sentence)) >= 2:
                plain = _without_opening(sentence.lstrip().rstrip(".!?\n"))
                break
    return plain and f"follow up: {plain}"


def _without_opening(statement: str) -> str:
    opening = PHRASES["opening"].match(statement)
    end = opening.end() if opening else 0
    # "I'll" must not lose its "I".
    subject = I_WITH_VERB.match(statement, max(end - 2, 0))
    return statement[subject.start() if subject else end :]


def _with_its_object(task: str, before: str) -> str:
    """Replace a pronoun: "Take them back" after "the new boots pinch" gives "Take the new boots back"."""
    words = task.lower().split()
    if not (pronoun := PHRASES["stand_in"].search(task)) or sum(w not in EMPTY_WORDS for w in words[1:]) > 1:
        return task
    named = (
        [
            word
            for word in found["words"].split()
            if word.lower() not in EMPTY_WORDS and not base_of(word.lower())
        ]
        for found in PHRASES["thing"].finditer(before[-READ_CHARACTERS:])
    )
    thing = " ".join(next(filter(None, reversed(list(named))), []))
    if not thing or thing.lower() in task.lower():
        return task
    word = pronoun[0].lower()
    phrase = (
        f"{word} {thing}" if word in ("more", "some") else thing if word.startswith("one") else f"the {thing}"
    )
    return task[: pronoun.start()] + phrase + task[pronoun.end() :]


def _from_the_owners_side(task: str, asker: str) -> str:
    sides = {"your": "my", "yours": "mine", "yourself": "myself"}
    sides |= {"me": asker, "my": f"{asker}'s"} if asker else {"me": "them", "my": "their"}
    return PERSON.sub(lambda found: sides[found[0].lower()], task)


def shortened(statement: str) -> str:
    """Someone's own words, without those that open and trail them, at the length of a title."""
    words = statement[:READ_CHARACTERS].split()
    kept = " ".join([*dropwhile(lambda word: word.lower().strip(",") in JOINING, words)][:TITLE_WORDS])
    return _trimmed(kept) or kept or " ".join(words)
