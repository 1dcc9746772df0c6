"""Splitting text into keywords, signs and terms. It never fails, so editors can colour by it.

A term is a name, a label, a number or a time, or a ratio or difference of names. Any of them may
hold spaces and lack quotes, so only the columns' types tell them apart, later.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from .errors import Slip


class Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int

    def slip(self, reason: str) -> Slip:
        return Slip(reason, self.start, self.end)

    def part(self, start: int, end: int | None = None) -> "Token":
        """A slice of a term, without the spaces around it."""
        text = self.text[start:end]
        first = self.start + start + len(text) - len(text.lstrip())
        return Token(self.kind, text.strip(), first, first + len(text.strip()))


_SPACE = r"\s\ufeff\u200b"
_LETTER = rf"""(?:[^{_SPACE}()\[\]{{}},;<>=≤≥≠⩽⩾"“”„`!:]|[!:](?!=))"""
_END = rf"(?!{_LETTER})"
_BLANK = "(?:missing|blank|null|unknown|empty)"
_POINTS = rf"(?:[-+−–][^\S\r\n]?)?\d+(?:\.\d+)?[^\S\r\n]+(?:points?[^\S\r\n]+)?if{_END}"
#: Text in any kind of quotes. An apostrophe before a letter closes nothing.
QUOTED = "|".join(
    [
        r'"(?:\\.|[^"\\\r\n])*"',
        r"`(?:\\.|[^`\\\r\n])*`",
        r'[“”„](?:\\.|[^“”"\\\r\n])*[“”"]',
        r"['‘’](?:\\.|[^'‘’\\\r\n]|['’](?=\w)){0,500}['‘’](?!\w)",
    ]
)
# What release 1.0.0 printed under a model, before notes were marked as comments.
_UNMARKED_NOTE = r"(?:a derived column: its values are|given in UTC, not in the table.s time zone)"

# In order of precedence. A space stands for any white space.
_KEYWORDS = {
    "ELSE_IF": "else if|elif|elseif",
    "IF": "if",
    "THEN": "then:?",
    "ELSE": "else:?|otherwise:?",
    "WHERE": r"where:?(?!\s*[<>=≤≥≠]| (?:not|in|is)\s)",
    "AND": "and",
    "OR": "or",
    "NOT_IN": "(?:is )?not in",
    "IN": "(?:is )?in",
    "MISSING": f"is {_BLANK}|is not known",
    "KNOWN": f"is not {_BLANK}|is known",
    "ORDERED": "is ordered:?",
    "BETWEEN": r"(?:is )?between(?= [-−]?\d| [\"'“‘])",
    "UNEQUAL": "is not",
    "EQUAL": "is",
    "NOT": "not",
    "COUNT": r"(?:(?:at least|at most|exactly) \d{1,9}|all|any|none) of:?(?=\s*[(\[{])",
    "SUM": rf"sum of(?: points)?:?(?=[^\S\r\n]*(?:[\r\n#]|\Z|{_POINTS}))",
    "STAND_FOR": "blanks stand for:?",
    "FAIL_ON": "blanks fail conditions on:?",
}
_SIGNS = {
    "DEFINE": ":=",
    "UNEQUAL": "≠|!=|<>",
    "SIGN": "<=|>=|=<|=>|[<>≤≥⩽⩾]",
    "EQUAL": "==?",
    "AND": "&&?|∧",
    "OR": r"\|\|?|∨",
    "NOT": "[!¬~]",
    "OPEN": r"[(\[{]",
    "CLOSE": r"[)\]}]",
    "COMMA": ",",
    "SEMICOLON": ";",
}
KEYWORDS = frozenset([*_KEYWORDS, "ALWAYS"])

_GAP = re.compile(f"[{_SPACE}]*")
_APOSTROPHE_WORD = re.compile(f"['‘’]{_LETTER}*")
_NUMBER_BEFORE_IF = re.compile(r"[-+]?[\d.]+(?=\s+if\s)", re.IGNORECASE)
_LINE_BREAK = re.compile(r"[\r\n]")
_ALWAYS = re.compile(rf"always{_END}(?!\s*(?::=|[=<>]))", re.IGNORECASE)
_FIGURES = re.compile(r'\((?:"(?:\\.|[^"\\\r\n])*"|[^()"])*%\s*\)')
_NOTE = re.compile(rf"(?:`(?:\\.|[^`\\\r\n])*`|[^`\"\r\n]+?) is {_UNMARKED_NOTE}[^\r\n]*")
# Outside a set, a comma between digits belongs to a number, which can then be refused as such.
_DIGIT_COMMAS = re.compile(r"(?<=\d)(?:,\d[\d.]{0,20}(?![\d.]*\s*(?:[<>≤≥]|if\b)))+", re.IGNORECASE)


@lru_cache(maxsize=8)
def _scanner(phrases: tuple[str, ...]) -> tuple[re.Pattern, list[str]]:
    spaced = {kind: words.replace(" ", r"\s+") for kind, words in _KEYWORDS.items()}
    rules = [
        *(("TERM", re.escape(each) + _END) for each in sorted(phrases, key=len, reverse=True)),
        ("COMMENT", r"#[^\r\n]*"),
        ("POINTS", _POINTS),
        *((kind, f"(?:{words}){_END}") for kind, words in spaced.items()),
        *_SIGNS.items(),
        ("TERM", f"{QUOTED}|{_LETTER}+"),
        ("STRAY", r"[^\r\n]+"),
    ]
    pattern = "|".join(f"({pattern})" for _, pattern in rules)
    return re.compile(pattern, re.IGNORECASE), [kind for kind, _ in rules]


def tokens(text: str, phrases: Sequence[str] = ()) -> Iterator[Token]:
    """The `phrases` are terms, whatever keywords and signs they hold.

    >>> [(token.kind, token.text) for token in tokens("if max HR <= 120")]
    [('IF', 'if'), ('TERM', 'max HR'), ('SIGN', '<='), ('TERM', '120')]
    """
    term: tuple[int, int] | None = None
    for kind, start, end in _words(text, tuple(phrases)):
        if term and kind == "TERM" and not _LINE_BREAK.search(text, term[1], start):
            term = term[0], end
            continue
        if term:
            yield Token("TERM", text[term[0] : term[1]], *term)
        term = (start, end) if kind == "TERM" else None
        if not term:
            yield Token(kind, text[start:end], start, end)
    if term:
        yield Token("TERM", text[term[0] : term[1]], *term)


def _words(text: str, phrases: tuple[str, ...]) -> Iterator[tuple[str, int, int]]:
    scanner, kinds = _scanner(phrases)
    # `clause` is the last keyword or closing bracket, and `previous` the last token of any kind.
    end, clause, previous = 0, "", ""
    while (start := _GAP.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        is_new_line = bool(_LINE_BREAK.search(text, end, start))
        for kind, pattern in _expected(clause, previous, is_new_line):  # noqa: B007
            if found := pattern.match(text, start):
                break
        else:
            found = scanner.match(text, start)
            assert found and found.lastindex
            kind = kinds[found.lastindex - 1]
        end = found.end()
        is_listed = clause in ("IN", "NOT_IN", "ORDERED")
        if kind == "TERM" and not is_listed and (digits := _DIGIT_COMMAS.match(text, end)):
            end = digits.end()
        if (kind in KEYWORDS and kind != "EQUAL") or kind == "CLOSE":
            clause = kind
        if kind != "COMMENT":
            previous = kind
        yield kind, start, end


def _expected(clause: str, previous: str, is_new_line: bool) -> Iterator[tuple[str, re.Pattern]]:
    """The kinds of token that are such only in some places."""
    if not previous:
        yield "ALWAYS", _ALWAYS
    if previous == "TERM" and clause in ("THEN", "ELSE", "ALWAYS"):
        yield "FIGURES", _FIGURES
    if is_new_line:
        yield "COMMENT", _NOTE
    elif previous == "TERM":
        yield "TERM", _APOSTROPHE_WORD
    if previous in ("THEN", "SIGN") or (previous, clause) == ("EQUAL", "THEN"):
        yield "TERM", _NUMBER_BEFORE_IF
