"""The grammar, which Lark turns into an LALR parser when it is first needed."""

from collections.abc import Iterator, Sequence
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

_IGNORED = ("COMMENT", "FIGURES", "WHERE", "SEMICOLON")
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


def syntax_tree(tokens: Sequence[Token]) -> Node:
    import lark

    if not any(token.kind in ("IF", "ALWAYS") for token in tokens):
        first = next((each for each in tokens if each.kind not in _IGNORED), Token("", "", 0, 0))
        raise first.slip("There is no rule. Write IF, a condition, THEN, a class, ELSE, a class.")
    parser, end = _parser().parse_interactive(""), 0
    for token in _significant(tokens):
        try:
            parser.feed_token(lark.Token(token.kind, token))
        except lark.UnexpectedToken:
            reason = f"Expected {_wanted(parser)}, but found {cited(token.text)}."
            raise token.slip(reason) from None
        end = token.end
    try:
        return parser.feed_eof()
    except lark.UnexpectedToken:
        raise Slip(f"Expected {_wanted(parser)}, but the text ends.", end, end) from None


def _wanted(parser: Any) -> str:
    accepted = parser.accepts()
    return next((words for kind, words in _WANTED.items() if kind in accepted), "something else")


def _significant(tokens: Sequence[Token]) -> Iterator[Token]:
    """The tokens that the grammar speaks of, as long as their brackets match."""
    kept = [token for token in tokens if token.kind not in _IGNORED]
    opened: list[Token] = []
    for token, following in zip(kept, [*kept[1:], None], strict=False):
        if token.kind == "STRAY":
            raise token.slip("This quote is not closed on its line.")
        if token.kind == "OPEN":
            opened.append(token)
            if len(opened) > MAX_NESTING:
                raise token.slip(TOO_DEEP)
        elif token.kind == "CLOSE" and not (opened and _CLOSING[opened.pop().text] == token.text):
            raise token.slip("This bracket closes none of its kind.")
        elif opened and token.kind == "THEN":
            break
        if token.kind != "COMMA" or not following or following.kind not in _AFTER_SPARE_COMMA:
            yield token
    if opened:
        raise opened[-1].slip("This bracket is never closed.")
