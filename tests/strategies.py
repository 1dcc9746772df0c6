"""Random formulas, decision lists and tables for Hypothesis, and a naive reading of them.

All speak of the same columns. A row is a dictionary of labels, numbers and None.
"""

import math

import numpy as np
from hypothesis import strategies as st
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table, TimeVariable

from orangecontrib.deeprules import DeepRuleClassifier
from orangecontrib.deeprules.logic.conditions import (
    Comparison,
    LabelRange,
    Missing,
    OneOf,
    Range,
    SameLabel,
    just_under,
)
from orangecontrib.deeprules.logic.formula import (
    ALWAYS,
    And,
    AtLeast,
    Concept,
    Or,
    Score,
    Total,
    columns,
    distinct_nodes,
)
from orangecontrib.deeprules.logic.frame import Attribute, Frame
from orangecontrib.deeprules.logic.grades import Grade
from orangecontrib.deeprules.logic.rules import Branch, DecisionList, Goal

LABELS = ("red", "it's", '"<b>\\', "", "shade")
UNSEEN = ("new", "RED")
NUMBERS = (-1e300, -2.5, 0.0, 0.1, 0.1 + 0.2, 3.0, math.nextafter(5, 0), 5.0, 2.0**53)
TIMES = (-86400.0, 0.0, 1577836800.0, 1577880000.0, 1577880000.25, 1577923200.0)
#: What differences and ratios of numbers, and differences of times, are compared with.
QUOTIENTS = (-2.0, just_under(0.0), 0.0, 0.45, 1.0, just_under(2.0))
DURATIONS = (-86400.0, just_under(0.0), 0.0, 0.25, 43200.0, just_under(86400.0), 180 * 86400.0)
CLASSES = ("no", "<15.75", "o'clock")
ATTRIBUTES = (
    Attribute("colour", LABELS),
    Attribute("shade", LABELS[::-1]),
    Attribute('a "b" AND `c`\n', LABELS[:2]),
    Attribute("x"),
    Attribute("sugar > 120"),
    Attribute("čas", is_time=True),
    Attribute("opened", is_time=True),
)
_CATEGORICAL = [each for each in ATTRIBUTES if each.labels]


def _points(attribute):
    return TIMES if attribute.is_time else NUMBERS


def _sides(points):
    """Pairs of a lower and an upper side, of which one is often open."""
    ends = (None, *points, None)
    pairs = [(low, high) for at, low in enumerate(ends) for high in ends[at + 1 :]]
    pairs.remove((None, None))
    return st.sampled_from([pair for pair in pairs if None in pair]) | st.sampled_from(pairs)


def conditions_on(attribute):
    """Conditions on this column alone and, of labels, also between it and another."""
    name, labels, is_time = attribute
    missing = st.builds(Missing, st.just(name), st.booleans())
    if labels:
        listed = st.lists(st.sampled_from(labels), min_size=1, max_size=3, unique=True).map(tuple)
        others = st.sampled_from([each.name for each in _CATEGORICAL if each.name != name])
        one_of = st.builds(OneOf, st.just(name), listed, st.booleans())
        ordered = _sides(labels).map(lambda sides: LabelRange(name, labels, *sides))
        same = st.builds(SameLabel, st.just(name), others, st.booleans())
        return one_of | same | ordered | missing
    points = st.sampled_from([(just_under(point), point) for point in _points(attribute)])
    sides = _sides(_points(attribute)) | points
    return sides.map(lambda pair: Range(name, *pair, is_time)) | missing


def _comparisons(names, points, is_ratio, is_time):
    return st.builds(
        lambda pair, sides: Comparison(*pair, *sides, is_ratio, is_time),
        st.permutations(names),
        _sides(points),
    )


comparisons = st.one_of(
    _comparisons(("x", "sugar > 120"), QUOTIENTS, is_ratio=False, is_time=False),
    _comparisons(("x", "sugar > 120"), QUOTIENTS, is_ratio=True, is_time=False),
    _comparisons(("čas", "opened"), DURATIONS, is_ratio=False, is_time=True),
)
conditions = st.one_of(*map(conditions_on, ATTRIBUTES), comparisons)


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
def totals(draw, name="Score", leaves=conditions):
    """One to three comparisons of one score, whose points have either sign."""
    items = draw(st.lists(formulas(leaves, 3), min_size=1, max_size=4, unique=True))
    points = [draw(st.sampled_from([1, 2, 3, 5, -1, -2])) for _ in items]
    score = Score(name, tuple(items), tuple(points))
    sides = _sides(range(-2, 6)) | st.integers(-1, 3).map(lambda total: (total, total))
    return [Total(score, *pair) for pair in draw(st.lists(sides, min_size=1, max_size=3))]


scored_formulas = totals().flatmap(lambda some: formulas(conditions | st.sampled_from(some)))

goals = st.one_of(
    st.builds(Goal, st.just("miss_cost"), st.sampled_from([0.5, 5.0])),
    st.just(Goal("balanced")),
    st.builds(
        Goal,
        st.sampled_from(["min_recall", "min_precision"]),
        st.just(0.7),
        st.sampled_from([0.625, 0.75]),
    ),
)


@st.composite
def typical_values(draw, names, attributes=ATTRIBUTES):
    """What blanks stand for, in some of the named columns."""
    by_name = {each.name: each for each in attributes}
    chosen = (by_name[name] for name in names if name in by_name and draw(st.booleans()))
    return tuple(
        (each.name, draw(st.sampled_from(each.labels or _points(each)))) for each in chosen
    )


@st.composite
def _branches(draw, tests, is_counted):
    branches = []
    for formula in (*tests, ALWAYS):
        counts = draw(st.tuples(*[st.integers(0, 9)] * len(CLASSES)))
        shares = tuple((count + 1) / (sum(counts) + len(counts)) for count in counts)
        outcome = draw(st.integers(0, len(CLASSES) - 1))
        branches.append(Branch(formula, outcome, shares, counts if is_counted else ()))
    return tuple(branches)


@st.composite
def _grades(draw, tests):
    weights = st.floats(-5, 5)
    terms = st.lists(st.tuples(st.sampled_from(distinct_nodes(*tests)), weights), max_size=3)
    order = draw(st.permutations(range(len(CLASSES))))
    return tuple(Grade(each, draw(weights), tuple(draw(terms))) for each in order)


@st.composite
def decision_lists(draw, leaves=conditions, attributes=ATTRIBUTES):
    """With concepts, scores, repeated parts, several branches of one class, and either grades or
    typical values, counts and goals. `attributes` describe the columns of `leaves`.
    """
    shared = draw(st.lists(leaves, min_size=1, max_size=3))
    for number in range(1, draw(st.integers(0, 2)) + 1):
        shared.append(Concept(f"C{number}", draw(_operators(leaves | st.sampled_from(shared[:])))))
    tiers = []
    for name in ("Score", "Risk 2")[: draw(st.sampled_from([0, 0, 1, 1, 2]))]:
        tiers = draw(totals(name, leaves | st.sampled_from(shared[:])))
        shared += tiers
    tests = draw(st.lists(formulas(leaves | st.sampled_from(shared)), max_size=3 - len(tiers) // 2))
    tests += tiers
    if tests and draw(st.integers(0, 4)) == 4:
        return DecisionList(CLASSES, draw(_branches(tests, False)), draw(_grades(tests)))
    goal, focus = draw(st.none() | goals), st.integers(0, len(CLASSES) - 1)
    return DecisionList(
        CLASSES,
        draw(_branches(tests, draw(st.booleans()))),
        typical=draw(typical_values(columns(*tests), attributes)),
        focus=draw(focus if goal else st.none() | focus),
        goal=goal,
        is_weighted=draw(st.booleans()),
        remarks=draw(st.sampled_from([(), ("No <b>pair</b> of 'columns' says more.",)])),
    )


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


def holds(formula, row, typical=()):
    """A formula's truth on one row, straight from the definitions."""
    match formula:
        case Concept(_, body):
            return holds(body, row, typical)
        case And() | Or() | AtLeast():
            return sum(holds(child, row, typical) for child in formula.children) >= formula.k
        case Total(score, least, most):
            total = points_of(score, row, typical)
            return (least is None or total >= least) and (most is None or total <= most)
        case Missing(column, negated):
            return (row[column] is None) != negated
    values = [
        dict(typical).get(name) if row[name] is None else row[name] for name in formula.columns
    ]
    if None in values:
        return False
    value = values[0]
    match formula:
        case OneOf(_, labels, negated):
            return (value in labels) != negated
        case LabelRange(_, order, first, last):
            return (
                value in order
                and (first is None or order.index(value) >= order.index(first))
                and (last is None or order.index(value) <= order.index(last))
            )
        case SameLabel(negated=negated):
            return (value == values[1]) != negated
        case Comparison(is_ratio=is_ratio):
            value = _ratio(*values) if is_ratio else value - values[1]
    low, high = formula.low, formula.high
    return (low is None or value > low) and (high is None or value <= high)


def _ratio(above, below):
    return above / below if below else above * math.inf


def points_of(score, row, typical=()):
    pairs = zip(score.items, score.points, strict=True)
    return sum(points for item, points in pairs if holds(item, row, typical))


def branch_of(rules, row):
    return [holds(each.formula, row, rules.typical) for each in rules.branches].index(True)


def labels_of(rules, rows):
    return [rules.classes[rules.branches[branch_of(rules, row)].outcome] for row in rows]
