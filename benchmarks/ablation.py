"""What each part of the default search is worth: the benchmark with that part switched off.

python benchmarks/ablation.py FOLDER
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from peers import cross_validate, orange_peer, print_header, print_row, summarise
from tables import read_folder, small_tables

from orangecontrib.deeprules import DeepRuleLearner
from orangecontrib.deeprules.search.default.settings import PARTS, Settings
from orangecontrib.deeprules.search.examples import Examples


class Without(DeepRuleLearner):
    def __init__(self, part: str) -> None:
        super().__init__()
        self.part = part

    def _settings(self, examples: Examples) -> Settings:
        return replace(super()._settings(examples), without=frozenset([self.part]))


def variants() -> Iterator[tuple[str, DeepRuleLearner]]:
    for part in PARTS:
        yield f"without {part}", Without(part)
    changes = {
        "negation": [False],
        "at_least": [False],
        "compare_columns": [False],
        "max_depth": [2],
        "simplicity": [3, 7],
        "effort": [2, 4],
    }
    for name, values in changes.items():
        for value in values:
            yield f"`{name}={value}`", DeepRuleLearner(**{name: value})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="tables with a meta column 'fold'")
    groups = read_folder(parser.parse_args().folder)
    groups["small"] = dict(small_tables(groups.get("real", {})))
    DeepRuleLearner()(groups["small"]["iris"])

    def measure(learner: DeepRuleLearner) -> list:
        peer = orange_peer(learner)
        return [
            summarise(cross_validate(peer, data) for data in tables.values())
            for tables in groups.values()
        ]

    # Accuracy and AUC are given as differences from the default's, sizes and times as ratios.
    defaults = measure(DeepRuleLearner())
    first = next(iter(groups))
    titles = (title for group in groups for title in (f"{group} %", "size"))
    print_header("variant", *titles, f"{first} AUC", f"{first} time")
    for name, learner in variants():
        pairs = list(zip(measure(learner), defaults, strict=True))
        cells = []
        for score, default in pairs:
            cells.append(f"{score.accuracy - default.accuracy:+.2f}")
            cells.append(f"×{score.conditions / default.conditions:.2f}")
        score, default = pairs[0]
        auc, time = score.auc - default.auc, score.seconds / default.seconds
        print_row(name, *cells, f"{auc:+.3f}", f"×{time:.2f}")


if __name__ == "__main__":
    main()
