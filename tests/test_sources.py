"""Models that were trained behind preprocessors, on the table that the user started from."""

import math
import pickle

import numpy as np
import pytest
import strategies
from exported import assert_exports_give, rows_of, run_python, run_text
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

from orangecontrib.deeprules import DeepRuleClassifier
from orangecontrib.deeprules.logic.conditions import Missing, OneOf, Range, SameLabel
from orangecontrib.deeprules.logic.frame import Attribute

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
            continue
        others = [v.name for v in table.domain.attributes if v.is_discrete and v is not variable]
        for negated in (False, True):
            found += [OneOf(name, (label,), negated) for label in variable.values]
            found += [OneOf(name, variable.values[::2], negated)]
            found += [SameLabel(name, other, negated) for other in others]
    return found


def preprocessed(chain, data=TRAINING):
    for step in chain:
        data = step(data)
    return data


@pytest.mark.parametrize("name", CHAINS)
def test_every_condition_is_restated_exactly(name):
    fitted = preprocessed(CHAINS[name])
    fitted_rows, training_rows, new_rows = map(rows_of, (fitted, TRAINING, NEW))
    for condition in conditions_on(fitted):
        model = model_of(condition, domain=fitted.domain)
        labels = labels_of(model.rules, fitted_rows)
        assert model.predict_labels(fitted).tolist() == labels
        assert model.predict_labels(TRAINING).tolist() == labels
        assert run_text(str(model), training_rows) == labels
        assert run_text(str(model), new_rows) == model.predict_labels(NEW).tolist()


@pytest.mark.parametrize("name", CHAINS)
@settings(max_examples=4)
@given(st.data())
def test_exports_are_right_on_the_original_table(name, data):
    fitted = preprocessed(CHAINS[name])
    rules = data.draw(strategies.decision_lists(st.sampled_from(conditions_on(fitted))))
    model = DeepRuleClassifier(fitted.domain, rules)
    assert_exports_give(model.predict_labels(NEW).tolist(), model, rows_of(NEW))
    for twin in DeepRuleClassifier.from_json(model.to_json()), pickle.loads(pickle.dumps(model)):
        assert (str(twin), twin.domain) == (str(model), model.domain)
        for table in NEW, fitted:
            np.testing.assert_array_equal(twin(table, twin.Probs), model(table, model.Probs))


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
    with pytest.raises(DomainTransformationError, match="no column 'petal length'"):
        model(IRIS[:, ["sepal length", "sepal width", "petal width"]])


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
