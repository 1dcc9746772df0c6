"""The tables that the benchmarks use. Each has a meta column `fold`."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from sklearn import datasets
from sklearn.model_selection import StratifiedKFold

#: Tables by group, and then by name.
Groups = dict[str, dict[str, Table]]

NOISY_ROWS, NOISE = 600, 0.1


def read_folder(folder: Path) -> Groups:
    """Every `NAME.tab.gz`. Its name tells its group."""
    groups: Groups = {"real": {}, "logic": {}, "poker": {}}
    for path in sorted(folder.glob("*.tab.gz")):
        name = path.name.removesuffix(".tab.gz")
        group = {"monk": "logic", "planted": "logic", "poker": "poker"}.get(name.split("-")[0])
        groups[group or "real"][name] = Table(str(path))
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


def with_folds(data: Table) -> Table:
    fold = np.empty((len(data), 1))
    splits = StratifiedKFold(5, shuffle=True, random_state=0).split(data.X, data.Y)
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
