"""The tables that the benchmarks use. Each has a meta column `fold`."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from sklearn import datasets
from sklearn.model_selection import StratifiedKFold

#: Tables by group, and then by name.
Groups = dict[str, dict[str, Table]]

NOISY_ROWS, NOISE = 600, 0.1


def command_line(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description.splitlines()[0])
    parser.add_argument("folder", type=Path, help="tables with a meta column 'fold'")
    parser.add_argument("--seeds", type=int, default=5)
    return parser


def read_folder(folder: Path) -> Groups:
    """Every `NAME.tab.gz`, whose name tells its group, and those in the subfolder `field`."""
    groups: Groups = {"field": {}, "real": {}, "logic": {}, "poker": {}}
    for path in sorted([*folder.glob("*.tab.gz"), *folder.glob("field/*.tab.gz")]):
        name = path.name.removesuffix(".tab.gz")
        group = {"monk": "logic", "planted": "logic", "poker": "poker"}.get(name.split("-")[0])
        groups["field" if path.parent != folder else group or "real"][name] = Table(str(path))
    if not any(groups.values()):
        raise SystemExit(f"{folder} holds no .tab.gz file.")
    return {group: tables for group, tables in groups.items() if tables}


def numeric_table(x: np.ndarray, y: np.ndarray) -> Table:
    columns = [ContinuousVariable(f"x{index}") for index in range(x.shape[1])]
    target = DiscreteVariable("y", [f"c{index}" for index in range(int(y.max()) + 1)])
    return Table.from_numpy(Domain(columns, target), x, y.astype(float))


def with_noise(
    y: np.ndarray, n_classes: int, share: float, random: np.random.Generator
) -> np.ndarray:
    """About a `share` of the rows get another class."""
    return (y + random.integers(1, n_classes, len(y)) * (random.random(len(y)) < share)) % n_classes


def with_folds(data: Table, seed: int = 0) -> Table:
    fold = np.empty((len(data), 1))
    splits = StratifiedKFold(5, shuffle=True, random_state=seed).split(data.X, data.Y)
    for number, (_, rows) in enumerate(splits):
        fold[rows] = number
    domain = Domain(data.domain.attributes, data.domain.class_var, [ContinuousVariable("fold")])
    return Table.from_numpy(domain, data.X, data.Y, fold)


def small_tables(real: dict[str, Table]) -> Iterator[tuple[str, Table]]:
    """Those that come with Orange and scikit-learn, and samples of `real` ones with label noise."""
    for name in ("brown-selected", "heart_disease", "iris", "titanic", "zoo"):
        yield name, with_folds(Table(name))
    housing = Table("housing")
    yield "housing-median", with_folds(numeric_table(housing.X, np.median(housing.Y) < housing.Y))
    for name in ("breast_cancer", "digits", "wine"):
        yield name, with_folds(numeric_table(*getattr(datasets, f"load_{name}")(return_X_y=True)))
    for name in sorted({"adult", "segment", "spambase", "splice"} & real.keys()):
        random, data = np.random.default_rng(0), real[name]
        sample = data[np.sort(random.choice(len(data), NOISY_ROWS, replace=False))]
        y = with_noise(sample.Y, len(data.domain.class_var.values), NOISE, random)
        domain = Domain(data.domain.attributes, data.domain.class_var)
        yield f"{name}-noisy", with_folds(Table.from_numpy(domain, sample.X, y))


def slanted(n_rows: int) -> Table:
    """A noisy boundary across 8 of 20 columns."""
    random = np.random.default_rng(0)
    weights = random.uniform(0.5, 1.5, 8) * random.choice([-1, 1], 8)
    x = random.normal(size=(n_rows, 20))
    return numeric_table(x, x[:, :8] @ weights + random.logistic(size=n_rows) > 0)


def special_tables() -> Iterator[tuple[str, Table]]:
    """Kinds of table that some part of the search exists for, and that the other groups lack.

    They have no folds.
    """
    random = np.random.default_rng(0)
    x = random.random((60_000, 8))
    y = (x[:, 0] > 0.613) & (x[:, 1] < 0.271) | (x[:, 2] > 0.907) & (x[:, 3] > 0.358)
    yield "clean thresholds", numeric_table(x, y | (x[:, 4] > 0.441) & (x[:, 5] > 0.822))
    yield "bands", numeric_table(x[:7500], (x[:7500, 0] * 300).astype(int) % 2)
    yield "noise", numeric_table(random.random((1500, 40)), random.random(1500) < 0.45)
    x = random.random((4000, 30))
    parity = (x[:, :3] > 0.5).sum(axis=1) % 2
    yield "hidden parity", numeric_table(x, with_noise(parity, 2, 0.05, random))
    yield "ratio", numeric_table(x[:, :6], with_noise(x[:, 0] / x[:, 1] > 0.8, 2, 0.03, random))
    shops = random.integers([600, 3, 3, 3], size=(4000, 4))
    yield "many labels", labelled_table(shops, shops[:, 0] % 2)
    x = random.integers(2, size=(14, 6000))
    is_sure = x[0] & (x[1] | x[2] & (x[3] | x[4] & x[5])) > 0
    is_likely = 0.8 * x[6:12].sum(axis=0) + random.logistic(size=6000) > 4.5
    yield "rule and risks", numeric_table(x.T, is_sure | is_likely)
    ranks = random.integers(11, size=(20_000, 5))
    yield "a pair", labelled_table(ranks, (np.diff(np.sort(ranks)) == 0).any(axis=1))


def labelled_table(x: np.ndarray, y: np.ndarray) -> Table:
    """No two columns share a label, so none can be compared."""
    columns = [
        DiscreteVariable(f"x{index}", [f"{index}.{code}" for code in range(top + 1)])
        for index, top in enumerate(x.max(axis=0))
    ]
    return Table.from_numpy(Domain(columns, DiscreteVariable("y", ["c0", "c1"])), x, 1.0 * y)


def is_quick(data: Table) -> bool:
    """Whether a table is small enough to be fitted thousands of times."""
    return len(data) <= 20_000 and len(data.domain.class_var.values) <= 20
