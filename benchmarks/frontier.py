"""The frontier: its small models, the bias of its estimates, and its time.

python benchmarks/frontier.py FOLDER [--seeds 5]
"""

import argparse
import time
from pathlib import Path

import numpy as np
from Orange.data import Table
from peers import Fit, folds, print_header, print_row, score
from tables import read_folder

from orangecontrib.deeprules import DeepRuleLearner

#: As many conditions as a tree of depth 3 has.
SMALL = 7
COLUMNS = {
    f"% within {SMALL}": "{:.2f}",
    f"AUC within {SMALL}": "{:.3f}",
    "points": "{:.1f}",
    "AUC bias, all points": "{:+.4f}",
    "AUC bias, default": "{:+.4f}",
    "default fits": "{:.1f}",
}


def measure(learner: DeepRuleLearner, train: Table, test: Table) -> tuple[float, ...]:
    """A figure for each of `COLUMNS`. A bias is the estimate less the test rows' AUC."""
    start = time.perf_counter()
    learner(train)
    fitted = time.perf_counter()
    points = learner.frontier(train)
    fits = (time.perf_counter() - fitted) / (fitted - start)
    scores = [
        score(lambda _, rows, m=point.model: Fit(m(rows, m.Probs), m.n_conditions, 0), train, test)
        for point in points
    ]
    biases = [point.auc - actual.auc for point, actual in zip(points, scores, strict=True)]
    small = [actual for actual in scores if actual.conditions <= SMALL][-1]
    default_bias = biases[points.index(points.default)]
    return small.accuracy, small.auc, len(points), np.mean(biases), default_bias, fits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="holds field/, with tables that have 'fold'")
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    tables = read_folder(arguments.folder / "field")["real"]
    DeepRuleLearner().frontier(Table("heart_disease"))  # Compiles.

    def show(name: str, figures: np.ndarray) -> None:
        print_row(name, *map(str.format, COLUMNS.values(), figures))

    print_header("table", *COLUMNS)
    learners = [DeepRuleLearner(random_state=seed) for seed in range(arguments.seeds)]
    results = []
    for name, data in tables.items():
        runs = [measure(learner, *split) for learner in learners for split in folds(data)]
        results.append(np.mean(runs, axis=0))
        show(name, results[-1])
    show("**mean**", np.mean(results, axis=0))


if __name__ == "__main__":
    main()
