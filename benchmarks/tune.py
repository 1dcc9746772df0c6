"""Fit the search's constants on some tables, and report on the others.

python benchmarks/tune.py FOLDER [--constants scores.ridge evolution] [--rounds 1] [--seeds 5]

Each constant in turn is tried a step up and a step down, and moved while that raises the merit. Two
of every three tables of each group tune, on folds other than their fixed ones. The rest, and the
small tables, only report. What it prints goes into `search/default/tuning/` by hand.
"""

import math
from collections.abc import Iterator

import numpy as np
from Orange.data import Table
from peers import Score, cross_validate, print_header, print_row, search_peer, summarise
from tables import command_line, is_quick, read_folder, small_tables, with_folds

from orangecontrib.deeprules.search.default.settings import Settings
from orangecontrib.deeprules.search.default.tuning import Tuning

#: In points of accuracy: what 0.01 of AUC is worth, and what twice the size or time costs.
AUC_WORTH, SIZE_COST, TIME_COST = 0.8, 0.9, 0.1
STEP = 1.4
#: A smaller gain in merit is taken for chance.
LEAST_GAIN = 0.04


def measure(tuning: Tuning, tables: list[Table], seeds: int) -> Score:
    peers = [search_peer(Settings(random_state=seed, tuning=tuning)) for seed in range(seeds)]
    return summarise(cross_validate(peers, data) for data in tables)


def merit(score: Score) -> float:
    costs = SIZE_COST * math.log2(score.conditions) + TIME_COST * math.log2(score.seconds)
    return score.accuracy + AUC_WORTH * 100 * score.auc - costs


def constants(wanted: list[str]) -> Iterator[tuple[str, str]]:
    for group, values in Tuning()._asdict().items():
        for name, value in values._asdict().items():
            is_wanted = not wanted or group in wanted or f"{group}.{name}" in wanted
            if is_wanted and isinstance(value, int | float) and value:
                yield group, name


def stepped(tuning: Tuning, group: str, name: str, factor: float) -> Tuning:
    values = getattr(tuning, group)
    old = getattr(values, name)
    new = float(f"{old * factor:.2g}")
    if isinstance(old, int):
        new = max(math.ceil(new) if factor > 1 else math.floor(new), 1)
    return tuning._replace(**{group: values._replace(**{name: new})})


def tune(tables: list[Table], wanted: list[str], rounds: int) -> Tuning:
    best = Tuning()
    measure(best, tables[:1], 1)  # Compiles.
    best_merit = merit(measure(best, tables, 1))
    for group, name in [*constants(wanted)] * rounds:
        before = best
        for factor in STEP, 1 / STEP:
            while True:
                trial = stepped(best, group, name, factor)
                if (gain := merit(measure(trial, tables, 1)) - best_merit) < LEAST_GAIN:
                    break
                best, best_merit = trial, best_merit + gain
                value = getattr(getattr(best, group), name)
                print(f"{group}.{name} = {value}  ({gain:+.2f})", flush=True)
            if best is not before:
                break
    return best


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--constants", nargs="+", default=[], help="GROUP or GROUP.NAME; else all")
    parser.add_argument("--rounds", type=int, default=1)
    arguments = parser.parse_args()
    groups = read_folder(arguments.folder)
    tuning_tables, reports = [], {}
    for group, tables in groups.items():
        quick = [*filter(is_quick, tables.values())]
        reports[f"{group}, held out"] = quick[2::3]
        for data in (each for index, each in enumerate(quick) if index % 3 < 2):
            # A small table's figures vary most with the folds, so it gets more of them.
            tuning_tables += [
                with_folds(data, seed) for seed in ((1, 2) if len(data) < 2000 else (1,))
            ]
    reports["small"] = [data for _, data in small_tables({})]
    tuned = tune(tuning_tables, arguments.constants, arguments.rounds)

    print_header("tables", "%", "tuned", "AUC", "tuned", "size", "tuned")
    for name, tables in {"tuning": tuning_tables, **reports}.items():
        if tables:
            both = np.array([measure(each, tables, arguments.seeds) for each in (Tuning(), tuned)])
            forms = zip(("{:.2f}", "{:.4f}", "{:.1f}"), both.T, strict=False)
            print_row(name, *(form.format(figure) for form, pair in forms for figure in pair))


if __name__ == "__main__":
    main()
