import copy
import json
import os
import pickle
import pickletools
import random
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import strategies
from exported import run_python
from Orange import preprocess
from Orange.classification import SimpleTreeLearner
from Orange.data import DiscreteVariable, Domain, Table
from Orange.modelling import KNNLearner, SVMLearner, TreeLearner
from strategies import model_of

from orangecontrib.deeprules import DeepRuleClassifier, with_concepts
from orangecontrib.deeprules.formats.json.document import MAX_JSON_LENGTH
from orangecontrib.deeprules.formats.json.limits import MAX_NESTING
from orangecontrib.deeprules.logic.conditions import (
    Comparison,
    LabelRange,
    Missing,
    OneOf,
    Range,
    SameLabel,
    just_under,
)
from orangecontrib.deeprules.logic.formula import ALWAYS, And, AtLeast, Concept, Or, Score, Total
from orangecontrib.deeprules.logic.frame import Attribute
from orangecontrib.deeprules.logic.grades import Grade
from orangecontrib.deeprules.logic.history import Generation, Ranked
from orangecontrib.deeprules.logic.rules import Branch, DecisionList, Goal

SAMPLES = Path(__file__).parent / "samples"
#: The probabilities that release 1.0.0 gives for its sample on heart_disease.
V1_RISKS = [0.18242552380635635, 0.2689414213699951, 0.6224593312018546, 0.7310585786300049]
DAY = 86_400
HEART = Table("heart_disease")
IRIS = Table("iris")
IRIS_MODEL = model_of(Range("petal length", 2.5), domain=IRIS.domain)


def sample_model():
    """What the samples of version 1 hold: derived columns, grades and a history."""
    raw = HEART.domain
    age = preprocess.discretize.Discretizer.create_discretized_var(raw["age"], [45.0, 60.0])
    rate = raw["max HR"].copy(preprocess.transformation.Normalizer(raw["max HR"], 150, 0.125))
    thal = raw["thal"].copy(preprocess.ReplaceUnknowns(raw["thal"], 0))
    plain = [
        raw[name]
        for name in ("major vessels colored", "exerc ind ang", "fasting blood sugar > 120")
    ]
    domain = Domain([age, rate, thal, *plain], raw.class_var)
    strain = Concept("C1", Or((Range("max HR", None, -2.5), OneOf("age", ("≥ 60",)))))
    differ = SameLabel("exerc ind ang", "fasting blood sugar > 120", negated=True)
    first = AtLeast(
        2, (strain, OneOf("thal", ("normal",), True), Range("major vessels colored", 0.0, 3.0))
    )
    rules = model_of(
        first, And((strain, differ, Missing("major vessels colored", True))), domain=domain
    ).rules
    rules = replace(rules, grades=(Grade(1, -1.5, ((first, 2.0), (strain, 0.5))), Grade(0, 0.0)))
    history = (Generation("1", 0, 0.75, 5, (Ranked(first, 0.75), Ranked(differ, -np.inf))),)
    model = DeepRuleClassifier(domain, rules, history)
    model.name = "sample"
    return model


def loans():
    """A table for `scored_model`, with blanks in every column."""
    attributes = [Attribute("debt"), Attribute("income"), Attribute("age")]
    attributes += [
        Attribute("grade", (*"ABCD",)),
        Attribute("job", ("clerk", "cook", "pilot", "poet")),
    ]
    attributes += [
        Attribute("opened", is_time=True),
        Attribute("closed", is_time=True),
        Attribute("town", ("Ede", "Ely")),
    ]
    rows = np.arange(120)[:, None]
    x = (
        rows
        * [7, 11, 13, 1, 5, 17, 29, 1]
        % [50, 90, 60, 4, 4, 200, 400, 2]
        * [1, 1, 1, 1, 1, DAY, DAY, 1]
    )
    x = np.where((rows + np.arange(8)) % 11, x, np.nan)
    return Table.from_numpy(strategies.domain_of(attributes, ("good", "bad")), x, rows % 3 == 0)


def scored_model():
    """What the samples of version 2 hold: all that it adds, and labels that are withheld."""
    raw = loans().domain
    age = raw["age"].copy(preprocess.transformation.Normalizer(raw["age"], 40, 0.125))
    domain = Domain([age if each.name == "age" else each for each in raw.attributes], raw.class_var)
    strained = Concept(
        "Strained", Or((Comparison("debt", "income", 0.45, is_ratio=True), Missing("income")))
    )
    quick = Comparison("closed", "opened", None, 180.0 * DAY, is_time=True)
    items = (
        strained,
        And((quick, Range("age", None, just_under(-1.0)))),
        OneOf("job", ("pilot",)),
        Range("debt", just_under(0.0), 0.0),
    )
    risk = Score("Risk", items, (3, 2, -1, -2))
    branches = (
        Branch(And((strained, LabelRange("grade", (*"ABCD",), "C"))), 1, (0.125, 0.875), (5, 45)),
        Branch(Total(risk, 4), 1, (0.25, 0.75), (18, 52)),
        Branch(Total(risk, 2, 3), 1, (0.6875, 0.3125), (140, 60)),
        Branch(ALWAYS, 0, (0.9375, 0.0625), (646, 34)),
    )
    typical = (
        ("debt", 20.0),
        ("age", -0.625),
        ("grade", "B"),
        ("job", "clerk"),
        ("opened", 30.0 * DAY),
    )
    goal = Goal("min_recall", 0.9, 0.8125)
    rules = DecisionList(("good", "bad"), branches, (), typical, 1, goal, True, ("A remark.",))
    model = DeepRuleClassifier(domain, rules, (Generation("bad", 0, -12.5, 9),))
    model.name = "scored"
    return model


@pytest.mark.parametrize(
    ("name", "load"),
    [
        ("model-1.json", DeepRuleClassifier.from_json),
        ("model-1.pkcls", pickle.loads),
        ("model-2.json", DeepRuleClassifier.from_json),
        ("model-2.pkcls", pickle.loads),
        ("estimator-model-2.pickle", lambda stored: DeepRuleClassifier.of(pickle.loads(stored))),
    ],
)
def test_stored_samples_open_whole(name, load):
    model = load((SAMPLES / name).read_bytes())
    expected, data = (sample_model(), HEART) if "-1." in name else (scored_model(), loans())
    assert (model.name, model.domain) == (expected.name, expected.domain)
    assert (model.rules, model.history) == (expected.rules, expected.history)
    assert str(model) == str(expected) and len(set(model.branches(data))) == len(
        model.rules.branches
    )
    np.testing.assert_array_equal(model(data, model.Probs), expected(data, model.Probs))


def test_version_1_keeps_the_probabilities_that_it_gave():
    stored = (SAMPLES / "model-1.json").read_text("utf-8")
    graded = DeepRuleClassifier.from_json(stored)
    np.testing.assert_allclose(np.unique(graded(HEART, graded.Probs)[:, 1]), V1_RISKS, rtol=1e-14)
    assert not graded.rules.typical
    # Without grades, a branch's class was made the most probable.
    document = json.loads(stored) | {"grades": []}
    document["branches"][0]["shares"] = [0.75, 0.25]
    clipped = DeepRuleClassifier.from_json(json.dumps(document))
    for model in clipped, DeepRuleClassifier.from_json(clipped.to_json()):
        assert model.rules.branches[0].shares == pytest.approx((1 / 2.001, 1.001 / 2.001))


def test_stored_concept_columns_keep_their_typical_values():
    variables = pickle.loads((SAMPLES / "concepts-2.pickle").read_bytes())
    assert variables == scored_model().concept_variables()
    debt, income = (loans().get_column(name) for name in ("debt", "income"))
    expected = (np.nan_to_num(debt, nan=20) > 0.45 * income) | np.isnan(income)
    np.testing.assert_array_equal(loans().get_column(variables[0]), expected)


def test_a_stored_concept_column_opens_whole():
    variables = pickle.loads((SAMPLES / "concepts-1.pickle").read_bytes())
    assert variables == sample_model().concept_variables()
    expected = (HEART.get_column("max HR") <= 130) | (HEART.get_column("age") >= 60)
    np.testing.assert_array_equal(HEART.get_column(variables[0]), expected)


def test_pickles_name_only_public_paths():
    model = sample_model()
    str(model), model(HEART)
    stored = pickle.dumps([model, model.concept_variables()])
    texts = {argument for _, argument, _ in pickletools.genops(stored) if isinstance(argument, str)}
    assert {text for text in texts if "deeprules" in text} == {"orangecontrib.deeprules"}


def test_a_model_predicts_in_a_new_process_without_the_search():
    script = (
        "import pickle, sys; from Orange.data import Table\n"
        "print(pickle.load(sys.stdin.buffer)(Table('heart_disease')).tolist())\n"
        "assert not {'numba', 'orangecontrib.deeprules.search'} & set(sys.modules)"
    )
    model = sample_model()
    done = subprocess.run(
        [sys.executable, "-c", script], input=pickle.dumps(model), capture_output=True, check=True
    )
    assert json.loads(done.stdout) == model(HEART).tolist()


def test_no_training_row_is_stored():
    secret = 3.14159265358
    patient = DiscreteVariable("patient", ["Secret Name"])
    x = IRIS.X.copy()
    x[0, 1] = secret
    domain = Domain(IRIS.domain.attributes, IRIS.domain.class_var, [patient])
    data = Table.from_numpy(domain, x, IRIS.Y, np.zeros((150, 1)))
    # This imputer keeps the rows, for a column that the formula does not use.
    imputed = preprocess.impute.Model(KNNLearner())(data, domain[0])
    data = data.transform(Domain([imputed, *domain.attributes[1:]], domain.class_var, [patient]))
    model = model_of(Range("petal length", 2.5), domain=data.domain)
    model.instances = model.original_data = data
    for trace in np.float64(secret).tobytes(), b"Secret":
        assert trace in pickle.dumps(data.domain)
        assert trace not in pickle.dumps(model)
    assert "Secret" not in model.to_json()
    np.testing.assert_array_equal(copy.deepcopy(model)(data), model(data))


def behind_imputer(learner):
    data = HEART.copy()
    with data.unlocked():
        data.X[:, 4] += np.random.default_rng(0).random(len(data))
    imputed = preprocess.impute.Model(learner)(data, data.domain["major vessels colored"])
    domain = Domain([imputed], data.domain.class_var)
    return model_of(Range(imputed.name, 0.5), domain=domain), data


@pytest.mark.parametrize("learner", [TreeLearner(), SimpleTreeLearner()])
def test_an_imputer_is_stored_without_its_rows(learner):
    model, data = behind_imputer(learner)
    stored = pickle.dumps(model)
    # A tree's thresholds are training values, so a few remain.
    for text, low, high in (pickle.dumps(model.domain), 290, 303), (stored, 0, 30):
        assert low <= sum(value.tobytes() in text for value in data.X[:, 4]) <= high
    np.testing.assert_array_equal(pickle.loads(stored)(data), model(data))


@pytest.mark.parametrize("learner", [KNNLearner(), SVMLearner()])
def test_an_imputer_that_needs_its_rows_is_not_stored(learner):
    model, data = behind_imputer(learner)
    with pytest.raises(OSError, match="would hold training rows.*'major vessels colored'"):
        pickle.dumps(model)
    np.testing.assert_array_equal(copy.deepcopy(model)(data), model(data))


def test_a_history_stores_shared_parts_once():
    shared = Or(tuple(Range("petal length", i) for i in range(500)))
    best = [Ranked(And((shared, Range("petal width", i))), i) for i in range(100)]
    history = tuple(Generation("a", i, 1.0, 501, tuple(best[i : i + 10])) for i in range(90))
    model = DeepRuleClassifier(IRIS.domain, IRIS_MODEL.rules, history)
    assert len(json.loads(model.to_json())["nodes"]) < 750
    assert DeepRuleClassifier.from_json(model.to_json()).history == history


def test_a_newer_format_is_refused():
    with pytest.raises(ValueError, match="version 3.*Upgrade"):
        DeepRuleClassifier.from_json(IRIS_MODEL.to_json().replace('"version": 2', '"version": 3'))
    with pytest.raises(ValueError, match="version 3.*Upgrade"):
        copy.copy(IRIS_MODEL).__setstate__({"version": 3})


@pytest.mark.parametrize(
    "text", ["", "[]", "{}", "null", b"\xff\x00\xfe", "[" * 100_000, "1" * 9999]
)
def test_other_files_are_refused(text):
    with pytest.raises(ValueError, match="damaged|not a Deep Rules model"):
        DeepRuleClassifier.from_json(text)


def slots(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from slots(value[key])


JUNK = [None, True, -1, 0, 1, 2, 7, 10**400, 0.5, 1e308, "nan", "inf", "", "age", "all", "scale"]
JUNK += [
    "lookup",
    "score",
    "total",
    "ratio",
    "numeric",
    "categorical",
    "__import__('os')",
    [],
    [0],
    [[0, 0]],
    ["a"],
    {},
]


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("sample", [sample_model, scored_model])
def test_a_damaged_file_gives_an_error_or_a_model_that_works(sample):
    text, chance, refused = sample().to_json(), random.Random(0), 0
    for _ in range(800):
        document = json.loads(text)
        for holder, key in chance.sample(list(slots(document)), chance.choice([1, 1, 2])):
            holder[key] = chance.choice(JUNK)
        if chance.random() < 0.1:
            del holder[key]
        try:
            model = DeepRuleClassifier.from_json(json.dumps(document))
        except ValueError as error:
            assert "model" in str(error)
            refused += 1
            continue
        table = Table.from_domain(model.original_domain, 2)
        np.testing.assert_allclose(model(table, model.Probs).sum(axis=1), 1)
        assert str(model.explain(table[0])) and str(model) and model.to_sql()
        compile(model.to_python(), "model", "exec")
        assert DeepRuleClassifier.from_json(model.to_json()).rules == model.rules
    assert 500 < refused < 780


def deep(levels):
    formula = Range("x", 0.0)
    for level in range(levels):
        formula = (And, Or)[level % 2]((Range("x", level / 50), formula))
    return model_of(formula)


def test_nothing_overflows_the_stack_at_the_limit():
    rows = strategies.random_rows(0)
    table, model = (
        strategies.table_of(rows),
        DeepRuleClassifier.from_json(deep(MAX_NESTING).to_json()),
    )
    assert model.depth == model.n_conditions - 1 == MAX_NESTING
    assert pickle.loads(pickle.dumps(model)).rules == copy.deepcopy(model).rules
    assert run_python(model.to_python(), rows) == model.predict_labels(table).tolist()
    assert str(model).count("x >") == model._repr_html_().count("x &gt;") == MAX_NESTING + 1
    assert model.explain(table[0]).reasons
    assert pickle.loads(pickle.dumps(with_concepts(model, table).domain))["Rule 1"]
    with pytest.raises(ValueError, match=f"limit of {MAX_NESTING} levels"):
        deep(MAX_NESTING + 1).to_json()


@pytest.mark.skipif(sys.platform != "linux", reason="sets limits as Linux does")
def test_past_a_limit_the_refusal_needs_little_time_and_memory():
    script = """
import json, os, resource, sys, time
from orangecontrib.deeprules import DeepRuleClassifier
from orangecontrib.deeprules.formats.json.document import MAX_JSON_LENGTH
text = sys.stdin.read()
def grown(n_nodes, n_parts):
    document = json.loads(text)
    nodes = document["nodes"]
    for _ in range(n_nodes):
        nodes.append({"is": "any", "of": [len(nodes) - 1] * n_parts})
    document["branches"][0]["if"] = len(nodes) - 1
    return json.dumps(document)
files = [grown(100_000, 1), grown(150, 2), text + " " * MAX_JSON_LENGTH]
used = int(open("/proc/self/statm").read().split()[0]) * os.sysconf("SC_PAGE_SIZE")
resource.setrlimit(resource.RLIMIT_AS, (used + 300 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + 20,) * 2)
for each in files:
    try:
        DeepRuleClassifier.from_json(each)
    except ValueError as error:
        print(error)
"""
    done = subprocess.run(
        [sys.executable, "-c", script],
        input=IRIS_MODEL.to_json(),
        capture_output=True,
        text=True,
        check=True,
    )
    causes = ["200 levels", "1,000,000 conditions", f"{MAX_JSON_LENGTH:,} characters"]
    for cause, line in zip(causes, done.stdout.splitlines(), strict=True):
        assert cause in line


def test_saving_goes_by_the_suffix(tmp_path):
    model = sample_model()
    exports = {
        "txt": str(model),
        "SQL": model.to_sql(),
        "py": model.to_python(),
        "json": model.to_json(),
    }
    for suffix, text in exports.items():
        model.save(tmp_path / f"model.{suffix}")
        assert (tmp_path / f"model.{suffix}").read_text("utf-8").strip() == text.strip()
    model.save(tmp_path / "model.SQL", dialect="mysql", branch=True)
    assert (tmp_path / "model.SQL").read_text("utf-8").strip() == model.to_sql(
        dialect="mysql", branch=True
    )
    with pytest.raises(ValueError, match=".txt, .sql, .py, .json"):
        model.save(tmp_path / "model.doc")
    assert len(list(tmp_path.iterdir())) == 4


def test_a_failed_export_leaves_the_old_file(tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError("No space left")

    path = tmp_path / "model.sql"
    path.write_text("old")
    with pytest.raises(ValueError, match="too deeply"):
        deep(MAX_NESTING).save(path)
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(OSError, match="No space"):
        IRIS_MODEL.save(path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_an_error_names_the_users_file(tmp_path):
    path = tmp_path / "absent" / "model.sql"
    with pytest.raises(FileNotFoundError) as caught:
        IRIS_MODEL.save(path)
    assert caught.value.filename == str(path)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_a_private_file_stays_private(tmp_path):
    path = tmp_path / "model.txt"
    path.touch(0o600)
    IRIS_MODEL.save(path)
    assert path.stat().st_mode & 0o777 == 0o600
