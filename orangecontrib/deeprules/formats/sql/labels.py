"""A categorical column's cells as text, whatever type and collation a table gives them."""

from collections.abc import Callable, Iterable, Sequence

from ...logic.text import number_text
from ..writing.code import Code, atom, infix
from ..writing.columns import Column
from ..writing.writer import Cases
from .dialects import Dialect


class Labels:
    def __init__(self, dialect: Dialect, column: Column, name: str) -> None:
        """`name` is the column's, quoted."""
        self._dialect, self._column, self._name = dialect, column, name
        # Behind a mark, spaces at the end count even where `=` would ignore them.
        self._end = "|" if dialect.pads_text and column.is_verbatim else ""

    @property
    def are_numerals(self) -> bool:
        column = self._column
        is_plain = all(label.replace(".", "").lstrip("-").isdigit() for label in column.numbers)
        return is_plain and 0 < len(column.numbers) == len(column.labels or ())

    def test(self, labels: Sequence[str], negated: bool, on_blank: bool) -> Code:
        listed = [each for label in labels for each in (label, *self._spellings(label))]
        if on_blank != negated:
            listed += self._column.blanks + ("NaN",) * self.are_numerals
        is_null = atom(f"{self._name} IS NULL", "IS")
        if not listed:
            test = atom(f"{self._name} IS NOT NULL", "IS") if negated else atom("1 = 0", "=")
        else:
            test = self._is_in(listed, negated)
        return infix("OR", [test, is_null]) if on_blank else test

    def comparable(
        self, choice: Callable[[Cases, Code], Code], as_numbers: bool, is_verbatim: bool
    ) -> Code:
        """The label, to compare with another column's. A blank gives the typical one, or NULL."""
        dialect, column, text = self._dialect, self._column, self._text()

        def literal(label: str) -> Code:
            is_padded = as_numbers and "." in label
            return atom(dialect.string(label.rstrip("0").rstrip(".") if is_padded else label))

        typical = literal(column.typical) if isinstance(column.typical, str) else atom("NULL")
        cases = [(self.test([], negated=False, on_blank=True), typical)]
        if as_numbers:
            shortest = atom(dialect.phrase("without zeros", text))
            cases.append((atom(f"{text} LIKE '%.%'", "LIKE"), shortest))
        for label in column.truths if as_numbers else {**column.truths, **column.numbers}:
            if spellings := self._spellings(label):
                cases.append((self._is_in(spellings), literal(label)))
        label_code = choice(cases, atom(text))
        return atom(dialect.phrase("exact", self._marked(str(label_code), is_verbatim)))

    def _spellings(self, label: str) -> list[str]:
        """The text that an engine makes of the label, if it is stored as another type."""
        column, found = self._column, []
        if label in column.numbers:
            shortest = number_text(column.numbers[label])
            whole, _, fraction = shortest.partition(".")
            found = [shortest, *(f"{whole}.{fraction:0<{places}}" for places in (1, 2))]
        if label in column.truths and self._dialect.has_booleans:
            found.append(str(column.truths[label]).lower())
        return [each for each in dict.fromkeys(found) if each not in (column.labels or ())]

    def _text(self) -> str:
        dialect, column = self._dialect, self._column
        may_be_typed = bool(column.numbers or column.truths) and not dialect.is_for_sqlite
        is_cast = dialect.casts_labels or column.is_verbatim or may_be_typed
        text = dialect.phrase("text", self._name) if is_cast else self._name
        return text if column.is_verbatim else dialect.phrase("trimmed", text)

    def _marked(self, text: str, is_verbatim: bool) -> str:
        return f"({text} + N'|')" if is_verbatim and self._dialect.pads_text else text

    def _is_in(self, listed: Iterable[str], negated: bool = False) -> Code:
        text = self._dialect.phrase("exact", self._marked(self._text(), self._column.is_verbatim))
        first, *others = (self._dialect.string(each + self._end) for each in listed)
        if not others:
            return atom(f"{text} {'<>' if negated else '='} {first}", "=")
        return atom(f"{text} {'NOT IN' if negated else 'IN'} ({', '.join([first, *others])})", "IN")
