import tracemalloc

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
import strategies
from Orange.data import (
    ContinuousVariable,
    DiscreteVariable,
    Domain,
    Instance,
    StringVariable,
    Table,
    TimeVariable,
)
from Orange.data.table import DomainTransformationError
from strategies import model_of

from orangecontrib.deeprules import with_concepts
from orangecontrib.deeprules.logic.conditions import Missing, OneOf, Range, SameLabel
from orangecontrib.deeprules.logic.evaluate import Truth
from orangecontrib.deeprules.logic.formula import And, Or
from orangecontrib.deeprules.logic.frame import Attribute

IRIS = Table("iris")
MODEL = model_of(
    And((Range("petal length", 2.5), Range("petal width", None, 1.7))),
    Range("petal length", 2.5),
    domain=IRIS.domain,
)
EXPECTED = np.where(IRIS.X[:, 2] <= 2.5, 0, np.where(IRIS.X[:, 3] <= 1.7, 1, 2))


def with_classes(*labels, name="iris"):
    domain = Domain(IRIS.domain.attributes, DiscreteVariable(name, labels))
    return Table.from_numpy(domain, IRIS.X, np.zeros(150))


@pytest.mark.parametrize(
    "data",
    [
        IRIS,
        IRIS.X,
        IRIS.X.tolist(),
        list(IRIS),
        sp.coo_matrix(IRIS.X),
        IRIS.to_sparse(),
        IRIS[:, ["petal width", "petal length"]],
        IRIS.transform(Domain([], None, IRIS.domain.attributes)),
        pd.DataFrame(IRIS.X[:, 2:], columns=["petal length", "petal width"]),
    ],
    ids=["table", "array", "lists", "rows", "sparse array", "sparse", "used", "metas", "frame"],
)
def test_any_form_of_the_data(data):
    np.testing.assert_array_equal(MODEL(data), EXPECTED)
    np.testing.assert_array_equal(MODEL(data, MODEL.Probs).argmax(axis=1), EXPECTED)
    np.testing.assert_array_equal(MODEL.branches(data), (EXPECTED - 1) % 3)
    assert MODEL.nodes(data).query("Kind == 'outcome'").Rows.tolist() == [
        *np.bincount((EXPECTED - 1) % 3)
    ]


def test_one_row_gives_one_prediction():
    in_metas = IRIS.transform(Domain([], None, IRIS.domain.attributes))
    forms = IRIS[60], Instance(IRIS.domain, IRIS[60]), IRIS.X[60], [*IRIS.X[60]], in_metas[60]
    for row in (*forms, IRIS.to_sparse()[60]):
        value, probabilities = MODEL(row, MODEL.ValueProbs)
        assert (value, probabilities.tolist()) == (1, [0.1, 0.8, 0.1])
        assert MODEL.explain(row).label == MODEL.predict_labels(row) == "Iris-versicolor"


def test_lists_may_hold_new_labels_and_missing_values():
    domain = strategies.domain_of([Attribute("a", ("p", "q"))])
    model = model_of(OneOf("a", ("p",), True), Missing("a"), domain=domain)
    assert model([["p"], ["q"], ["new"], ["?"], [None], ["q", "no"]]).tolist() == [0, 1, 1, 2, 2, 1]
    assert model(np.array([["p"], ["new"], ["?"]])).tolist() == [0, 1, 2]
    with pytest.raises(ValueError, match="each of the 4 attributes .* not 3"):
        MODEL([1, 2, 3])


def test_no_rows():
    assert [each.shape for each in MODEL(IRIS[:0], MODEL.ValueProbs)] == [(0,), (0, 3)]


def test_many_blocks_and_parts_of_a_frame():
    picked = np.random.default_rng(0).integers(0, 150, 70_001)
    for table in IRIS[picked], IRIS[picked].to_sparse():
        np.testing.assert_array_equal(MODEL(table), EXPECTED[picked])
        for part in slice(9, 99), slice(99, 9, -2), picked[:9], picked == 7:
            found = MODEL.rules.predict(Truth(MODEL.frame(table).take(part)))
            np.testing.assert_array_equal(found, EXPECTED[picked][part])


def test_a_sparse_table_is_not_made_dense():
    domain = strategies.domain_of([Attribute(f"word {i}") for i in range(2000)])
    table = Table.from_numpy(domain, sp.eye(100_000, 2000, format="csr"), np.zeros(100_000))
    model = model_of(Or(tuple(Range(f"word {i}", 0) for i in range(100))), domain=domain)
    tracemalloc.start()
    values = model(table)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert np.flatnonzero(values).tolist() == list(range(100))
    assert peak < 100_000 * 100 * 8 / 4


def test_classes_are_numbered_as_in_the_table():
    table = with_classes("other", *IRIS.domain.class_var.values[::-1])
    values, probabilities = MODEL(table, MODEL.ValueProbs)
    np.testing.assert_array_equal(values, 3 - EXPECTED)
    np.testing.assert_array_equal(MODEL(table), values)
    np.testing.assert_array_equal(probabilities[:, :0:-1], MODEL(IRIS, MODEL.Probs))


def test_a_class_that_the_table_lacks():
    table = with_classes("Iris-virginica", "Iris-setosa")
    values, probabilities = MODEL(table, MODEL.ValueProbs)
    np.testing.assert_array_equal(values, probabilities.argmax(axis=1))
    np.testing.assert_allclose(probabilities[0], [1 / 9, 8 / 9])
    np.testing.assert_array_equal(MODEL.predict_labels(table), MODEL.predict_labels(IRIS))


def test_another_target_is_refused():
    with pytest.raises(DomainTransformationError, match="'iris' cannot predict 'price'"):
        MODEL(with_classes("low", name="price"))


def test_an_absent_column_is_named():
    for use in MODEL, MODEL.explain, MODEL.data_to_model_domain:
        with pytest.raises(DomainTransformationError, match="no column 'petal width'"):
            use(IRIS[:1, :3])


@pytest.mark.parametrize("kind", [DiscreteVariable, StringVariable, TimeVariable])
def test_a_column_of_another_type_is_named(kind):
    domain = Domain([ContinuousVariable("petal length")], None, [kind("petal width")])
    with pytest.raises(DomainTransformationError, match="'petal width' is .* but numeric"):
        MODEL(Table.from_domain(domain, 2))


def test_an_array_of_the_wrong_width_is_refused():
    with pytest.raises(ValueError, match=r"4 attributes, but its shape is \(150, 3\)"):
        MODEL(IRIS.X[:, :3])


def test_a_code_without_a_label_is_an_unseen_label():
    domain = strategies.domain_of([Attribute("a", ("p", "q")), Attribute("b", ("q", "p"))])
    codes = np.array([[0, 7], [0, -1], [0, np.nan], [0, 1]])
    assert model_of(SameLabel("a", "b", True), domain=domain)(codes).tolist() == [1, 1, 0, 0]
    assert model_of(OneOf("b", ("p",), True), domain=domain)(codes).tolist() == [1, 1, 0, 0]
    assert model_of(Missing("b"), domain=domain)(codes).tolist() == [0, 0, 1, 0]


def test_conversion_recodes_labels_in_another_order():
    model, rows = (
        model_of(OneOf("a", ("p",)), domain=strategies.domain_of([Attribute("a", ("p", "q"))])),
        [[0], [1]],
    )
    table = Table.from_numpy(strategies.domain_of([Attribute("a", ("q", "p"))]), rows, [0, 0])
    assert model(model.data_to_model_domain(table).X).tolist() == model(table).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (MODEL, "data"),
        (MODEL.explain, "data"),
        (MODEL.to_text, "width"),
        (MODEL.to_sql, "table"),
        (MODEL.from_json, "source"),
        (lambda wrong: with_concepts(MODEL, wrong), "table"),
    ],
)
def test_an_argument_of_the_wrong_type_is_named(call, name):
    with pytest.raises(TypeError, match=f"{name} must be .*, not dict"):
        call({})
