"""Rerun the experiments of Beck, Fürnkranz and Huynh (2022), beside their results.

python benchmarks/paper.py
"""

import argparse
import statistics
import time
from typing import NamedTuple

import numpy as np

from orangecontrib.deeprules import ClassicDeepRuleLearner, poker_preset
from orangecontrib.deeprules.logic.evaluate import Truth
from orangecontrib.deeprules.orange.encoding import to_frame
from orangecontrib.deeprules.search.classic.settings import COVERAGES

FOLDS = 10
#: The paper's result for each data set and number of exhaustive generations.
PAPER = {
    ("pairs2", 0): "complete in 5 folds",
    ("pairs2", 1): "complete in 10",
    ("pairs2", 2): "complete in 10",
    ("pairs3", 0): "56–92%",
    ("pairs3", 1): "complete in 10",
    ("pairs3", 2): "complete in 8",
    ("pairs4", 0): "24–49%",
    ("pairs4", 1): "79–93%",
    ("pairs4", 2): "52–77%",
    ("pairs4a", 0): "4 folds miss up to 37 of 810 pairs",
    ("pairs4a", 1): "held-out pair not covered",
    ("pairs4a", 2): "13–31% of individuals cover the held-out pair",
}


class Fold(NamedTuple):
    #: The share of all pairs that the model covers.
    coverage: float
    #: Whether it is right on every hand, those of the fold that was left out included.
    complete: bool
    n_conditions: int
    #: The share of the last generation's ten best that cover all held-out hands, if there are any.
    generalising: float | None


def experiment(name: str, exhaustive_generations: int, seed: int = 0) -> list[Fold]:
    """Train ten times, each time on nine tenths of the hands."""
    data, held_out = poker_preset(name)
    random = np.random.default_rng(seed)
    fold_of = random.permutation(len(data)) % FOLDS
    folds = []
    for fold in range(FOLDS):
        learner = ClassicDeepRuleLearner(
            exhaustive_generations=exhaustive_generations, random_state=seed * FOLDS + fold
        )
        model = learner(data[fold_of != fold])
        right = model(data) == data.Y
        generalising = None
        if held_out is not None:
            truth = Truth(to_frame(held_out))
            generalising = np.mean([truth(best.formula).all() for best in model.history[-1].best])
        folds.append(Fold(right[data.Y == 1].mean(), right.all(), model.n_conditions, generalising))
    return folds


def span(shares: tuple[float, ...]) -> str:
    if min(shares) == max(shares):
        return f"{shares[0]:.0%}"
    return f"{100 * min(shares):.0f}–{max(shares):.0%} ({statistics.mean(shares):.1%})"


def print_results(seed: int) -> None:
    print(
        "| Data | Exhaustive | Paper | Pairs covered (mean) | Complete folds "
        "| Median conditions | Ten best that cover the held-out pair (mean) |"
    )
    print("|---" * 7 + "|")
    for (name, exhaustive), paper in PAPER.items():
        coverage, complete, sizes, generalising = zip(
            *experiment(name, exhaustive, seed), strict=True
        )
        held_out = "" if None in generalising else span(generalising)
        print(
            f"| {name} | {exhaustive} | {paper} | {span(coverage)} | {sum(complete)} "
            f"| {statistics.median(sizes):g} | {held_out} |"
        )


def print_times(repeats: int = 15) -> None:
    data, _ = poker_preset("pairs4")
    print(f"\nA whole fit on pairs4, the median of {repeats}:\n")
    print("| Exhaustive | " + " | ".join(COVERAGES) + " |\n|---|---|---|")
    for exhaustive in range(3):
        seconds: dict[str, list[float]] = {coverage: [] for coverage in COVERAGES}
        for seed in range(repeats + 1):
            for coverage in COVERAGES:
                learner = ClassicDeepRuleLearner(
                    exhaustive_generations=exhaustive, coverage=coverage, random_state=seed
                )
                start = time.perf_counter()
                learner(data)
                seconds[coverage].append(time.perf_counter() - start)
        # The first fit loads the kernels.
        cells = [f"{1000 * statistics.median(times[1:]):.0f} ms" for times in seconds.values()]
        print(f"| {exhaustive} | " + " | ".join(cells) + " |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=0, help="of the folds and the fits")
    print_results(parser.parse_args().seed)
    print_times()
