import pickle
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from Orange.data import Table

from orangecontrib.deeprules import ClassicDeepRuleLearner, poker_pairs, poker_preset
from orangecontrib.deeprules.logic.evaluate import Truth
from orangecontrib.deeprules.logic.formula import count_conditions
from orangecontrib.deeprules.search import reporting
from orangecontrib.deeprules.search.classic import coverage, covering
from orangecontrib.deeprules.search.classic.metrics import METRICS

HEART, ZOO = Table("heart_disease"), Table("zoo")
experiment = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/paper.py"))["experiment"]


def described(model):
    return [model.rules.classes[branch.outcome] for branch in model.rules.branches]


@pytest.mark.parametrize("name", ["pairs2", "pairs3"])
def test_one_exhaustive_generation_completes_the_small_decks(name):
    assert all(fold.complete for fold in experiment(name, 1))


def test_pairs4_is_covered_as_in_the_paper():
    none, one, two = (np.mean([f.coverage for f in experiment("pairs4", n)]) for n in range(3))
    assert none < two < 0.79 <= one <= 0.93


def test_two_exhaustive_generations_find_the_held_out_pair():
    assert all(fold.generalising > 0 for fold in experiment("pairs4a", 2))


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("levels", [1, 3, 300])
def test_nlists_and_bitsets_give_one_model(metric, levels):
    data = (ZOO if levels == 3 else HEART).copy()
    with data.unlocked():
        data.set_weights(1 + np.arange(len(data)) % levels)
    bitset, nlist = (
        ClassicDeepRuleLearner(generations=4, metric=metric, coverage=way, random_state=5)(data)
        for way in ("bitset", "nlist")
    )
    assert bitset.n_conditions > 1
    assert (bitset.rules, bitset.history) == (nlist.rules, nlist.history)


def test_each_generation_is_recorded():
    model = ClassicDeepRuleLearner(generations=6)(HEART)
    assert [(g.target, g.number) for g in model.history] == [("1", n) for n in range(7)]
    truth, is_positive = Truth(model.frame(HEART)), HEART.Y == 1
    for generation in model.history:
        formulas, fitness = zip(*generation.best, strict=True)
        assert len(set(formulas)) == 10 and list(fitness) == sorted(fitness, reverse=True)
        assert (generation.fitness, generation.n_conditions) == (
            fitness[0],
            count_conditions(formulas[0]),
        )
        covered = truth(formulas[-1])
        estimate = (is_positive[covered].sum() + 10 * is_positive.mean()) / (covered.sum() + 10)
        assert fitness[-1] == pytest.approx(estimate)
    assert (np.diff([generation.fitness for generation in model.history]) >= 0).all()
    assert model.rules.formulas == (model.history[-1].best[0].formula,)
    np.testing.assert_array_equal(model(HEART), truth(model.rules.formulas[0]))


@pytest.mark.parametrize(
    "change",
    [
        {"generations": 2},
        {"population_size": 10},
        {"tournament_size": 1},
        {"n_offspring": 1},
        {"exhaustive_generations": 2},
        {"max_similarity": 0.2},
        {"metric": "laplace"},
        {"m": 1000},
        {"cost": 0.9},
        {"random_state": 1},
    ],
    ids=str,
)
def test_each_parameter_steers_the_search(change):
    usual = {"metric": "linear-cost"} if "cost" in change else {}
    changed = ClassicDeepRuleLearner(**usual, **change)(HEART)
    assert changed.rules.formulas != ClassicDeepRuleLearner(**usual)(HEART).rules.formulas


def test_the_second_of_two_classes_is_described_unless_another_is_chosen():
    data, _ = poker_preset("pairs4")
    yes, no = (ClassicDeepRuleLearner(target_class=target)(data) for target in (None, "no"))
    assert (described(yes), described(no)) == (["yes", "no"], ["no", "yes"])
    assert (no(data) == data.Y).mean() < 0.65 < 0.85 < (yes(data) == data.Y).mean()


def test_more_classes_are_described_rarest_first():
    model = ClassicDeepRuleLearner()(ZOO)
    order = ["amphibian", "reptile", "insect", "invertebrate", "fish", "bird", "mammal"]
    assert described(model) == order
    np.testing.assert_array_equal(model(ZOO), ZOO.Y)
    assert described(ClassicDeepRuleLearner(target_class="bird")(ZOO))[:2] == ["bird", "amphibian"]


def test_a_formula_predicts_its_class_even_against_the_majority():
    titanic = Table("titanic")
    model = ClassicDeepRuleLearner(metric="linear-cost", cost=0.8)(titanic)
    values, probabilities = model(titanic, model.ValueProbs)
    assert titanic.Y[values == 1].mean() < 0.5
    np.testing.assert_array_equal(values, probabilities.argmax(axis=1))


def test_a_formula_that_tells_nothing_is_left_out():
    data, _ = poker_preset("pairs3")  # No single card says anything about a pair.
    assert described(ClassicDeepRuleLearner(generations=0)(data)) == ["no"]


def test_a_thousand_generations_give_a_model_that_can_be_used():
    data = poker_pairs(5, 13, 4, sample=1_000)
    model = ClassicDeepRuleLearner(generations=1_000, population_size=20, metric="cosine")(data)
    assert model.n_conditions > 20 and len(model.history) == 1_001
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model))(data), model(data))


@pytest.mark.parametrize("way", ["bitset", "nlist"])
def test_a_long_count_is_reported_in_pieces_and_gives_the_same_model(monkeypatch, way):
    def fit():
        reports = []
        model = ClassicDeepRuleLearner(generations=1, coverage=way)(HEART, report=reports.append)
        return model.rules, len(reports)

    monkeypatch.setattr(reporting, "POLL_SECONDS", 0)
    rules, n_reports = fit()
    monkeypatch.setattr(coverage, "_WORK_PER_CALL", 0)
    monkeypatch.setattr(covering, "_ROWS_PER_BLOCK", 7)
    in_pieces, n_pieces = fit()
    assert in_pieces == rules and n_pieces > n_reports + 5_000


REFUSALS = """
import resource
import numpy as np
from Orange.data import DiscreteVariable, Domain, Table
from orangecontrib.deeprules import ClassicDeepRuleLearner, poker_pairs

def labelled(n_rows, n_labels, n_classes=2):
    x = DiscreteVariable("x", map(str, range(n_labels)))
    y = DiscreteVariable("y", map(str, range(n_classes)))
    rows = np.arange(n_rows, dtype=float)
    return Table.from_numpy(Domain([x], y), rows[:, None] % n_labels, rows % n_classes)

def attempt(function, *arguments):
    try:
        function(*arguments)
    except ValueError as error:
        print(error)

for way in "bitset", "nlist":
    ClassicDeepRuleLearner(coverage=way)(labelled(4, 4))
with open("/proc/self/statm") as file:
    cap = int(file.read().split()[0]) * resource.getpagesize() + 500 * 2**20
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
attempt(ClassicDeepRuleLearner(), labelled(20_001, 20_001))
attempt(ClassicDeepRuleLearner(exhaustive_generations=0), labelled(200_001, 200_001))
attempt(ClassicDeepRuleLearner(), labelled(500_000, 19_000))
attempt(ClassicDeepRuleLearner(coverage="nlist"), labelled(500_000, 2))
attempt(ClassicDeepRuleLearner(), labelled(1_001, 2, 1_001))
attempt(poker_pairs)
attempt(poker_pairs, 5, 13, 4, 10_000_001)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="The cap on memory is Linux's.")
def test_input_past_a_limit_is_refused_under_a_cap_on_memory_and_time():
    command = [sys.executable, "-c", REFUSALS]
    messages = subprocess.check_output(command, text=True, timeout=120).splitlines()
    causes = [
        "more than 20,000 conditions",
        "more than 200,000 conditions",
        "500,000 rows times 19,000 individuals",
        "50,000,000 entries",
        "1,001 classes",
        "311,875,200 hands",
        "at most 10,000,000 rows",
    ]
    for cause, message in zip(causes, messages, strict=True):
        assert cause in message


def test_a_model_has_counts_and_typical_values_where_training_had_no_blanks():
    data = Table("heart_disease")
    model = ClassicDeepRuleLearner()(data)
    used = [column.name for column in model.origins]
    whole = [name for name in used if not np.isnan(data.get_column(name)).any()]
    assert [name for name, _ in model.rules.typical] == whole and 0 < len(whole) < len(used)
    for number, branch in enumerate(model.rules.branches):
        classes = data.Y[model.branches(data) == number]
        assert branch.counts == (sum(classes == 0), sum(classes == 1))
