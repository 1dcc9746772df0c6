"""Reading a decision list from text: what a model prints, and what people type.

Text is split into `tokens`, which the `grammar` arranges as a tree. `model` then gives the tree its
meaning on a table's columns. None of the text is ever run.
"""

from collections.abc import Sequence
from contextlib import suppress

from ..frame import Attribute
from ..rules import DecisionList
from .blanks import TypicalOf
from .errors import MAX_LENGTH, MAX_NESTING, ParseError, Slip
from .grammar import syntax_tree
from .model import Reader
from .repairs import bare_phrases, respellings
from .tokens import tokens

__all__ = ["MAX_LENGTH", "MAX_NESTING", "ParseError", "parse"]


def parse(
    text: str, attributes: Sequence[Attribute], target: Attribute, typical: TypicalOf | None = None
) -> DecisionList:
    """The rules that a text states, with even shares: they are still to be counted.

    Where the text does not say what a column's blanks mean, `typical` is asked for their value.
    Without it they fail every condition.

    >>> from orangecontrib.deeprules.logic.text import formula_text
    >>> columns = [Attribute("age"), Attribute("smoker", ("no", "yes"))]
    >>> ill = Attribute("ill", ("0", "1"))
    >>> rules = parse("if Age >= 60 and smoker = yes then 1 else 0", columns, ill)
    >>> print(formula_text(rules.formulas[0]))
    age ≥ 60 AND smoker = "yes"
    >>> try:
    ...     parse("IF aeg > 60 THEN 1 ELSE 0", columns, ill)
    ... except ParseError as error:
    ...     print(error)
    Line 1, column 4: No column or definition is named 'aeg'. Did you mean age?
    """
    if len(text) > MAX_LENGTH:
        reason = f"The text has {len(text):,} characters, and the limit is {MAX_LENGTH:,}."
        raise ParseError(reason, 1, 1, 0, 0)

    def read(source: str, phrases: Sequence[str] = ()) -> DecisionList:
        tree, figures = syntax_tree(tokens(source, phrases))
        return Reader(tree, figures, attributes, target, typical).rules()

    try:
        return read(text)
    except Slip as first:
        slip = first
    # Names and labels may have been typed without the quotes that they need.
    if phrases := bare_phrases(text, [*attributes, target]):
        try:
            return read(text, phrases)
        except Slip as second:
            is_in_phrase = any(each.casefold() in _line(text, slip).casefold() for each in phrases)
            slip = second if is_in_phrase else slip
    for repaired, misspelling in respellings(text, phrases, slip):
        with suppress(Slip):
            read(repaired, phrases)
            slip = misspelling
            break
    raise ParseError.of(slip, text)


def _line(text: str, slip: Slip) -> str:
    return text[: slip.start].rpartition("\n")[2] + text[slip.start :].partition("\n")[0]
