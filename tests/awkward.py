"""Tables that users bring and that trip learners, each with what must come of it."""

import numpy as np
import scipy.sparse as sp
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table, TimeVariable

ROWS = 60
Y = np.repeat([0.0, 1.0], [36, 24])
#: Decides the class, at one of its deciles.
SIGNAL = np.arange(ROWS, dtype=float)
NOISE = np.random.default_rng(0).random(ROWS)
TARGET = DiscreteVariable("y", ("no", "yes"))
X = ContinuousVariable("x")


def table(columns, y=Y, target=TARGET, weights=None, matrix=np.asarray):
    """`columns` maps variables to their values."""
    x = np.array(list(columns.values()), float).reshape(len(columns), len(y)).T.copy()
    return Table.from_numpy(Domain(list(columns), target), matrix(x), np.array(y), W=weights)


def labels(name, count):
    return DiscreteVariable(name, [f"{name}{index}" for index in range(count)])


def beside_signal(variable, values):
    return table({variable: np.broadcast_to(values, ROWS), X: SIGNAL})


def with_infinities(values):
    data = table({X: SIGNAL})
    with data.unlocked():  # A new table turns them into missing values; an edit does not.
        data.X[:, 0] = values
    return data


def untidy_sparse():
    """Rows out of order, stored zeros, and cells that are stored in two parts."""
    data = table({X: Y}, matrix=sp.csc_matrix)
    rows = np.tile(np.arange(ROWS)[::-1], 2)
    parts = np.r_[NOISE.round(), Y[::-1] - NOISE.round()]
    with data.unlocked_reference():
        data.X = sp.csc_matrix((parts, rows, [0, len(rows)]), (ROWS, 1))
    return data


def thousands_of_labels():
    codes = np.r_[np.arange(1, 3000), np.zeros(300)]
    return table({labels("code", 3000): codes}, codes == 0)


def in_any_script():
    city = DiscreteVariable("città \"'<b>", ("東京", "القاهرة", "O'Hare {0} %s\\"))
    target = DiscreteVariable("класс", ("<15.75", "✓ 'ναι'"))
    columns = {city: 1 + (SIGNAL % 2), ContinuousVariable("血糖 > 120"): SIGNAL}
    return table(columns, Y * (SIGNAL % 2), target)


#: A right model predicts the class of every row that has one and has weight.
LEARNABLE = {
    "one row": lambda: table({X: [1]}, [1.0]),
    "one class": lambda: table({X: SIGNAL}, np.ones(ROWS)),
    "a target with one label": lambda: table({X: SIGNAL}, np.zeros(ROWS), labels("y", 1)),
    "classes with no rows": lambda: table({X: SIGNAL}, 1 + 2 * Y, labels("y", 5)),
    "rows with no class": lambda: table({X: SIGNAL}, np.where(SIGNAL % 6, Y, np.nan)),
    "one class and missing ones": lambda: table({X: SIGNAL}, np.where(Y, 1, np.nan)),
    "a constant column": lambda: beside_signal(ContinuousVariable("c"), 7),
    "a constant label": lambda: beside_signal(labels("c", 1), 0),
    "a duplicate column": lambda: beside_signal(ContinuousVariable("twin"), SIGNAL),
    "an all-missing number": lambda: beside_signal(ContinuousVariable("m"), np.nan),
    "an all-missing label": lambda: beside_signal(labels("m", 2), np.nan),
    "a column with no labels": lambda: beside_signal(labels("m", 0), np.nan),
    "missing values": lambda: table({X: np.where(SIGNAL < 10, np.nan, Y)}),
    "an identifier": lambda: beside_signal(labels("id", ROWS), SIGNAL),
    "thousands of labels": thousands_of_labels,
    "some infinities": lambda: with_infinities(np.r_[-np.inf, SIGNAL[1:-1], np.inf]),
    "only infinities": lambda: with_infinities(np.where(Y, np.inf, -np.inf)),
    "infinity as the sign": lambda: with_infinities(np.where(Y, np.inf, NOISE)),
    "minus infinity as the sign": lambda: with_infinities(np.where(Y, -np.inf, NOISE)),
    "very large values": lambda: table({X: np.where(Y, 1.7e308, -1.7e308)}),
    "very large neighbours": lambda: table({X: np.where(Y, 1.797e308, 1.796e308)}),
    "very small values": lambda: table({X: SIGNAL * 5e-324}),
    "very close values": lambda: table({X: 1 + SIGNAL * np.finfo(float).eps}),
    "large integers": lambda: table({X: 2.0**52 + SIGNAL}),
    "dates": lambda: table({TimeVariable("day", have_date=1): 86_400 * (SIGNAL - 50)}),
    "milliseconds": lambda: table(
        {TimeVariable("t", have_date=1, have_time=1): 1.7e9 + SIGNAL / 1000}
    ),
    "zero weights": lambda: table(
        {X: SIGNAL}, np.where(SIGNAL % 6, Y, 1 - Y), weights=np.sign(SIGNAL % 6)
    ),
    "a class with no weight": lambda: table({X: SIGNAL}, weights=Y.copy()),
    "fractional weights": lambda: table({X: SIGNAL}, weights=(1 + NOISE) / 1000),
    "huge weights": lambda: table({X: SIGNAL}, weights=(1 + NOISE) * 8e307),
    "sparse rows": lambda: table({X: Y, labels("c", 2): NOISE.round()}, matrix=sp.csr_matrix),
    "sparse negative values": lambda: table({X: -Y * (1 + NOISE)}, matrix=sp.csc_matrix),
    "sparse labels": lambda: table({labels("c", 2): 1 - Y}, matrix=sp.csr_matrix),
    "sparse with missing values": lambda: table(
        {X: np.where(SIGNAL < 10, np.nan, Y)}, matrix=sp.csr_matrix
    ),
    "untidy sparse": untidy_sparse,
    "names in any script": in_any_script,
}

#: A right model is constant, and predicts the first class.
UNINFORMATIVE = {
    "no features": lambda: table({}),
    "only constant columns": lambda: table({X: np.ones(ROWS), labels("c", 2): np.ones(ROWS)}),
    "only missing values": lambda: table({X: np.full(ROWS, np.nan)}),
    "only sparse zeros": lambda: table({X: np.zeros(ROWS)}, matrix=sp.csr_matrix),
}

#: Each with words of the message that refuses it.
REFUSED = {
    "no rows": (lambda: table({X: []}, []), "no rows"),
    "only a header": (lambda: table({X: []}, [], ContinuousVariable("y")), "no rows"),
    "no row with a class": (lambda: table({X: SIGNAL}, Y * np.nan), "'y' is missing"),
    "only zero weights": (lambda: table({X: SIGNAL}, weights=Y * 0), "weight of zero"),
    "a negative weight": (lambda: table({X: SIGNAL}, weights=1 - 2 * Y), "row 37 has -1"),
    "a missing weight": (
        lambda: table({X: SIGNAL}, weights=np.where(Y, np.nan, 1)),
        "row 37 has nan",
    ),
    "a numeric target": (lambda: Table("housing"), "'MEDV' is numeric"),
    "no target": (lambda: table({X: SIGNAL}).transform(Domain([X])), "no target"),
    "two targets": (
        lambda: table({X: SIGNAL}, np.c_[Y, Y], [TARGET, labels("z", 2)]),
        "several targets .'y', 'z'",
    ),
}
