"""Secrets that the words around them give away: "the password is …", `API_KEY=…`, or a question before."""

import re
from collections.abc import Iterator

from nucleate.language.lexicon import FUNCTION_WORDS, VERBS, root_of, word_list
from nucleate.language.secrets.patterns import MASK, PATTERNS, WORDS, Secret, before, secret_names_in
from nucleate.language.text import SentenceEnd, lower_aligned

LINKED = re.compile(f"{PATTERNS['qualifier'].pattern}??{PATTERNS['link'].pattern}", re.VERBOSE)
CHANGED_TO = re.compile(rf"{PATTERNS['qualifier'].pattern}??\ (?:to|as)\ ", re.VERBOSE)
UNLINKED = re.compile(r"[_-]\w{1,30}[\"']? ?[=:] ?| \| | {1,3}|(?<=[^\x00-\x7f])")
"""Only a space, as in "pin 4821", a table's bar, or the rest of a variable's name, as in `TOKEN_PROD=`."""

VALUE = re.compile(
    r"[!-~]++(?=[\u3000-\u9fff\uac00-\ud7af\uff00-\uffef])"
    r"|(?:[^\s\"&<]++|\"(?![,}\]])|&(?![a-z_]{2,20}=)|<(?!/\w{1,30}>))+"
)
"""A value ends at a space, at a script without spaces, or with its JSON string, parameter or element."""

PHRASE = re.compile(r"[^\W_][\w'\u2019-]{0,40}(?: [^\W_][\w'\u2019-]{0,40}){0,23}")
LISTED_WORDS = re.compile(r"(?:(?:\d\d?[.)] ?)?[a-z]{3,8}\b[,\s]{0,3}){12,24}")
NO_WORD = re.compile(r"\d|[a-z][A-Z]|[^\W_][!@#$%^&*+=~_?]+[^\W_]|[@#$%^&*+=~]")
DIGIT = re.compile(r"\d")
COMMA = re.compile(r",? and |,\s{0,3}|\n")
CLOSING = ".,;:!?)\"'`\u201d\u2019\u3002"
ARTICLES = ("the ", "a ", "my ")
NOT_VALUES = FUNCTION_WORDS | WORDS["remarks"]
COMMON_WORDS = word_list("common_words") | VERBS | WORDS["endings"]
SUFFIXES = tuple(WORDS["suffixes"])
VERB_ROOTS = frozenset(map(root_of, VERBS))

NEAR_CHARACTERS = 100
VALUE_CHARACTERS = 200
"""How much of a value is judged. All of it is masked."""

LEAST_CHARACTERS = {"password": 3, "passphrase": 3, "pin": 4, "key": 8}
LEAST_FAR_CHARACTERS = 6
LEAST_DIGITS = 4
LEAST_KEY_LETTERS = 16
PASSPHRASE_WORDS = 3


def named_secrets(text: str) -> Iterator[Secret]:
    lower, done = lower_aligned(text), 0
    names = secret_names_in(lower)
    values = {kind: _ValueFinder(text, lower, str(kind)) for kind in {name.lastgroup for name in names}}
    for name in names:
        if name.start() >= done and (secret := values[name.lastgroup].named(name)):
            done = secret.end
            yield secret
            yield from values[name.lastgroup].further(name, secret)


def secret_after_mention(earlier: str, text: str) -> Secret | None:
    """A password in a turn of its own, after one that names it and gives none: "it's Maple2024 now"."""
    lower = lower_aligned(text[:VALUE_CHARACTERS])
    if not DIGIT.search(lower):
        return None
    opening = PATTERNS["answer_opening"].match(lower)
    secret = _ValueFinder(text, lower, "password").unlike_a_word(opening.end() if opening else 0)
    if not secret or len(text[secret.end :].split()) > 1:
        return None
    said = earlier[-NEAR_CHARACTERS:]
    is_named = any(name.lastgroup == "password" for name in secret_names_in(lower_aligned(said)))
    return secret if is_named and not any(named_secrets(said)) else None


def secret_in_answer(text: str, kind: str, *, at_once: bool) -> Secret | None:
    """The secret in a reply to a request for one. Plain words count only in the very next turn."""
    values = _ValueFinder(text, lower_aligned(text), kind)
    opening = PATTERNS["answer_opening"].match(values.lower)
    start = opening.end() if opening else 0
    if secret := values.at(start) or values.later(0):
        return secret
    words = values.words_at(start) if at_once else None
    return words if words and not text[words.end :].strip(".! \n") else None


class _ValueFinder:
    """Judges what may be the value of a secret of one kind."""

    def __init__(self, text: str, lower: str, kind: str) -> None:
        self.text, self.lower, self.kind = text, lower, kind
        self._searched = 0
        """How far `later` has looked. Names that are close together must not each look again."""

    def named(self, name: re.Match[str]) -> Secret | None:
        lower, (start, end) = self.lower, name.span()
        is_other = name[0] in ("key", "pass") and before("other_name", lower, start)
        if is_other or PATTERNS["compound"].match(lower, end):
            return None
        link = LINKED.match(lower, end)
        if not link and (changed := CHANGED_TO.match(lower, end)) and before("changed", lower, start):
            link = changed
        if link:
            if lower.startswith(MASK, link.end()):
                return None
            if secret := self._assigned(name, link) or self.at(link.end()):
                return secret
            is_general = name[0] == "passwords" or before("general", lower, start)
            if not is_general and (secret := self.words_at(link.end())):
                return secret
        gap = UNLINKED.match(lower, end)
        if gap and (secret := self.at(gap.end(), linked=False) or self._bare_word(name, gap.end())):
            return secret
        has_digit = DIGIT.search(lower, max(0, start - NEAR_CHARACTERS), start)
        earlier = before("earlier", lower, start) if has_digit else None
        return (earlier and self.at(earlier.start("value"), linked=False)) or self.later(end)

    def _bare_word(self, name: re.Match[str], start: int) -> Secret | None:
        """A plain word with no link before it: "open it with the password marigold"."""
        if self.kind != "password" or name[0] == "passwords":
            return None
        is_used = before("using", self.lower, name.start())
        if is_used and (quoted := self._quoted(start)):
            return quoted
        word = self._value(start).lower()
        is_last = self.lower[start + len(word) : start + len(word) + 1] in ("", "\n")
        if not (is_used or (is_last and before("label", self.lower, name.start()))):
            return None
        is_rare = word.isalpha() and word not in COMMON_WORDS and not word.endswith(SUFFIXES)
        fits = is_rare and len(word) >= LEAST_FAR_CHARACTERS and not _is_remark(word)
        return self._secret(start, word) if fits else None

    def further(self, name: re.Match[str], first: Secret) -> Iterator[Secret]:
        """The other values in the sentence: an old password, or the rest of a list of codes."""
        end = first.end
        while self.kind == "pin" and (comma := COMMA.match(self.lower, end)):
            code = self.at(comma.end(), linked=False)
            if not code or code.end - code.start != first.end - first.start:
                return
            end = code.end
            yield code
        if self.kind == "password":
            for found in PATTERNS["further"].finditer(self.lower, name.end(), self._sentence_end(end)):
                if secret := self.unlike_a_word(found.start("value")):
                    yield secret

    def unlike_a_word(self, start: int) -> Secret | None:
        """Letters and digits together, which is enough to take it for a password far from its name."""
        value = self._value(start)
        fits = len(value) >= LEAST_FAR_CHARACTERS and any(map(str.isalpha, value))
        return self.at(start, linked=False) if fits else None

    def _sentence_end(self, position: int) -> int:
        stop = SentenceEnd.NOT_AFTER_A_QUESTION.value.search(self.lower, position, position + NEAR_CHARACTERS)
        return stop.start() if stop else position + NEAR_CHARACTERS

    def _assigned(self, name: re.Match[str], link: re.Match[str]) -> Secret | None:
        """A variable or a field takes any value, but `key` alone is also a sort key or a map's."""
        sign, spelled = link.groupdict().get("sign"), self.text[name.start() : name.end()]
        in_variable = "_" in self.lower[max(0, name.start() - 1) : name.end()] or link[0][0] in "\"'"
        is_code = link[0] == "=" or (sign and (in_variable or (sign == "=" and spelled.isupper())))
        if not is_code or self.kind not in ("password", "key") or (spelled == "key" or spelled == "login"):
            return None
        if quoted := self._quoted(link.end()):
            return quoted
        value = self._value(link.end())
        word = value.lower()
        fits = len(value) >= len(MASK) and word not in NOT_VALUES and not _is_harmless(word)
        return self._secret(link.end(), value) if fits else None

    def at(self, start: int, *, linked: bool = True) -> Secret | None:
        """A value that is quoted, or is plainly no word. Without a link it must be more plainly so."""
        if self.kind in ("card", "pin"):
            opened = start + (self.lower[start : start + 1] in ("'", '"'))
            digits = PATTERNS["card_digits" if self.kind == "card" else "digits"].match(self.lower, opened)
            if digits and not _is_harmless(digits[0]):
                return Secret(*digits.span(), self.kind)
            if self.kind == "card" or not linked:
                return None
        if (quoted := self._quoted(start)) and linked and self.kind in ("password", "passphrase"):
            return quoted
        start, value = (
            (quoted.start, self.text[quoted.start : quoted.end]) if quoted else (start, self._value(start))
        )
        if not self._is_no_word(value, linked=linked):
            return None
        secret = self._secret(start, value)
        return self._with_rest(secret) if linked and self.kind in ("password", "passphrase") else secret

    def _is_no_word(self, value: str, *, linked: bool) -> bool:
        if len(value) < LEAST_CHARACTERS[self.kind] or " " in value:
            return False
        if self.kind == "key" and DIGIT.search(value):
            fits = any(map(str.isalpha, value))
        elif self.kind == "key":
            fits = linked and len(value) >= LEAST_KEY_LETTERS and value.isalpha()
        elif self.kind == "pin" or not linked:
            fits = bool(DIGIT.search(value)) and len(value) >= LEAST_DIGITS
        else:
            fits = bool(NO_WORD.search(value))
        return fits and not _is_harmless(value.lower())

    def words_at(self, start: int) -> Secret | None:
        """A password of plain words, unless they are a remark on it, such as "too short"."""
        if self.kind not in ("password", "passphrase"):
            return None
        listed = LISTED_WORDS.match(self.lower, start) if self.kind == "passphrase" else None
        if listed and FUNCTION_WORDS.isdisjoint(listed[0].split()[:2]):
            return Secret(start, start + len(listed[0].rstrip(", \n")), self.kind)
        if not (phrase := PHRASE.match(self.lower, start)) or _is_harmless(self._value(start).lower()):
            return None
        words = phrase[0].replace("\u2019", "'").split(" ")
        words = words[: next((at for at, word in enumerate(words) if word in WORDS["endings"]), None)]
        has_article = self.kind == "passphrase" and phrase[0].startswith(ARTICLES)
        if not (judged := words[has_article:]):
            return None
        is_list = len(judged) >= PASSPHRASE_WORDS and not any(map(_is_remark, judged[1:]))
        if _is_remark(judged[0]) and not (is_list and judged[0] not in FUNCTION_WORDS):
            return None
        last = start + len(" ".join(words)) - len(words[-1])
        end = last + len(self._value(last))
        return Secret(start, end, self.kind) if end - start >= len(MASK) and not words[0].isdigit() else None

    def later(self, position: int) -> Secret | None:
        """A value further on in the sentence: "the password didn't work, try …"."""
        if self.kind == "card":
            return None
        end = self._sentence_end(position)
        if not DIGIT.search(self.lower, position, end):
            return None
        for found in PATTERNS["later"].finditer(self.lower, max(position, self._searched), end):
            start = self._searched = found.start("value")
            if self.kind == "pin" and not found[0].startswith(("is", "it")):
                continue
            secret = self.at(start, linked=False)
            if secret and (self.kind == "pin" or secret.end - secret.start >= LEAST_FAR_CHARACTERS):
                return secret
        return None

    def _with_rest(self, secret: Secret) -> Secret:
        """With the words that follow, if they end the clause and say nothing else."""
        rest = PHRASE.match(self.lower, secret.end + 1) if self.lower.startswith(" ", secret.end) else None
        if rest and not any(_is_remark(word) or word in WORDS["endings"] for word in rest[0].split(" ")):
            return secret if secret_names_in(rest[0]) else secret._replace(end=rest.end())
        return secret

    def _quoted(self, start: int) -> Secret | None:
        found = PATTERNS["quoted"].match(self.lower, start)
        if found and len(inner := found[0][1:-1].rstrip()) >= len(MASK) and not _is_harmless(inner):
            return Secret(start + 1, start + 1 + len(inner), self.kind)
        return None

    def _value(self, start: int) -> str:
        found = VALUE.match(self.text, start, start + VALUE_CHARACTERS)
        return found[0].rstrip(CLOSING) if found else ""

    def _secret(self, start: int, value: str) -> Secret:
        """To the end of the value, with a closing "!" or "?", which may be part of it."""
        found = VALUE.match(self.text, start) if " " not in value else None
        whole = found[0].rstrip(CLOSING.replace("!", "").replace("?", "")) if found else value
        return Secret(start, start + len(whole), self.kind)


def _is_harmless(lower: str) -> bool:
    return bool(PATTERNS["harmless"].fullmatch(lower.strip("\"'")[:VALUE_CHARACTERS]))


def _is_remark(word: str) -> bool:
    return word in NOT_VALUES or (word.endswith(("ed", "ing")) and root_of(word) in VERB_ROOTS)
