"""What a text makes of blanks."""

from collections.abc import Callable, Iterable, Sequence

from ..conditions import Missing
from ..evaluate import Typical
from ..formula import Formula, columns, conditions
from .errors import Slip
from .grammar import Node
from .scope import Scope

#: Gives the typical values of the named columns.
TypicalOf = Callable[[Sequence[str]], Typical]


class Blanks:
    """A column's blanks mean what the text states, and are typical values where it is silent.

    A text that tests whether a column is missing is not silent on it.
    """

    def __init__(self, tree: Node, scope: Scope, typical_of: TypicalOf | None) -> None:
        self._typical_of = typical_of
        self._values: dict[str, float | str | None] = {}
        #: A slip waits for `typical`, so that any in the formulas is told first.
        self._slip: Slip | None = None
        pending = [tree]
        try:
            while pending:
                self._read(node := pending.pop(), scope)
                pending += node.children
        except Slip as slip:
            self._slip = slip

    def _read(self, node: Node, scope: Scope) -> None:
        if node.rule == "blank":
            self._values.setdefault(scope.column(node.terms[0]).name, None)
        elif node.rule == "failing":
            self._values |= {scope.column(term).name: None for term in node.terms}
        elif node.rule == "typical":
            for name, value in zip(node.terms[::2], node.terms[1::2], strict=True):
                column = scope.column(name)
                self._values[column.name] = scope.value(column, value)

    def is_filled(self, name: str) -> bool:
        if name not in self._values:
            found = self._typical_of([name]) if self._typical_of else ()
            self._values[name] = dict(found).get(name)
        return self._values[name] is not None

    def typical(self, formulas: Iterable[Formula]) -> Typical:
        if self._slip is not None:
            raise self._slip
        tests = (each for each in conditions(*formulas) if not isinstance(each, Missing))
        names = filter(self.is_filled, columns(*tests))
        return tuple((name, value) for name in names if (value := self._values[name]) is not None)
