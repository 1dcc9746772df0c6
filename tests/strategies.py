"""Random formulas, decision lists and tables for Hypothesis, and a naive reading of them.

All speak of the same columns. A row is a dictionary of labels, numbers and None.
"""

import math

import numpy as np
from hypothesis import strategies as st
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table, TimeVariable

from orangecontrib.deeprules import DeepRuleClassifier
from orangecontrib.deeprules.logic.conditions import Missing, OneOf, Range, SameLabel
from orangecontrib.deeprules.logic.formula import ALWAYS, And, AtLeast, Concept, Or, distinct_nodes
from orangecontrib.deeprules.logic.frame import Attribute, Frame
from orangecontrib.deeprules.logic.grades import Grade
from orangecontrib.deeprules.logic.rules import Branch, DecisionList

LABELS = ("red", "it's", '"<b>\\', "", "shade")
UNSEEN = ("new", "RED")
NUMBERS = (-1e300, -2.5, 0.0, 0.1, 0.1 + 0.2, 3.0, math.nextafter(5, 0), 5.0, 2.0**53)
TIMES = (-86400.0, 0.0, 1577836800.0, 1577880000.0, 1577880000.25, 1577923200.0)
CLASSES = ("no", "<15.75", "o'clock")
ATTRIBUTES = (
    Attribute("colour", LABELS),
    Attribute("shade", LABELS[::-1]),
    Attribute('a "b" AND `c`\n', LABELS[:2]),
    Attribute("x"),
    Attribute("sugar > 120"),
    Attribute("čas", is_time=True),
)
_CATEGORICAL = [each for each in ATTRIBUTES if each.labels]


def _points(attribute):
    return TIMES if attribute.is_time else NUMBERS


def conditions_on(attribute):
    name, labels, is_time = attribute
    missing = st.builds(Missing, st.just(name), st.booleans())
    if labels:
        listed = st.lists(st.sampled_from(labels), min_size=1, max_size=3, unique=True).map(tuple)
        others = st.sampled_from([each.name for each in _CATEGORICAL if each.name != name])
        one_of = st.builds(OneOf, st.just(name), listed, st.booleans())
        return one_of | st.builds(SameLabel, st.just(name), others, st.booleans()) | missing
    sides = (None, *_points(attribute), None)
    ranges = [
        Range(name, low, high, is_time)
        for index, low in enumerate(sides)
        for high in sides[index + 1 :]
        if (low, high) != (None, None)
    ]
    one_sided = [each for each in ranges if None in (each.low, each.high)]
    return st.sampled_from(one_sided) | st.sampled_from(ranges) | missing


conditions = st.one_of([conditions_on(each) for each in ATTRIBUTES])


def _operators(children):
    return st.lists(children, min_size=2, max_size=4).flatmap(
        lambda parts: st.sampled_from(
            [And(tuple(parts)), Or(tuple(parts))]
            + [AtLeast(k, tuple(parts)) for k in range(2, len(parts))]
        )
    )


def formulas(leaves=conditions, max_leaves=10):
    return st.recursive(leaves, _operators, max_leaves=max_leaves)


@st.composite
def decision_lists(draw, leaves=conditions):
    """With concepts, repeated parts, several branches of one class, and sometimes grades."""
    shared = draw(st.lists(leaves, min_size=1, max_size=3))
    for number in range(1, draw(st.integers(0, 2)) + 1):
        shared.append(Concept(f"C{number}", draw(_operators(leaves | st.sampled_from(shared[:])))))
    tests = draw(st.lists(formulas(leaves | st.sampled_from(shared)), max_size=3))
    counts = st.tuples(*[st.integers(1, 9)] * len(CLASSES))
    branches = []
    for formula in (*tests, ALWAYS):
        each = draw(counts)
        shares = tuple(count / sum(each) for count in each)
        branches.append(Branch(formula, draw(st.integers(0, len(CLASSES) - 1)), shares))
    grades = ()
    if tests and draw(st.booleans()):
        weights = st.floats(-5, 5)
        terms = st.lists(st.tuples(st.sampled_from(distinct_nodes(*tests)), weights), max_size=3)
        order = draw(st.permutations(range(len(CLASSES))))
        grades = tuple(Grade(each, draw(weights), tuple(draw(terms))) for each in order)
    return DecisionList(CLASSES, tuple(branches), grades)


def cell_values(attribute):
    """Every value that a random row can have in a column."""
    if attribute.labels:
        return (*attribute.labels, *UNSEEN, None)
    return (*_points(attribute), *(() if attribute.is_time else (math.inf, -math.inf)), None)


def random_rows(seed, n_rows=40):
    random = np.random.default_rng(seed)
    choices = {each.name: cell_values(each) for each in ATTRIBUTES}
    return [
        {name: values[random.integers(len(values))] for name, values in choices.items()}
        for _ in range(n_rows)
    ]


#: Lists of rows with missing values, unseen labels and infinities.
rows = st.integers(0, 10_000).map(random_rows)


def frame_of(rows, seed=0):
    """The rows, with columns and labels in an order that depends on the seed."""
    random = np.random.default_rng(seed)
    attributes = []
    for index in random.permutation(len(ATTRIBUTES)):
        each = ATTRIBUTES[index]
        labels = each.labels and tuple(random.permutation(each.labels + UNSEEN).tolist())
        attributes.append(each._replace(labels=labels))

    def code(value, labels):
        return math.nan if value is None else labels.index(value) if labels else value

    matrix = [[code(row[name], labels) for name, labels, _ in attributes] for row in rows]
    return Frame(attributes, np.array(matrix, float).reshape(len(rows), len(attributes)))


def domain_of(attributes=ATTRIBUTES, classes=CLASSES):
    def variable(name, labels, is_time):
        if labels is not None:
            return DiscreteVariable(name, labels)
        return TimeVariable(name, have_date=1, have_time=1) if is_time else ContinuousVariable(name)

    return Domain([variable(*each) for each in attributes], DiscreteVariable("y", classes))


def table_of(rows, seed=0):
    frame = frame_of(rows, seed)
    table = Table.from_domain(domain_of(frame.attributes), len(rows))
    with table.unlocked():  # `from_numpy` would take infinities for missing values.
        table.X[:] = frame.matrix
        table.Y[:] = np.arange(len(rows)) % len(CLASSES)
    return table


def model_of(*formulas, domain=None):
    """IF the first formula THEN class 1, ELSE IF the second THEN class 2, …, ELSE class 0."""
    domain = domain_of() if domain is None else domain
    classes = tuple(domain.class_var.values)

    def branch(formula, outcome):
        shares = [0.2 / (len(classes) - 1)] * len(classes)
        shares[outcome] = 0.8
        return Branch(formula, outcome, tuple(shares))

    branches = [branch(each, number % len(classes)) for number, each in enumerate(formulas, 1)]
    return DeepRuleClassifier(domain, DecisionList(classes, (*branches, branch(ALWAYS, 0))))


models = decision_lists().map(lambda rules: DeepRuleClassifier(domain_of(), rules))


def holds(formula, row):
    """A formula's truth on one row, straight from the definitions."""
    match formula:
        case Concept(_, body):
            return holds(body, row)
        case And() | Or() | AtLeast():
            return sum(holds(child, row) for child in formula.children) >= formula.k
        case Missing(column, negated):
            return (row[column] is None) != negated
    value = row[formula.column]
    if value is None:
        return False
    match formula:
        case OneOf(_, labels, negated):
            return (value in labels) != negated
        case SameLabel(_, other, negated):
            return row[other] is not None and (value == row[other]) != negated
        case Range(_, low, high):
            return (low is None or value > low) and (high is None or value <= high)


def branch_of(rules, row):
    return next(index for index, each in enumerate(rules.branches) if holds(each.formula, row))


def labels_of(rules, rows):
    return [rules.classes[rules.branches[branch_of(rules, row)].outcome] for row in rows]
