"""Time what a script does with a learner and its model, on small and large tables.

    python benchmarks/interfaces.py [--rows 1000000]

Each time is the median of warm calls, in milliseconds. Orange's Tree, fitted to the same rows,
stands beside the work that it can do too. Test and Score is that widget's ten-fold
cross-validation, of at most 2,000 rows.
"""

import argparse
import pickle
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from time import perf_counter

import numpy as np
from Orange.base import Learner, Model
from Orange.classification import TreeLearner
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.evaluation import CrossValidation
from Orange.preprocess import Normalize
from peers import seconds

from orangecontrib.deeprules import (
    ClassicDeepRuleLearner,
    DeepRuleClassifier,
    DeepRuleLearner,
    poker_pairs,
    with_concepts,
)

TRAINING_ROWS, VALIDATED_ROWS = 20_000, 2_000
#: A call is repeated for about this many seconds, and at least this many times.
PATIENCE, FEWEST_CALLS = 0.5, 3

Work = Callable[[], object]


def report(name: str, *works: Work) -> None:
    """The works take turns, so that a busy moment slows them alike."""
    for work in works:
        work()
    rounds: list[list[float]] = []
    end = perf_counter() + PATIENCE
    while len(rounds) < FEWEST_CALLS or perf_counter() < end:
        rounds.append([seconds(work) for work in works])
    times = "".join(f"{1000 * each:12,.2f}" for each in np.median(rounds, axis=0))
    print(f"  {name:34}{times}", flush=True)


def planted(n_rows: int, n_classes: int = 2, noise: float = 0.05) -> Table:
    """Twenty numeric columns, and a nested formula for each class but the first."""
    random = np.random.default_rng(0)
    x, y = random.random((n_rows, 20)), np.zeros(n_rows)
    for target in range(1, n_classes):
        a, b, c, d, e = x[:, random.permutation(20)[:5]].T
        y[((a > 0.6) | (b < 0.2)) & ((c > 0.7) | ((d < 0.5) & (e > 0.4)))] = target
    y = np.where(random.random(n_rows) < noise, random.integers(n_classes, size=n_rows), y)
    columns = [ContinuousVariable(f"x{index}") for index in range(20)]
    classes = [f"c{index}" for index in range(n_classes)]
    return Table.from_numpy(Domain(columns, DiscreteVariable("y", classes)), x, y)


def cases() -> Iterator[tuple[str, Learner, Table]]:
    default, heart = DeepRuleLearner(), Table("heart_disease")
    yield "iris", default, Table("iris")
    yield "zoo", default, Table("zoo")
    yield "heart_disease", default, heart
    yield "heart_disease behind Normalize", DeepRuleLearner(preprocessors=Normalize()), heart
    yield "planted, 2 classes", default, planted(TRAINING_ROWS)
    yield "planted, 8 classes", default, planted(TRAINING_ROWS, 8)
    yield "poker pairs", default, poker_pairs(sample=TRAINING_ROWS)
    long_run = ClassicDeepRuleLearner(generations=60, metric="linear-cost")
    yield "noise, published method", long_run, planted(5_000, noise=1)


def time_case(name: str, learner: Learner, data: Table, n_rows: int) -> None:
    peer = TreeLearner(preprocessors=learner.preprocessors)
    model, tree = learner(data), peer(data)
    print(f"{name}: {len(data):,} rows, {model.n_conditions:,} conditions")
    report("fit", partial(learner, data), partial(peer, data))
    folds = partial(CrossValidation(k=10), data[:VALIDATED_ROWS])
    report("Test and Score", partial(folds, [learner]), partial(folds, [peer]))

    large = data[np.random.default_rng(0).integers(len(data), size=n_rows)]
    for result, ret in ("classes", Model.Value), ("probabilities", Model.Probs):
        for size, rows in ("one row", data[0]), (f"{n_rows:,} rows", large):
            report(f"{result}, {size}", partial(model, rows, ret), partial(tree, rows, ret))
    report("concept columns, training rows", lambda: with_concepts(model, data))
    report(f"concept columns, {n_rows:,} rows", lambda: with_concepts(model, large))
    report("explanation", lambda: str(model.explain(data[0])))
    report("text", model.to_text)
    report("SQL", model.to_sql)
    report("Python", model.to_python)
    report("JSON, there and back", lambda: DeepRuleClassifier.from_json(model.to_json()))
    report("pickle, there and back", lambda: pickle.loads(pickle.dumps(model)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=1_000_000, help="rows to predict and to deal")
    n_rows = parser.parse_args().rows
    warnings.filterwarnings("ignore", "The least populated class")  # zoo, in ten folds
    print(f"{'':36}{'Deep Rules':>12}{'Tree':>12}")
    for case in cases():
        time_case(*case, n_rows)
    print("Poker Pairs")
    report(f"{n_rows:,} hands", lambda: poker_pairs(sample=n_rows))


if __name__ == "__main__":
    main()
