"""Concepts whose columns say nothing alone, beside JRip and histogram boosting.

python benchmarks/hidden.py [--seeds 5] [--no-peers]

Each seed draws a new table, with label noise, and 5,000 clean rows to test on. The peers learn the
first table of each concept.
"""

import argparse
from collections.abc import Callable
from contextlib import ExitStack
from typing import NamedTuple

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from peers import jrip_peer, orange_peer, print_header, print_row, score, sklearn_peer
from sklearn.ensemble import HistGradientBoostingClassifier
from tables import with_noise

from orangecontrib.deeprules import DeepRuleLearner

TEST_ROWS = 5000
NUMBERS = 0


class Concept(NamedTuple):
    name: str
    n_columns: int
    #: Of each column, and no two columns share any; or `NUMBERS`.
    n_labels: int
    n_rows: int
    noise: float
    #: The class, from cells as [column, row].
    truth: Callable[[np.ndarray], np.ndarray]
    #: The conditions of the shortest formula that is known.
    size: int


def odd(x: np.ndarray) -> np.ndarray:
    return x.sum(axis=0) % 2


def multiplexer(n_address: int) -> Callable[[np.ndarray], np.ndarray]:
    places = 2 ** np.arange(n_address)
    return lambda x: x[n_address + places @ x[:n_address], np.arange(x.shape[1])]


def has_pair(x: np.ndarray) -> np.ndarray:
    return (np.diff(np.sort(x[:5], axis=0), axis=0) == 0).any(axis=0)


def small_group(x: np.ndarray) -> np.ndarray:
    return np.where(x[0] > 0.85, odd(x[1:4] > 0.5), x[4] > 0.5)


CONCEPTS = [
    Concept("parity of 2", 1000, 2, 2000, 0.1, lambda x: odd(x[:2]), 4),
    Concept("parity of 3", 100, 2, 4000, 0.1, lambda x: odd(x[:3]), 5),
    Concept("parity of 4", 30, 2, 4000, 0.05, lambda x: odd(x[:4]), 6),
    Concept("parity of 5", 10, 2, 1000, 0, lambda x: odd(x[:5]), 8),
    Concept("signs of 2 numbers", 100, NUMBERS, 2000, 0.05, lambda x: odd(x[:2] > 0.5), 4),
    Concept("signs of 3 numbers", 12, NUMBERS, 5000, 0, lambda x: odd(x[:3] > 0.5), 5),
    Concept("checkerboard, 4 by 4", 6, NUMBERS, 5000, 0, lambda x: odd(np.floor(4 * x[:2])), 7),
    Concept("a pair among 5 of 11 ranks", 10, 11, 25_000, 0, has_pair, 55),
    Concept("multiplexer", 37, 2, 8000, 0, multiplexer(5), 94),
    Concept("multiplexer", 70, 2, 20_000, 0, multiplexer(6), 190),
    Concept("multiplexer", 135, 2, 40_000, 0, multiplexer(7), 382),
    Concept("parity of 3 within a group", 30, NUMBERS, 6000, 0, small_group, 8),
    Concept("parity of 3, or a column", 60, 2, 4000, 0.05, lambda x: x[0] | odd(x[1:4]), 6),
    Concept("either of two parities", 50, 2, 4000, 0.05, lambda x: odd(x[:3]) | odd(x[3:6]), 10),
    Concept("sum of 3 is a multiple of 3", 20, 3, 4000, 0, lambda x: x[:3].sum(axis=0) % 3 < 1, 8),
    Concept("sum of 2, as three classes", 30, 3, 3000, 0.05, lambda x: (x[0] + x[1]) % 3, 12),
]


def drawn(concept: Concept, seed: int) -> tuple[Table, Table]:
    """Training and test rows, with the columns in a random order."""
    random, n_rows = np.random.default_rng(seed), concept.n_rows
    x = random.random((concept.n_columns, n_rows + TEST_ROWS))
    x = (x * concept.n_labels).astype(int) if concept.n_labels else x
    y = concept.truth(x).astype(int)
    n_classes = y.max() + 1
    y[:n_rows] = with_noise(y[:n_rows], n_classes, concept.noise, random)
    columns = [
        DiscreteVariable(f"x{i}", [f"{i}.{code}" for code in range(concept.n_labels)])
        if concept.n_labels
        else ContinuousVariable(f"x{i}")
        for i in range(concept.n_columns)
    ]
    domain = Domain(columns, DiscreteVariable("y", [f"c{code}" for code in range(n_classes)]))
    data = Table.from_numpy(domain, random.permutation(x).T.astype(float), y.astype(float))
    return data[:n_rows].copy(), data[n_rows:].copy()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--no-peers", action="store_true")
    arguments = parser.parse_args()
    DeepRuleLearner()(drawn(CONCEPTS[3], 0)[0])  # Compiles.
    with ExitStack() as stack:
        peers = {}
        if not arguments.no_peers:
            peers["JRip %"] = stack.enter_context(jrip_peer())
            peers["boosting %"] = sklearn_peer(HistGradientBoostingClassifier(random_state=0))
        ours = "lowest %", "most conditions", "shortest known", "longest, s"
        print_header("concept", "columns", "rows", "noise", *ours, *peers)
        for concept in CONCEPTS:
            scores = [
                score(orange_peer(DeepRuleLearner(random_state=seed)), *drawn(concept, seed))
                for seed in range(arguments.seeds)
            ]
            print_row(
                concept.name,
                *(f"{number:,}" for number in (concept.n_columns, concept.n_rows)),
                f"{concept.noise:.0%}",
                f"{min(each.accuracy for each in scores):.1f}",
                max(each.conditions for each in scores),
                concept.size,
                f"{max(each.seconds for each in scores):.2f}",
                *(f"{score(peer, *drawn(concept, 0)).accuracy:.1f}" for peer in peers.values()),
            )


if __name__ == "__main__":
    main()
