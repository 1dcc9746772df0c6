"""What each part of the default search is worth: the benchmark with that part switched off.

python benchmarks/ablation.py FOLDER [--seeds 5] [--groups logic special]

The folder's tables of over 20,000 rows, or of over 20 classes, are left out for time.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from Orange.data import Table
from peers import Score, cross_validate, print_header, print_row, score, search_peer, summarise
from tables import command_line, is_quick, read_folder, special_tables

from orangecontrib.deeprules.search.default.settings import PARTS, Settings

CHANGES = {"at_least": [False], "compare_columns": [False], "simplicity": [7]}


def variants() -> Iterator[tuple[str, Settings]]:
    for part in PARTS:
        yield f"without {part}", Settings(without=frozenset([part]))
    for name, values in CHANGES.items():
        for value in values:
            yield f"`{name}={value}`", Settings(**{name: value})


def measure(settings: Settings, tables: list[Table], seeds: int) -> Score:
    """A table without folds is tested on its last fifth."""
    peers = [search_peer(replace(settings, random_state=seed)) for seed in range(seeds)]

    def on(data: Table) -> Score:
        if "fold" in data.domain:
            return cross_validate(peers, data)
        train, test = data[: len(data) * 4 // 5].copy(), data[len(data) * 4 // 5 :].copy()
        return Score(*np.mean([score(peer, train, test) for peer in peers], axis=0))

    return summarise(map(on, tables))


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--groups", nargs="+", default=["field", "real", "logic", "special"])
    arguments = parser.parse_args()
    read = {
        name: [*filter(is_quick, each.values())]
        for name, each in read_folder(arguments.folder).items()
    }
    read["special"] = [data for _, data in special_tables()]
    groups = {name: read[name] for name in arguments.groups}

    # Accuracy and AUC are given as differences from the default's, sizes as ratios.
    defaults = [measure(Settings(), tables, arguments.seeds) for tables in groups.values()]
    print_header("variant", *(title for name in groups for title in (f"{name} %", "AUC", "size")))
    for name, settings in variants():
        cells = []
        for tables, default in zip(groups.values(), defaults, strict=True):
            own = measure(settings, tables, arguments.seeds)
            cells += f"{own.accuracy - default.accuracy:+.2f}", f"{own.auc - default.auc:+.3f}"
            cells.append(f"×{own.conditions / default.conditions:.2f}")
        print_row(name, *cells)


if __name__ == "__main__":
    main()
