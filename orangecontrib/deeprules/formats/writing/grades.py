"""The arithmetic of `logic.grades`, for models stored in format 1."""

from ...logic.grades import LEAD
from ...logic.rules import DecisionList
from .code import Code
from .writer import Writer


def estimates(writer: Writer, rules: DecisionList) -> list[Code]:
    """Each class's probability, before the predicted class is put first."""
    one = writer.number(1)

    def one_in(log_odds_against: Code) -> Code:
        return writer.infix("+", [one, writer.exp(log_odds_against)])

    found = [writer.number(0)] * len(rules.classes)
    passed: list[Code] = []
    for grade in rules.grades[:-1]:
        total = writer.sum([node for node, _ in grade.terms], [each for _, each in grade.terms])
        log_odds = writer.named(
            "log odds", writer.infix("+", [writer.number(grade.intercept), total])
        )
        own = one_in(writer.infix("-", [writer.number(0), log_odds]))
        found[grade.outcome] = writer.infix("/", [one, *passed, own])
        passed.append(one_in(log_odds))
    found[rules.grades[-1].outcome] = writer.infix("/", [one, *passed])
    return found


def graded_probability(writer: Writer, rules: DecisionList, wanted: int, outcome: int) -> Code:
    """The probability of class number `wanted`, for rows that are given class `outcome`."""
    shares, lead = estimates(writer, rules), writer.number(LEAD)
    own, rivals = shares[outcome], shares[:outcome] + shares[outcome + 1 :]
    if not rivals:
        return own
    is_ahead = writer.infix("<=", [writer.infix("*", [lead, writer.greatest(rivals)]), own])
    raised = writer.infix("*", [lead, writer.greatest(shares)])
    whole = writer.infix("+", [writer.infix("-", [writer.number(1), own]), raised])
    clipped = writer.infix("/", [raised if wanted == outcome else shares[wanted], whole])
    return writer.choice([(is_ahead, shares[wanted])], clipped)
