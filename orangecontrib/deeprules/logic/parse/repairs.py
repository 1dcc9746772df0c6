"""Second readings of a text that failed. They are for typed text, so a long one gets none."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from ..frame import Attribute
from .errors import Slip, cited
from .names import is_quoted
from .tokens import tokens

_TYPED_LENGTH = 20_000
_KEYWORDS = ("IF", "THEN", "ELSE", "AND", "OR", "NOT", "WHERE", "LEAST", "MISSING", "KNOWN")
# A misspelt keyword is noticed within this many terms.
_TERMS_BACK = 4
_WORDS_TRIED = 12


def bare_phrases(text: str, attributes: Sequence[Attribute]) -> list[str]:
    """Names and labels in the text that hold signs or keywords, such as `width (cm)`."""
    if len(text) > _TYPED_LENGTH:
        return []
    # What stands in quotes needs no help.
    bare = re.sub(r'"[^"\n]*"|`[^`\n]*`', " ", text).casefold()
    names = (each.name for each in attributes)
    labels = (label for each in attributes for label in each.labels or ())
    present = {phrase for phrase in (*names, *labels) if phrase.casefold() in bare}
    return sorted(phrase for phrase in present if len(list(tokens(phrase))) > 1)


def respellings(text: str, phrases: Sequence[str], slip: Slip) -> Iterator[tuple[str, Slip]]:
    """The text with a word near a slip changed to a keyword, and the slip that this would be."""
    if len(text) > _TYPED_LENGTH:
        return
    before = (token for token in tokens(text, phrases) if token.start <= slip.start)
    terms = [token for token in before if token.kind == "TERM" and not is_quoted(token)]
    words = [
        term.part(*word.span())
        for term in terms[-_TERMS_BACK:]
        for word in re.finditer(r"\b[^\W\d]{2,8}\b", term.text)
    ]
    for word in reversed(words[-_WORDS_TRIED:]):
        for keyword in get_close_matches(word.text.upper(), _KEYWORDS, 2, 0.5):
            reason = f"{cited(word.text)} is not a keyword. Did you mean {keyword}?"
            yield text[: word.start] + keyword + text[word.end :], word.slip(reason)
