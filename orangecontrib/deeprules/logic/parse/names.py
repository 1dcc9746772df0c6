"""Finding the name or the label that a term means."""

import re
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from functools import cached_property

from .tokens import QUOTED, Token

_QUOTED = re.compile(QUOTED)
_ESCAPE = re.compile(r"\\(x[0-9a-f]{2}|u[0-9a-f]{4}|U[0-9a-f]{8}|.)")
_PLAIN_PUNCTUATION = str.maketrans("‘’“”−–", "''\"\"--")
_TRUTHS = {
    **dict.fromkeys(["1", "1.0", "true", "yes", "y", "t"], True),
    **dict.fromkeys(["0", "0.0", "false", "no", "n", "f"], False),
}
# Likeness is slow to measure. Among more choices, only close ones are; of a name, only the start.
_MANY_CHOICES = 2000
_COMPARED_LENGTH = 100


def is_quoted(term: Token) -> bool:
    return bool(_QUOTED.fullmatch(term.text))


def unquoted(term: Token) -> str:
    return _ESCAPE.sub(_unescaped, term.text[1:-1]) if is_quoted(term) else term.text


def _unescaped(escape: re.Match) -> str:
    code = escape[1]
    if len(code) > 1:
        return chr(min(int(code[1:], 16), sys.maxunicode))
    if code in "nrt":
        return "\n\r\t"["nrt".index(code)]
    return escape[0] if code.isalnum() else code


def folded(text: str) -> str:
    """The text without what typists and word processors vary: case, spaces and punctuation."""
    text = unicodedata.normalize("NFKC", text).casefold().translate(_PLAIN_PUNCTUATION)
    return " ".join(text.split())


class Choices:
    """The names, or a column's labels, that a term may be one of."""

    def __init__(self, choices: Iterable[str], write: Callable[[str], str]) -> None:
        self._exact = dict.fromkeys(choices)
        self._write = write

    def __contains__(self, text: str) -> bool:
        return text in self._exact

    @cached_property
    def _folded(self) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for choice in self._exact:
            groups[folded(choice)].append(choice)
        return dict(groups)

    def find(self, term: Token) -> str | None:
        """The choice as it is written, or else the only one that is written almost so."""
        text = unquoted(term)
        if text in self._exact:
            return text
        first, *others = self._folded.get(folded(text), [""])
        if others:
            raise term.slip(f"This could be {self._write(first)} or {self._write(others[0])}.")
        return first if folded(text) in self._folded else None

    def of_truth(self, text: str) -> str | None:
        """Of two labels such as "no" and "yes", the one that `1`, `true` or the like means."""
        labels = {_TRUTHS.get(folded(label)): label for label in list(self._exact)[:3]}
        is_pair = len(self._exact) == 2 and set(labels) == {True, False}
        return labels.get(_TRUTHS.get(folded(text))) if is_pair else None

    def hint(self, term: Token) -> str:
        """A question that names the nearest choice, after a space."""
        starts = {text[:_COMPARED_LENGTH]: group[0] for text, group in self._folded.items()}
        cutoff = 0.7 if len(starts) > _MANY_CHOICES else 0.0
        nearest = get_close_matches(folded(unquoted(term))[:_COMPARED_LENGTH], starts, 1, cutoff)
        return f" Did you mean {self._write(starts[nearest[0]])}?" if nearest else ""
