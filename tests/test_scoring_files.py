"""A file to score may be read as other kinds of columns than the training file was."""

import pickle

import numpy as np
import pandas as pd
import pytest
from Orange.data import Domain, Table
from Orange.data.table import DomainTransformationError
from Orange.preprocess import Discretize, Impute, Normalize

from orangecontrib.deeprules import DeepRuleClassifier, DeepRuleLearner, RuleModel


@pytest.fixture
def write(tmp_path):
    def write(header, rows):
        path = tmp_path / "rows.csv"
        path.write_text("\n".join([header, *rows]), encoding="utf-8")
        return str(path)

    return write


def training_table(write, cells):
    rows = [f"{cell},{'ab'[index % 2]}" for index, cell in enumerate(cells * 20)]
    data = Table(write("x,y", rows))
    return data.transform(Domain([data.domain["x"]], data.domain["y"]))


def model_of(write, cells, condition):
    return DeepRuleClassifier.from_text(
        f'IF {condition} THEN "a" ELSE "b"', training_table(write, cells)
    )


def scoring_file(write, cells):
    return write("x,id", [f"{cell},{index + 0.5}" for index, cell in enumerate(cells)])


@pytest.mark.parametrize(
    ("training", "condition", "cells", "expected"),
    [
        ("0 1 4", "x >= 1", "0 1 ?", "baa"),
        ("0 1 4", "x > 1", "1 2", "ba"),
        ("0 1 4", "x >= 1", "TRUE FALSE TRUE TRUE", "abaa"),
        ("0 1", 'x = "1"', "0 1 4 ?", "babb"),
        ("0 1", 'x ≠ "1"', "0.0 1.0 0.5", "aba"),
        ("0.0 1.0", 'x = "1.0"', "1 0 1 1", "abaa"),
        ("TRUE FALSE", 'x = "TRUE"', "true false true true", "abaa"),
        ("False True", 'x = "False"', "1 0", "ba"),
        ("0 1", 'x = "1"', "True False True True", "abaa"),
        ("X 01 02 03", 'x = "02"', "01 02 03", "bab"),
        ("4+ 1 2 3", 'x ≠ "4+"', "1 2 3", "aaa"),
        ("red green blue", 'x = "green"', "red green blue pink", "babb"),
        ("Zürich Bern", 'x = "Zürich"', "Zu\u0308rich Bern Bern Bern", "abbb"),
        ("red green green", 'x = "green"', "? ?", "aa"),
        ("2020-01-01 2021-01-01 2022-01-01", "x > 2020-06-01", "? ?", "aa"),
        ("2020-01-01 2021-01-01 2022-01-01", "x > 2020-06-01", "2020-05-05 2020-07-07", "ba"),
    ],
)
def test_cells_mean_what_they_say(write, training, condition, cells, expected):
    model = model_of(write, training.split(), condition)
    path = scoring_file(write, cells.split())
    table, frame = Table(path), pd.read_csv(path)
    stored = DeepRuleClassifier.from_json(model.to_json()), pickle.loads(pickle.dumps(model))
    for twin in model, *stored:
        assert "".join(twin.predict_labels(table)) == expected
        assert "".join(twin.predict_labels(frame)) == expected
        assert "".join(twin.explain(row).label for row in table) == expected
    assert "".join(RuleModel.from_json(model.to_json()).predict_labels(frame)) == expected


@pytest.mark.parametrize("preprocessor", [Normalize(), Impute(), Discretize()])
def test_only_0_and_1_behind_a_preprocessor(write, preprocessor):
    model = DeepRuleLearner(preprocessors=preprocessor)(training_table(write, ["0", "1", "0", "4"]))
    table = Table(scoring_file(write, ["1", "0"]))
    assert table.domain["x"].is_discrete
    assert "".join(model.predict_labels(table)) == "ba"
    assert "".join(model.predict_labels(model.data_to_model_domain(table).X)) == "ba"


@pytest.mark.parametrize(
    ("training", "condition", "cells", "message"),
    [
        ("0 1 4", "x > 1", "1 2 - 1 1 1", "'x' is text in the data, but numeric.*holds '-'"),
        ("0 1 4", "x > 1", "0.5 1.5 2.5 #DIV/0!", "'x' is text .*holds '#DIV/0!'"),
        ("red green", 'x = "red"', "0.5 1.5", "'x' is numeric in the data, but categorical"),
        ("2020-01-01 2021-01-01", "x > 2020-06-01", "1/2/20 " * 3, "but a time.*holds '1/2/20'"),
    ],
)
def test_cells_that_do_not_fit_are_named(write, training, condition, cells, message):
    model, path = model_of(write, training.split(), condition), scoring_file(write, cells.split())
    with pytest.raises(DomainTransformationError, match=message):
        model(Table(path))
    with pytest.raises(ValueError, match=message):
        model(pd.read_csv(path))


def test_classes_may_be_spelled_otherwise(write):
    model = DeepRuleLearner()(Table(write("x,c#y", ["0.5,FALSE", "2.5,TRUE"] * 20)))
    table = Table(write("x,c#y", ["2.5,true", "0.5,false"] * 2))
    np.testing.assert_array_equal(model(table), table.Y)
    assert model.confusion(table).counts.tolist() == [[2, 0], [0, 2]]
