"""How a fit grows with rows, columns, classes and labels; start-up; and the popcount limit.

    python benchmarks/scale.py

Each case runs in a process of its own, so that its peak memory is its own. Linux only.
"""

import multiprocessing
import os
import resource
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import numpy as np
import scipy.sparse as sp
from Orange.data import DiscreteVariable, Domain, Table
from peers import print_header, print_row, seconds
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import roc_auc_score
from tables import numeric_table, slanted, with_noise

from orangecontrib.deeprules import DeepRuleLearner

NOISE = 0.05
#: A table, and its classes before the noise.
Planted = tuple[Table, np.ndarray]


def noisy(y: np.ndarray) -> np.ndarray:
    return with_noise(y, y.max() + 1, NOISE, np.random.default_rng(1))


def numbers(n_rows: int, n_columns: int) -> Planted:
    """A formula of seven thresholds, four operators deep."""
    x = np.random.default_rng(0).random((n_rows, n_columns))
    a, b, c, d, e, f, g = x.T[:7]
    y = ((a > 0.6) | (b < 0.2)) & ((c > 0.7) | ((d < 0.5) & (e > 0.4))) | ((f > 0.85) & (g < 0.3))
    return numeric_table(x, noisy(y.astype(int))), y


def classes(n_rows: int, n_classes: int) -> Planted:
    """A grid over two of twenty columns, with five classes in each stripe."""
    x = np.random.default_rng(0).random((n_rows, 20))
    y = (x[:, 0] * n_classes / 5).astype(int) * 5 + (x[:, 1] * 5).astype(int)
    return numeric_table(x, noisy(y)), y


def labels(n_rows: int, n_columns: int, n_labels: int) -> Planted:
    """All columns have the same labels, so any two can be compared."""
    x = np.random.default_rng(0).integers(n_labels, size=(n_rows, n_columns))
    x[::2, :3] %= 3
    y = (x[:, 0] == x[:, 1]) | ((x[:, 2] == 1) & (x[:, 0] != 0))
    values = [f"v{index}" for index in range(n_labels)]
    columns = [DiscreteVariable(f"x{index}", values) for index in range(n_columns)]
    domain = Domain(columns, DiscreteVariable("y", ["no", "yes"]))
    return Table.from_numpy(domain, x, noisy(y.astype(int))), y


def text(n_rows: int, n_words: int) -> Planted:
    """Counts of 100 words a row, by Zipf's law."""
    chances = 1 / np.arange(1, n_words + 1)
    words = np.random.default_rng(0).choice(n_words, 100 * n_rows, p=chances / chances.sum())
    x = sp.csr_matrix((np.ones(len(words)), (np.arange(len(words)) // 100, words)))
    a, b, c, d, e = x[:, [10, 25, 40, 90, 300]].toarray().T > 0
    y = a & (b | c) | d & ~a | e
    return numeric_table(x, noisy(y.astype(int))), y


def fit(make: Callable[..., Planted], *shape: int) -> list[str]:
    data, clean = make(*shape)
    learner = DeepRuleLearner()
    model = learner(data)
    warm = np.median([seconds(lambda: learner(data)) for _ in range(3)])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    right = 100 * np.mean(model(data) == clean)
    return [f"{warm:.2f}", f"{peak:,.0f}", str(model.n_conditions), f"{right:.3f}"]


def boosting(*shape: int) -> list[str]:
    data, clean = numbers(*shape)
    model = HistGradientBoostingClassifier(random_state=0)
    warm = np.median([seconds(lambda: model.fit(data.X, data.Y)) for _ in range(3)])
    return [f"{warm:.2f}", "", "", f"{100 * np.mean(model.predict(data.X) == clean):.3f}"]


def beside_boosting(n_rows: int) -> list[str]:
    """On the slanted boundary, with 50,000 further rows to test on."""
    data = slanted(n_rows + 50_000)
    train, test = data[:n_rows], data[n_rows:]
    learner, peer = DeepRuleLearner(), HistGradientBoostingClassifier(random_state=0)
    model = learner(train)
    ours = np.median([seconds(lambda: learner(train)) for _ in range(3)])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    theirs = np.median([seconds(lambda: peer.fit(train.X, train.Y)) for _ in range(3)])
    aucs = (
        roc_auc_score(test.Y, p[:, 1])
        for p in (model(test, model.Probs), peer.predict_proba(test.X))
    )
    times = f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}×"
    return [*times, *(f"{auc:.4f}" for auc in aucs), str(model.n_conditions), f"{peak:,.0f}"]


def first_fits() -> list[str]:
    """Numba is imported by then, which would add 0.2 s to the first."""
    data = Table("heart_disease")
    return [f"{seconds(lambda: DeepRuleLearner()(data)):.3f}" for _ in range(2)]


def popcount_rates(n_conditions: int, n_rows: int) -> list[str]:
    """Our count of all conditions by class, and a bare loop of AND and popcount."""
    import numba

    from orangecontrib.deeprules.search.default.kernels import arrays, simd, tables
    from orangecontrib.deeprules.search.jit import popcount

    @numba.njit
    def bare(rows, occupied, counts):
        for condition in range(len(counts)):
            bits, total = rows.by_condition[condition], 0
            for word in range(len(bits)):
                total += popcount(bits[word] & rows.present[word])
            counts[condition] = total

    ours = tables.tally_present
    bits = simd.aligned_words(n_conditions + 1, n_rows // 64)
    bits[:] = np.random.default_rng(0).integers(1 << 63, size=bits.shape)
    weight = np.repeat([1, 1 << arrays.HALF], n_rows // 128)
    rows = arrays.Rows(bits[1:], arrays.to_tiles(bits[1:]), bits[0], weight, weight)
    arguments = rows, np.empty_like(weight), simd.aligned_words(n_conditions)

    @numba.njit
    def repeat(count, times, rows, occupied, counts):
        for _ in range(times):
            count(rows, occupied, counts)

    def rate(count: Any) -> float:
        times = 10**11 // (n_conditions * n_rows)
        fastest = min(seconds(lambda: repeat(count, times, *arguments)) for _ in range(4))
        return times * n_conditions * n_rows / fastest / 1e9

    rates = rate(ours), rate(bare)
    return [*(f"{each:,.0f}" for each in rates), f"{rates[0] / rates[1]:.0%}"]


def show(name: str, function: Callable[..., list[str]], *arguments: object) -> None:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        print_row(name, *process.submit(function, *arguments).result())


def main() -> None:
    print_header("table", "fit, s", "process, MiB", "size", "% as planted")
    for n_rows in 100_000, 1_000_000:
        show(f"{n_rows:,} rows × 20 numbers", fit, numbers, n_rows, 20)
    show("the same, `HistGradientBoostingClassifier`", boosting, 1_000_000, 20)
    for n_columns in 100, 1000:
        show(f"10,000 rows × {n_columns:,} numbers", fit, numbers, 10_000, n_columns)
    for n_columns in 100, 1000:
        show(f"10,000 rows × {n_columns:,} comparable columns", fit, labels, 10_000, n_columns, 5)
    for n_labels in 100, 1000:
        show(f"50,000 rows × 20 columns of {n_labels:,} labels", fit, labels, 50_000, 20, n_labels)
    for n_classes in 10, 100:
        show(f"50,000 rows × 20 numbers, {n_classes} classes", fit, classes, 50_000, n_classes)
    show("20,000 rows × 20,000 words, sparse", fit, text, 20_000, 20_000)

    print_header("slanted", "fit, s", "boosting, s", "speed", "AUC", "boosting's", "size", "MiB")
    for n_rows in 100_000, 1_000_000:
        show(f"{n_rows:,} rows", beside_boosting, n_rows)

    print_header("heart_disease", "first fit, s", "second fit, s")
    with tempfile.TemporaryDirectory() as cache:
        os.environ["NUMBA_CACHE_DIR"] = cache
        show("first process, which compiles", first_fits)
        show("later process", first_fits)
        del os.environ["NUMBA_CACHE_DIR"]

    print_header("conditions × rows", "ours, 10⁹ a second", "bare loop", "share")
    for shape in (208, 4096), (512, 25_600), (512, 102_400):
        show("{} × {:,}".format(*shape), popcount_rates, *shape)


if __name__ == "__main__":
    main()
