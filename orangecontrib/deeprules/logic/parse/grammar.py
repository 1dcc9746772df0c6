"""The grammar, which Lark turns into an LALR parser when it is first needed."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

from .errors import MAX_NESTING, TOO_DEEP, Slip, cited
from .tokens import Token

_GRAMMAR = """
start: _statement* _branches _statement*

_branches: ALWAYS outcome | branch+ ELSE outcome
branch: (IF | ELSE_IF) formula THEN outcome
outcome: TERM ((EQUAL | DEFINE) TERM)?

_statement: concept | score | order | typical | failing
concept: TERM (DEFINE | EQUAL) formula
score: TERM (DEFINE | EQUAL) (SUM item* | item+)
item: POINTS formula
order: TERM ORDERED TERM ((SIGN | COMMA) TERM)*
typical: STAND_FOR TERM EQUAL TERM (COMMA TERM EQUAL TERM)*
failing: FAIL_ON _terms

?formula: conjunction | conjunction (OR conjunction)+ -> any
?conjunction: literal | literal (AND literal)+ -> all
?literal: NOT literal -> negation
    | OPEN formula CLOSE -> group
    | COUNT OPEN (formula (COMMA formula)*)? CLOSE -> count
    | TERM -> word
    | TERM (SIGN | EQUAL | UNEQUAL) TERM -> comparison
    | TERM SIGN TERM SIGN TERM -> chain
    | TERM BETWEEN TERM AND TERM -> between
    | TERM (IN | NOT_IN) OPEN _terms? CLOSE -> membership
    | TERM (MISSING | KNOWN) -> blank
_terms: TERM (COMMA TERM)*

%declare ALWAYS IF ELSE_IF THEN ELSE TERM EQUAL UNEQUAL SIGN DEFINE SUM POINTS ORDERED STAND_FOR
%declare FAIL_ON AND OR NOT OPEN CLOSE COUNT COMMA BETWEEN IN NOT_IN MISSING KNOWN
"""

_IGNORED = ("COMMENT", "WHERE", "SEMICOLON")
_AFTER_SPARE_COMMA = ("POINTS", "THEN", "ELSE", "ELSE_IF", "CLOSE")
_CLOSING = {"(": ")", "[": "]", "{": "}"}
# What to ask for, by the first of these that the parser would accept.
_WANTED = {
    "THEN": "THEN, AND or OR",
    "ELSE": "ELSE IF, or a last ELSE with the class of all other rows",
    "CLOSE": "a closing bracket",
    "NOT": "a condition",
    "$END": "a definition or the end of the text",
    "IF": "IF",
    "TERM": "a name, a label or a number",
    "OPEN": "a list in braces",
    "DEFINE": "IF, or := after a name",
    "AND": "AND",
    "EQUAL": "=",
}


class Node(NamedTuple):
    """One use of a rule of the grammar."""

    rule: str
    tokens: list[Token]
    children: list["Node"]

    @property
    def terms(self) -> list[Token]:
        return [token for token in self.tokens if token.kind == "TERM"]


class _Nodes:
    """Lark calls this as it goes, so no recursion walks a tree of unchecked depth."""

    def __default__(self, rule: str, parts: list[Any], _meta: Any) -> Any:
        from lark import Tree

        if rule.startswith("_"):
            return Tree(rule, parts)
        children = [part for part in parts if isinstance(part, Node)]
        return Node(str(rule), [p.value for p in parts if not isinstance(p, Node)], children)


@cache
def _parser() -> Any:
    from lark import Lark

    return Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=_Nodes())


def syntax_tree(tokens: Iterable[Token]) -> tuple[Node, list[Token]]:
    """Also gives the brackets of figures. No token is asked for after the first slip."""
    import lark

    parser = _parser().parse_interactive("")
    figures: list[Token] = []
    first = last = Token("", "", 0, 0)
    has_rule = False
    try:
        for count, last in enumerate(_balanced(_significant(tokens, figures))):
            first = first if count else last
            has_rule |= last.kind in ("IF", "ALWAYS")
            parser.feed_token(lark.Token(last.kind, last))
    except lark.UnexpectedToken:
        if has_rule or (count > 1 and last.kind != "THEN"):
            raise last.slip(f"Expected {_wanted(parser)}, but found {cited(last.text)}.") from None
    if not has_rule:
        raise first.slip("There is no rule. Write IF, a condition, THEN, a class, ELSE, a class.")
    try:
        return parser.feed_eof(), figures
    except lark.UnexpectedToken:
        raise Slip(f"Expected {_wanted(parser)}, but the text ends.", last.end, last.end) from None


def _wanted(parser: Any) -> str:
    accepted = parser.accepts()
    return next((words for kind, words in _WANTED.items() if kind in accepted), "something else")


def _significant(tokens: Iterable[Token], figures: list[Token]) -> Iterator[Token]:
    """The tokens that the grammar speaks of. Brackets of figures are put aside."""
    comma = None
    for token in tokens:
        if token.kind == "STRAY":
            raise token.slip("This quote is not closed on its line.")
        if token.kind == "FIGURES":
            figures.append(token)
        elif token.kind not in _IGNORED:
            if comma and token.kind not in _AFTER_SPARE_COMMA:
                yield comma
            comma = token if token.kind == "COMMA" else None
            if not comma:
                yield token


def _balanced(tokens: Iterable[Token]) -> Iterator[Token]:
    """The same tokens, as long as their brackets match and they nest within the limit."""
    opened: list[Token] = []
    negations = 0
    for token in tokens:
        negations = negations + 1 if token.kind == "NOT" else 0
        if token.kind == "OPEN":
            opened.append(token)
        elif token.kind == "CLOSE" and not (opened and _CLOSING[opened.pop().text] == token.text):
            raise token.slip("This bracket closes none of its kind.")
        elif opened and token.kind == "THEN":
            break
        if len(opened) + negations > MAX_NESTING:
            raise token.slip(TOO_DEEP)
        yield token
    if opened:
        raise opened[-1].slip("This bracket is never closed.")
