"""What the names in a text stand for: the table's columns, and the text's own definitions."""

import re
from collections.abc import Iterable, Sequence

from ..conditions import Comparison
from ..frame import Attribute
from ..text import label_text, name_text
from . import values
from .errors import Slip, cited
from .names import Choices, folded, unquoted
from .tokens import Token

# A term with more signs than this is no ratio or difference of two names.
_MOST_SIGNS = 20


class Scope:
    """A definition hides a column of its name."""

    def __init__(
        self, attributes: Sequence[Attribute], target: Attribute, defined: Iterable[str]
    ) -> None:
        self.attributes = {attribute.name: attribute for attribute in attributes}
        self.target = target
        self.columns = Choices(self.attributes, name_text)
        self.names = Choices([*defined, *self.attributes], name_text)
        self._labels: dict[str, Choices] = {}

    def unknown(self, term: Token) -> Slip:
        """The slip of a term that should have been a name."""
        text = unquoted(term)
        if folded(text) == folded(self.target.name):
            return term.slip(
                f"{name_text(self.target.name)} is the target, so no rule can test it."
            )
        values.refuse_arithmetic(term)
        for _, first, second in self._halves(term):
            unknown = [half for half in (first, second) if self.columns.find(half) is None]
            if len(unknown) == 1:
                term, text = unknown[0], unquoted(unknown[0])
                break
        return term.slip(f"No column or definition is named {cited(text)}.{self.names.hint(term)}")

    def column(self, term: Token) -> Attribute:
        if (name := self.columns.find(term)) is None:
            raise self.unknown(term)
        return self.attributes[name]

    def labels(self, attribute: Attribute) -> Choices:
        if attribute.name not in self._labels:
            self._labels[attribute.name] = Choices(attribute.labels or (), label_text)
        return self._labels[attribute.name]

    def find_label(self, attribute: Attribute, term: Token) -> str | None:
        """The label, or the one that stands for the same number or the same yes or no."""
        labels, text = self.labels(attribute), unquoted(term)
        if (label := labels.find(term)) is not None:
            return label
        if (number := values.as_number(text)) is not None:
            equal = [each for each in attribute.labels or () if values.as_number(each) == number]
            if len(equal) == 1:
                return equal[0]
        return labels.of_truth(text)

    def label(self, attribute: Attribute, term: Token) -> str:
        if (label := self.find_label(attribute, term)) is None:
            name, hint = name_text(attribute.name), self.labels(attribute).hint(term)
            raise term.slip(f"{name} has no label {cited(unquoted(term))}.{hint}")
        return label

    def value(self, attribute: Attribute, term: Token) -> float | str:
        """A label, a number or a time, whichever the column holds."""
        if attribute.labels is not None:
            return self.label(attribute, term)
        return values.time(term) if attribute.is_time else values.number(term)

    def pair(self, term: Token) -> Comparison | None:
        """A ratio or a difference of two columns, as a comparison that has no sides yet."""
        for sign, first, second in self._halves(term):
            if self.columns.find(first) is not None and self.columns.find(second) is not None:
                return comparison(self.column(first), self.column(second), sign in "/÷", term)
        return None

    def _halves(self, term: Token) -> list[tuple[str, Token, Token]]:
        """Each way to split a term at a sign, and first those with spaces around it."""
        signs = list(re.finditer(r"[/÷−–-]", term.text))
        signs.sort(key=lambda sign: not term.text[sign.start() - 1 : sign.start()].isspace())
        return [
            (sign[0], term.part(0, sign.start()), term.part(sign.end()))
            for sign in signs[:_MOST_SIGNS]
        ]


def comparison(first: Attribute, second: Attribute, is_ratio: bool, term: Token) -> Comparison:
    names = f"{name_text(first.name)} and {name_text(second.name)}"
    if first.labels is not None or second.labels is not None or first.is_time != second.is_time:
        raise term.slip(f"{names} must both hold numbers, or both times.")
    if is_ratio and first.is_time:
        raise term.slip(f"{names} hold times, which have a difference but no ratio.")
    return Comparison(first.name, second.name, is_ratio=is_ratio, is_time=first.is_time)
