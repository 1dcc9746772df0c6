"""From terms and signs to conditions."""

import math
import operator
from collections.abc import Callable
from dataclasses import replace

from ..conditions import Comparison, LabelRange, OneOf, Range, SameLabel, just_under
from ..formula import ALWAYS, NEVER, And, Concept, Formula, Or, Score, Total
from ..frame import Attribute
from ..rewrite.transform import join, spliced
from ..text import name_text
from . import values
from .names import folded, is_quoted
from .scope import Scope, comparison
from .tokens import Token

#: What stands on one side of a sign. A `Comparison` is here a ratio or a difference.
Subject = Attribute | Score | Comparison

_SPELLINGS = {"<=": "≤", "=<": "≤", "⩽": "≤", ">=": "≥", "=>": "≥", "⩾": "≥"}
_MIRRORED = {"<": ">", "≤": "≥", ">": "<", "≥": "≤", "=": "=", "≠": "≠"}
_TESTS = {"<": operator.lt, "≤": operator.le, ">": operator.gt, "≥": operator.ge}


def sign_of(token: Token) -> str:
    return {"EQUAL": "=", "UNEQUAL": "≠"}.get(token.kind) or _SPELLINGS.get(token.text, token.text)


class Conditions:
    """`named` gives a definition by its name, or None if the text has none of that name."""

    def __init__(
        self, scope: Scope, named: Callable[[str, Token], Concept | Score | None], is_old: bool
    ) -> None:
        self._scope, self._named, self._is_old = scope, named, is_old
        #: The orders of labels that the text states.
        self.orders: dict[str, tuple[str, ...]] = {}

    def word(self, term: Token) -> Formula:
        """A constant, a concept, or a column of yes and no."""
        if folded(term.text) in ("true", "false"):
            return ALWAYS if folded(term.text) == "true" else NEVER
        found = self._find(term)
        if isinstance(found, Concept):
            return found
        if found is None:
            raise self._scope.unknown(term)
        if isinstance(found, Attribute) and (yes := self._scope.labels(found).of_truth("yes")):
            return OneOf(found.name, (yes,))
        raise term.slip("This needs a sign, such as = or >, and something to compare it with.")

    def comparison(self, left: Token, sign: str, right: Token) -> Formula:
        is_value = values.as_number(left.text) is not None
        if (is_value or self._find(left) is None) and self._find(right) is not None:
            # A slip in the first name must not be taken for a value.
            is_value = is_value or is_quoted(left) or left.text[0].isdigit()
        if is_value:
            left, sign, right = right, _MIRRORED[sign], left
        return self._compared(self._subject(left), sign, right)

    def chain(self, low: Token, first: str, middle: Token, second: str, high: Token) -> Formula:
        """`low < middle ≤ high` or the like, as one condition where there is one."""
        subject = self._subject(middle)
        if (first in "<≤") != (second in "<≤"):
            raise middle.slip("The signs on both sides of this must point the same way.")
        above = self._compared(subject, _MIRRORED[first], low)
        below = self._compared(subject, second, high)
        return _both(above, below) if first in "<≤" else _both(below, above)

    def membership(
        self, term: Token, listed: list[Token], negated: bool, opening: Token
    ) -> Formula:
        subject = self._subject(term)
        if isinstance(subject, Attribute) and subject.labels is not None:
            labels = (self._scope.label(subject, each) for each in listed)
            return OneOf(subject.name, tuple(dict.fromkeys(labels)), negated)
        if opening.text == "[" and len(listed) == 2:
            raise opening.slip("Write two values as {1, 5}, and an interval as 1 <= x <= 5.")
        return join([self._compared(subject, "≠" if negated else "=", t) for t in listed], negated)

    def _find(self, term: Token) -> Subject | Concept | None:
        # A name with a sign between spaces is printed in backticks, but was not by release 1.0.0.
        is_spaced = not (self._is_old or is_quoted(term)) and any(
            f" {sign} " in term.text for sign in "/−-"
        )
        if is_spaced and (pair := self._scope.pair(term)):
            return pair
        if (name := self._scope.names.find(term)) is None:
            return None if is_quoted(term) else self._scope.pair(term)
        return self._named(name, term) or self._scope.attributes[name]

    def _subject(self, term: Token) -> Subject:
        found = self._find(term)
        if found is None:
            raise self._scope.unknown(term)
        if not isinstance(found, Concept):
            return found
        if found.name in self._scope.attributes:
            return self._scope.attributes[found.name]
        raise term.slip(f"{name_text(found.name)} is true or false by itself, and takes no sign.")

    def _compared(self, subject: Subject, sign: str, term: Token) -> Formula:
        if isinstance(subject, Attribute) and subject.labels is not None:
            if sign in "=≠":
                return self._equality(subject, term, sign == "≠")
            return self._in_order(subject, sign, term)
        if sign == "≠":
            sides = (self._compared(subject, each, term) for each in "<>")
            return Or(tuple(spliced(sides, False)))
        if isinstance(subject, Score):
            return _total(subject, sign, term)
        if isinstance(subject, Comparison):
            return _with_side(subject, sign, values.side(subject, term))
        is_name = term.text[0].isalpha() or term.text[0] in "`_" or is_quoted(term)
        if is_name and values.as_number(term.text) is None and not self._is_value(term):
            return _with_side(comparison(subject, self._scope.column(term), False, term), sign, 0.0)
        column = Range(subject.name, is_time=subject.is_time)
        return _with_side(column, sign, values.side(column, term))

    def _is_value(self, term: Token) -> bool:
        """Whether a term in quotes is rather a number or a date than a column's name."""
        return is_quoted(term) and term.text[0] != "`" and self._scope.columns.find(term) is None

    def _equality(self, attribute: Attribute, term: Token, negated: bool) -> Formula:
        other = self._other_column(attribute, term)
        if other is None:
            return OneOf(attribute.name, (self._scope.label(attribute, term),), negated)
        if other.labels is None:
            raise term.slip(f"{name_text(other.name)} has no labels to compare.")
        return SameLabel(attribute.name, other.name, negated)

    def _other_column(self, attribute: Attribute, term: Token) -> Attribute | None:
        """A bare word that is both a label and a column is the column if that could match."""
        if is_quoted(term):
            return self._scope.column(term) if term.text[0] == "`" else None
        if self._scope.find_label(attribute, term) is None:
            return None if self._scope.columns.find(term) is None else self._scope.column(term)
        other = self._scope.attributes.get(term.text)
        if other is None or other is attribute or name_text(other.name) != term.text:
            return None
        return None if set(other.labels or ()).isdisjoint(attribute.labels or ()) else other

    def _in_order(self, attribute: Attribute, sign: str, term: Token) -> Formula:
        name, labels = attribute.name, attribute.labels or ()
        numbers = {label: n for label in labels if (n := values.as_number(label)) is not None}
        if name not in self.orders and len(numbers) == len(labels):
            value = values.number(term)
            return OneOf(name, tuple(each for each in labels if _TESTS[sign](numbers[each], value)))
        order = self.orders.get(name, labels)
        if (label := self._scope.label(attribute, term)) not in order:
            raise term.slip(f"The order of {name_text(name)} leaves this label out.")
        position = order.index(label) + {"<": -1, ">": 1}.get(sign, 0)
        if not 0 <= position < len(order):
            return NEVER
        if sign in "<≤":
            return LabelRange(name, order, last=order[position])
        return LabelRange(name, order, first=order[position])


def _with_side(quantity: Range | Comparison, sign: str, value: float) -> Formula:
    low = {">": value, "≥": just_under(value), "=": just_under(value)}.get(sign)
    high = {"<": just_under(value), "≤": value, "=": value}.get(sign)
    return replace(quantity, low=low, high=high)


def _total(score: Score, sign: str, term: Token) -> Formula:
    value = values.number(term)
    if not abs(value) < 2**53:
        raise term.slip("No score comes near this number.")
    up, down = math.ceil(value), math.floor(value)
    least = {">": down + 1, "≥": up, "=": up}.get(sign)
    return Total(score, least, {"<": up - 1, "≤": down, "=": down}.get(sign))


def _both(above: Formula, below: Formula) -> Formula:
    match above, below:
        case Range(), Range():
            return replace(above, high=below.high)
        case Comparison(), Comparison() if above.other == below.other:
            return replace(above, high=below.high)
        case LabelRange(), LabelRange():
            return replace(above, last=below.last)
        case Total(), Total():
            return replace(above, most=below.most)
        case OneOf(), OneOf():
            return replace(above, labels=tuple(n for n in above.labels if n in below.labels))
    return And((above, below))
