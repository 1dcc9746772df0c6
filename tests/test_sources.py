"""Models that were trained behind preprocessors, on the table that the user started from."""

import math
import pickle
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import strategies
from exported import assert_exports_give, rows_of, run_python
from hypothesis import given, settings
from hypothesis import strategies as st
from Orange import preprocess as pp
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.data.table import DomainTransformationError
from Orange.modelling import TreeLearner
from Orange.preprocess import impute
from Orange.preprocess.transformation import Identity, Lookup, Normalizer
from Orange.projection import PCA
from Orange.widgets.data.owfeatureconstructor import FeatureFunc
from strategies import labels_of, model_of

from orangecontrib.deeprules import DeepRuleClassifier, DeepRuleLearner, RuleModel
from orangecontrib.deeprules.logic.conditions import (
    Comparison,
    LabelRange,
    Missing,
    OneOf,
    Range,
    SameLabel,
    just_under,
)
from orangecontrib.deeprules.logic.formula import columns, conditions
from orangecontrib.deeprules.logic.frame import Attribute
from orangecontrib.deeprules.logic.typical import typical_values
from orangecontrib.deeprules.orange.encoding import to_frame

IRIS = Table("iris")


def small_table(labels, seed):
    random = np.random.default_rng(seed)
    attributes = [Attribute("a", labels), Attribute("b", labels[::-1]), Attribute("x")]
    attributes += [Attribute("z"), Attribute("day", is_time=True)]
    numbers = random.integers(0, 9, (60, 2)) / 10
    days = 86400 * random.integers(18000, 18009, (60, 1))
    x = np.hstack([random.integers(0, len(labels), (60, 2)), numbers, days])
    x[random.random(x.shape) < 0.2] = np.nan
    return Table.from_numpy(strategies.domain_of(attributes), x, random.integers(0, 3, 60))


TRAINING = small_table(("p", "q", "r"), 0)
NEW = small_table(("new", "r", "N/A", "p", "q"), 1)


def each_column(change):
    def preprocess(data):
        changed = [change(data, variable) for variable in data.domain.attributes]
        flat = [each for some in changed for each in (some if type(some) is tuple else [some])]
        return data.transform(Domain(flat, data.domain.class_var))

    return preprocess


def merged(data, variable):
    if not variable.is_discrete:
        return variable.renamed(variable.name + "2")
    return DiscreteVariable(variable.name, ("q", "s"), Lookup(variable, np.array([0, 1, np.nan])))


def relabelled(data, variable):
    if not variable.is_discrete:
        return variable
    if variable.name == "a":
        return DiscreteVariable("a", ("q", "p", "r"), Identity(variable))
    return DiscreteVariable("renamed", ("q", "p", "s"), Identity(variable))


BINS = pp.Discretize(pp.discretize.EqualWidth(3))
CHAINS = {
    "normalize": [pp.Normalize(normalize_datetime=True)],
    "scale twice": [pp.Scale(), pp.Normalize(norm_type=pp.Normalize.NormalizeBySpan)],
    "discretize": [BINS],
    "impute": [pp.Impute()],
    "impute as value": [each_column(impute.AsValue())],
    "continuize": [pp.Continuize()],
    "signed": [pp.Continuize(zero_based=False)],
    "ordinal": [pp.Continuize(multinomial_treatment=pp.Continuize.AsOrdinal), BINS],
    "scaled ordinal": [pp.Continuize(multinomial_treatment=pp.Continuize.AsNormalizedOrdinal)],
    "merge and rename": [each_column(merged), pp.Impute()],
    "relabel": [each_column(relabelled)],
    "as for a linear model": [pp.Continuize(), pp.SklImpute(), pp.Normalize()],
    "all": [pp.Impute(), pp.Normalize(), BINS, pp.Continuize(), pp.Normalize()],
}


def conditions_on(table):
    found = []
    for variable in table.domain.attributes:
        name = variable.name
        found += [Missing(name), Missing(name, True)]
        if variable.is_continuous:
            values = np.unique(table.get_column(name))
            cuts = values[~np.isnan(values)].tolist()
            found += [Range(name, cut, None, variable.is_time) for cut in cuts]
            found += [Range(name, None, cut, variable.is_time) for cut in cuts]
            found += [Range(name, cuts[0], cuts[-2] + 0.01, variable.is_time)]
            found += [Range(name, just_under(cuts[1]), cuts[1], variable.is_time)]
            continue
        others = [v.name for v in table.domain.attributes if v.is_discrete and v is not variable]
        found += [LabelRange(name, variable.values, variable.values[1])]
        for negated in (False, True):
            found += [OneOf(name, (label,), negated) for label in variable.values]
            found += [OneOf(name, variable.values[::2], negated)]
            found += [SameLabel(name, other, negated) for other in others]
    return found


def preprocessed(chain, data=TRAINING):
    for step in chain:
        data = step(data)
    return data


def with_typical(model, fitted):
    typical = typical_values(to_frame(fitted), columns(*model.rules.all_formulas))
    return model.with_rules(replace(model.rules, typical=typical))


@pytest.mark.parametrize("name", CHAINS)
@pytest.mark.parametrize("has_typical", [False, True])
def test_every_condition_is_restated_exactly(name, has_typical):
    fitted = preprocessed(CHAINS[name])
    fitted_rows, training_rows, new_rows = map(rows_of, (fitted, TRAINING, NEW))
    for condition in conditions_on(fitted):
        model = model_of(condition, domain=fitted.domain)
        model = with_typical(model, fitted) if has_typical else model
        labels = labels_of(model.rules, fitted_rows)
        assert model.predict_labels(fitted).tolist() == labels
        assert model.predict_labels(TRAINING).tolist() == labels
        assert labels_of(model.restated, training_rows) == labels
        assert labels_of(model.restated, new_rows) == model.predict_labels(NEW).tolist()


@pytest.mark.parametrize("name", CHAINS)
@settings(max_examples=4)
@given(st.data())
def test_exports_are_right_on_the_original_table(name, data):
    fitted = preprocessed(CHAINS[name])
    rules = data.draw(strategies.decision_lists(st.sampled_from(conditions_on(fitted)), ()))
    model = with_typical(DeepRuleClassifier(fitted.domain, rules), fitted)
    labels = model.predict_labels(NEW).tolist()
    assert_exports_give(labels, model, rows_of(NEW))
    frame = pd.DataFrame(rows_of(NEW)).assign(day=lambda rows: pd.to_datetime(rows.day, unit="s"))
    assert RuleModel.from_json(model.to_json()).predict_labels(frame).tolist() == labels
    for twin in DeepRuleClassifier.from_json(model.to_json()), pickle.loads(pickle.dumps(model)):
        assert (str(twin), twin.to_sql(), twin.to_json()) == (
            str(model),
            model.to_sql(),
            model.to_json(),
        )
        for table in NEW, fitted, TRAINING.transform(twin.domain).X:
            own = table if isinstance(table, Table) else TRAINING
            np.testing.assert_array_equal(twin(table, twin.Probs), model(own, model.Probs))


@pytest.mark.parametrize("name", CHAINS)
def test_printed_text_is_read_back_on_the_preprocessed_table(name):
    fitted = preprocessed(CHAINS[name])
    for condition in conditions_on(fitted):
        if isinstance(condition, SameLabel):
            continue
        model = with_typical(model_of(condition, domain=fitted.domain), fitted)
        twin = DeepRuleClassifier.from_text(str(model), fitted)
        assert twin(TRAINING).tolist() == model(TRAINING).tolist(), (str(model), str(twin))


def test_a_typed_threshold_prints_as_typed_behind_scaling():
    fitted = preprocessed(CHAINS["scale twice"], IRIS)
    for sign in "≤<≥>=":
        for number in "0", "2.45", "3.758", "5.1", "100":
            text = f'IF petal length {sign} {number}\nTHEN iris = "Iris-setosa"'
            model = DeepRuleClassifier.from_text(f'{text} ELSE "Iris-virginica"', fitted)
            plain = DeepRuleClassifier.from_text(f'{text} ELSE "Iris-virginica"', IRIS)
            assert str(model).startswith(text) and str(model) == str(plain)


def test_a_condition_that_the_bins_cannot_tell_is_refused():
    with pytest.raises(ValueError, match="'petal length' only after preprocessing.* > 2.*original"):
        DeepRuleClassifier.from_text(
            'IF petal length > 2 THEN "Iris-setosa" ELSE "Iris-virginica"', BINS(IRIS)
        )


@pytest.mark.parametrize("data", [IRIS, Table("heart_disease")], ids=["iris", "heart"])
def test_scaling_changes_no_model(data):
    learner = DeepRuleLearner(compare_columns=False)
    assert str(learner(pp.Normalize()(data))) == str(learner(data))


@pytest.mark.parametrize("chain", [[pp.Discretize()], [pp.Normalize(), pp.Discretize()]])
def test_no_threshold_prints_with_rounding_noise(chain):
    fitted = preprocessed(chain, IRIS)
    for condition in conditions_on(fitted):
        model = model_of(condition, domain=fitted.domain)
        assert not re.search(r"\d{6}", str(model))
        np.testing.assert_array_equal(model(IRIS), model(fitted))


def debts():
    x = np.random.default_rng(0).uniform(1, 100, (2000, 2)).round(1)
    domain = strategies.domain_of([Attribute("debt"), Attribute("income")], ("good", "bad"))
    return Table.from_numpy(domain, x, 1.0 * (x[:, 0] / x[:, 1] > 0.45))


def test_scaled_columns_are_not_compared():
    model = DeepRuleLearner(preprocessors=pp.Normalize())(debts())
    assert not any(isinstance(each, Comparison) for each in conditions(*model.rules.formulas))
    by_hand = model_of(Comparison("debt", "income", 0), domain=model.domain)
    with pytest.raises(ValueError, match="derived column 'debt'"):
        by_hand.to_sql()


def test_imputed_columns_are_compared_in_the_original_table():
    domain = pp.Impute()(TRAINING).domain
    model = model_of(Comparison("x", "z", 0.45, is_ratio=True), Range("x", 0.3), domain=domain)
    assert "x / z > 0.45" in str(model)
    assert labels_of(model.restated, rows_of(NEW)) == model.predict_labels(NEW).tolist()


@given(st.floats(-1e6, 1e6), st.floats(1e-6, 1e6), st.sampled_from([0.3, 5.0, -77.125, 1 / 3]))
def test_text_and_model_agree_on_the_floats_around_a_scaled_threshold(offset, factor, threshold):
    raw = strategies.domain_of([Attribute("x")])
    scaled = ContinuousVariable("x", compute_value=Normalizer(raw["x"], offset, factor))
    domain = Domain([scaled], raw.class_var)
    model = model_of(Range("x", (threshold - offset) * factor), domain=domain)
    low = model.restate(model.rules.formulas[0]).low
    table = Table.from_numpy(Domain([raw["x"]]), [[low], [math.nextafter(low, math.inf)]])
    assert model(table).tolist() == [0, 1]


def test_an_unseen_label_is_not_imputed():
    model = model_of(OneOf("a", ("p", "q", "r")), domain=pp.Impute()(TRAINING).domain)
    expected = [row["a"] not in ("new", "N/A") for row in rows_of(NEW)]
    assert model(NEW).tolist() == expected


def test_thresholds_and_explanations_are_in_the_original_units():
    fitted = pp.Normalize()(IRIS)
    text = 'IF petal length <= 2.5 THEN "Iris-versicolor" ELSE "Iris-setosa"'
    model = DeepRuleClassifier.from_text(text, fitted)
    assert model(IRIS).tolist() == [1] * 50 + [0] * 100
    assert str(model).splitlines()[0] == "IF petal length ≤ 2.5"
    assert model.explain(IRIS[0]).reasons[0].values == "petal length = 1.4"
    assert model.explain(fitted[0]).reasons[0].values.endswith(" after preprocessing")


def doubled(data):
    source = data.domain["petal length"]
    column = ContinuousVariable(source.name, compute_value=FeatureFunc("2 * x", [("x", source)]))
    return data.transform(Domain([column], data.domain.class_var))


@pytest.mark.parametrize(
    ("chain", "column"),
    [
        ([lambda data: PCA(n_components=2)(data)(data), pp.Normalize()], "PC1"),
        ([doubled], "petal length"),
        ([pp.Impute(impute.Model(TreeLearner()))], "petal length"),
        ([pp.Impute(impute.Random())], "petal length"),
    ],
)
def test_other_derived_columns_are_named(chain, column):
    fitted = preprocessed(chain, IRIS)
    model = model_of(Range(column, float(fitted.get_column(column).mean())), domain=fitted.domain)
    labels = model.predict_labels(fitted).tolist()
    assert model.predict_labels(IRIS).tolist() == labels
    assert model.predict_labels(IRIS[70]) == labels[70]
    assert pickle.loads(pickle.dumps(model)).predict_labels(IRIS).tolist() == labels
    assert f"{column} is a derived column" in str(model)
    for export in model.to_sql, model.to_python, model.to_json:
        with pytest.raises(ValueError, match=f"derived column '{column}'"):
            export()
    assert run_python(model.to_python(preprocessed=True), rows_of(fitted)) == labels
    with pytest.raises(ValueError, match=f"Orange Table .* derived column '{column}'"):
        model(pd.DataFrame(rows_of(IRIS)))
    with pytest.raises(DomainTransformationError, match="no column 'petal length'"):
        model(IRIS[:, ["sepal length", "sepal width", "petal width"]])


def test_a_model_on_a_column_of_formulas_exports_as_one_that_needs_it():
    length = IRIS.domain["petal length"]
    column = ContinuousVariable("twice */", compute_value=FeatureFunc("2 * x", [("x", length)]))
    fitted = IRIS.transform(Domain([column, length], IRIS.domain.class_var))
    model = model_of(Range(column.name, 5), domain=fitted.domain)
    labels = model.predict_labels(IRIS).tolist()
    assert_exports_give(labels, model, rows_of(fitted))
    assert "Needs the derived column `twice" in model.to_sql()
    assert "Needs the derived column `twice */`" in model.to_python()
    assert "B2" in model.to_spreadsheet(["id", column.name]).replace("$", "")
    loaded = DeepRuleClassifier.from_json(model.to_json())
    for twin in loaded, pickle.loads(pickle.dumps(loaded)):
        assert "the model needs it" in str(twin) and twin.to_sql() == model.to_sql()
        assert twin.predict_labels(fitted).tolist() == labels
        assert twin.predict_labels(twin.data_to_model_domain(fitted).X).tolist() == labels
        with pytest.raises(DomainTransformationError, match="no column 'twice"):
            twin(IRIS)


def test_a_mean_of_codes_is_not_passed_off_as_a_label():
    domain = pp.SklImpute()(TRAINING).domain
    assert "a is a derived column" in str(model_of(OneOf("a", ("p",)), domain=domain))
    model = model_of(Range("x", 0.45), domain=domain)
    np.testing.assert_array_equal(DeepRuleClassifier.from_json(model.to_json())(NEW), model(NEW))


def test_an_absent_source_is_named():
    model = model_of(Range("a=p", 0), domain=pp.Continuize()(TRAINING).domain)
    with pytest.raises(DomainTransformationError, match="no column 'a'"):
        model(TRAINING[:, ["b", "x"]])


def test_a_column_in_other_units_is_refused():
    for domain in IRIS.domain, pp.Normalize()(IRIS[::2]).domain:
        with pytest.raises(DomainTransformationError, match="'petal width' was preprocessed"):
            model_of(Range("petal width", 1), domain=domain)(pp.Normalize()(IRIS))


def test_a_preprocessed_table_is_recognised_after_a_trip_through_a_file(tmp_path):
    fitted = BINS(IRIS)
    fitted.save(str(tmp_path / "bins.tab"))
    condition = OneOf("petal width", fitted.domain["petal width"].values[:1])
    model = model_of(condition, domain=fitted.domain)
    np.testing.assert_array_equal(model(Table(str(tmp_path / "bins.tab"))), model(IRIS))
