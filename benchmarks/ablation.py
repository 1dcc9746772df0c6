"""What each part of the default search is worth: the benchmark with that part switched off.

python benchmarks/ablation.py FOLDER [--seeds 5]

Tables of over 20,000 rows, or of over 20 classes, are left out for time.
"""

from collections.abc import Iterator
from dataclasses import replace

from peers import Score, cross_validate, print_header, print_row, search_peer, summarise
from tables import command_line, is_quick, read_folder, special_tables

from orangecontrib.deeprules.search.default.settings import PARTS, Settings

CHANGES = {"at_least": [False], "compare_columns": [False], "simplicity": [7]}


def variants() -> Iterator[tuple[str, Settings]]:
    for part in PARTS:
        yield f"without {part}", Settings(without=frozenset([part]))
    for name, values in CHANGES.items():
        for value in values:
            yield f"`{name}={value}`", Settings(**{name: value})


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--only", nargs="+", help="variants whose names hold any of these words")
    arguments = parser.parse_args()
    read = read_folder(arguments.folder)
    groups = {name: [*filter(is_quick, read[name].values())] for name in ("field", "real", "logic")}
    groups["special"] = [data for _, data in special_tables()]

    def measure(settings: Settings) -> list[Score]:
        peers = [search_peer(replace(settings, random_state=n)) for n in range(arguments.seeds)]
        return [summarise(cross_validate(peers, data) for data in each) for each in groups.values()]

    # Accuracy and AUC are given as differences from the default's, sizes as ratios.
    defaults = measure(Settings())
    titles = (title for group in groups for title in (f"{group} %", "size"))
    print_header("variant", *titles, "field AUC", "real AUC")
    for name, settings in variants():
        if arguments.only and not any(word in name for word in arguments.only):
            continue
        pairs, cells = list(zip(measure(settings), defaults, strict=True)), []
        for score, default in pairs:
            cells.append(f"{score.accuracy - default.accuracy:+.2f}")
            cells.append(f"×{score.conditions / default.conditions:.2f}")
        print_row(name, *cells, *(f"{own.auc - default.auc:+.3f}" for own, default in pairs[:2]))


if __name__ == "__main__":
    main()
