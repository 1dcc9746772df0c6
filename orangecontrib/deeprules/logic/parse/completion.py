"""What may be typed next, for an editor to offer."""

from collections.abc import Sequence
from typing import NamedTuple

from ..frame import Attribute
from ..text import label_text, name_text
from .names import folded, unquoted
from .tokens import Token, tokens

MOST_COMPLETIONS = 200

_AFTER_VALUE = ("AND", "OR", "THEN", "ELSE", "ELSE IF", "WHERE", "is missing", "is known")
_BEFORE_CONDITION = (
    "IF",
    "ELSE",
    "ELSE IF",
    "THEN",
    "AND",
    "OR",
    "NOT",
    "at least 2 of (",
    "WHERE",
)
_SIGNS = ("EQUAL", "UNEQUAL", "SIGN")
_QUOTES = "\"'`“”‘’"


class Completions(NamedTuple):
    #: Each choice replaces the text from this position up to the cursor.
    start: int
    choices: list[str]


def completions(
    before: str, attributes: Sequence[Attribute], target: Attribute, defined: Sequence[str] = ()
) -> Completions:
    """For the text before the cursor. Choices that begin as typed come first.

    >>> columns = [Attribute("max HR"), Attribute("thal", ("normal", "fixed defect"))]
    >>> completions("IF hr", columns, Attribute("y", ("0", "1")))
    Completions(start=3, choices=['max HR'])
    >>> completions('IF thal = "f', columns, Attribute("y", ("0", "1"))).choices
    ['"fixed defect"']
    """
    found = list(tokens(before))
    typed = Token("TERM", "", len(before), len(before))
    if found and found[-1].kind == "COMMENT" and found[-1].end == len(before):
        return Completions(typed.start, [])
    is_open = found and "\n" not in before[found[-1].end :]
    is_word = found and found[-1].end == len(before) and found[-1].text.isalpha()
    if is_open and (found[-1].kind in ("TERM", "STRAY") or is_word):
        typed = found.pop()
    offered = _offered(found, attributes, target, defined)
    if (choices := _matching(offered, before[typed.start :])) or " " not in typed.text:
        return Completions(typed.start, choices)
    # A finished name or value may be followed by a keyword, or by the other name of a ratio.
    head, _, word = before[typed.start :].rpartition(" ")
    offered = offered if head[-1] in "/-−" else list(_AFTER_VALUE)
    return Completions(len(before) - len(word), _matching(offered, word) if word else [])


def _offered(
    found: list[Token], attributes: Sequence[Attribute], target: Attribute, defined: Sequence[str]
) -> list[str]:
    kinds = [token.kind for token in found]
    if kinds[-1:] in (["THEN"], ["ELSE"], ["ALWAYS"]):
        outcomes = (f"{name_text(target.name)} = {label_text(c)}" for c in target.labels or ())
        return [*outcomes, *(["IF"] if kinds[-1] == "ELSE" else [])]
    subject = _subject(found)
    for attribute in (*attributes, target):
        if attribute.labels is not None and folded(attribute.name) == subject:
            return [*map(label_text, attribute.labels)]
    names = [*map(name_text, [*defined, *(attribute.name for attribute in attributes)])]
    return names if kinds[-1:] and kinds[-1] in _SIGNS else [*names, *_BEFORE_CONDITION]


def _subject(found: list[Token]) -> str | None:
    """The name before the sign or the open set with which the tokens end."""
    end = len(found)
    while end > 1 and [token.kind for token in found[end - 2 : end]] == ["TERM", "COMMA"]:
        end -= 2
    kinds = [token.kind for token in found[max(0, end - 3) : end]]
    if kinds in (["TERM", "IN", "OPEN"], ["TERM", "NOT_IN", "OPEN"]):
        return folded(unquoted(found[end - 3]))
    if end == len(found) > 1 and kinds[-2] == "TERM" and kinds[-1] in _SIGNS:
        return folded(unquoted(found[-2]))
    return None


def _matching(choices: list[str], typed: str) -> list[str]:
    """Nothing, if one of them has been typed in full."""
    part = folded(typed).strip(_QUOTES)
    texts = {choice: folded(choice).strip(_QUOTES) for choice in choices}
    if typed.strip() in texts or (typed[:1] not in _QUOTES and part in texts.values()):
        return []
    found = [choice for choice, text in texts.items() if part in text]
    return sorted(found, key=lambda choice: not texts[choice].startswith(part))[:MOST_COMPLETIONS]
