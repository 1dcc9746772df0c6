"""How well goals hold on new rows.

python benchmarks/goals.py FOLDER [--seeds 5]

The rare tables are those of FOLDER/field with two classes, of which one is at most 30%.
"""

import numpy as np
from Orange.data import Domain, Table
from peers import folds, print_header, print_row
from tables import command_line, read_folder

from orangecontrib.deeprules import DeepRuleLearner

MISS_COST = 5


def measure(data: Table, seeds: int, **goal: float) -> np.ndarray:
    """The rare class's recall and precision, the cost of a row, and the size."""
    rare, figures = np.bincount(data.Y.astype(int)).argmin(), []
    for train, test in folds(data):
        for seed in range(seeds):
            model = DeepRuleLearner(random_state=seed, **goal)(train)
            is_rare, is_flagged = rare == test.Y, model(test) == rare
            found = (is_rare & is_flagged).sum()
            cost = (MISS_COST * (is_rare.sum() - found) + is_flagged.sum() - found) / len(test)
            precision = found / max(is_flagged.sum(), 1)
            figures.append((found / is_rare.sum(), precision, cost, model.n_conditions))
    return np.mean(figures, axis=0)


def is_rare(data: Table) -> bool:
    shares = np.bincount(data.Y.astype(int)) / len(data)
    return len(shares) == 2 and shares.min() <= 0.3


def main() -> None:
    arguments = command_line(__doc__).parse_args()
    groups = read_folder(arguments.folder)
    rare, bank = [*filter(is_rare, groups["field"].values())], groups["real"]["bank"]
    columns = [each for each in bank.domain.attributes if each.name != "duration"]
    before_the_call = bank.transform(Domain(columns, bank.domain.class_var, bank.domain.metas))
    print_header("tables", "goal", "recall", "precision", "cost of a row", "size")
    for name, tables, goal in (
        (f"{len(rare)} rare", rare, {"min_recall": 0.7}),
        (f"{len(rare)} rare", rare, {"miss_cost": MISS_COST}),
        ("bank", [bank], {"min_precision": 0.6}),
        ("bank without `duration`", [before_the_call], {"min_precision": 0.6}),
    ):
        *shares, size = np.mean([measure(data, arguments.seeds, **goal) for data in tables], axis=0)
        (asked,) = (f"`{key}={value}`" for key, value in goal.items())
        print_row(name, asked, *(f"{share:.3f}" for share in shares), f"{size:.1f}")


if __name__ == "__main__":
    main()
