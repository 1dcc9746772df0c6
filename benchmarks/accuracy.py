"""Accuracy, AUC and size of the default learner, beside JRip, logistic regression and a forest.

python benchmarks/accuracy.py FOLDER [--seeds 5] [--groups field real]
"""

import numpy as np
from Orange.data import Table
from peers import (
    Peer,
    Score,
    cross_validate,
    jrip_peer,
    orange_peer,
    print_header,
    print_row,
    sklearn_peer,
    summarise,
)
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from tables import command_line, read_folder, small_tables

from orangecontrib.deeprules import DeepRuleLearner, poker_pairs, poker_preset

GROUPS = "field", "real", "logic", "poker", "small", "pairs"
SEEDS = range(10)
AND_OR = {"at_least": False, "compare_columns": False}
#: Each measure's title and format, and how many of the peers show it.
MEASURES = {
    "accuracy": ("%", "{:.2f}", 4),
    "auc": ("AUC", "{:.3f}", 4),
    "conditions": ("size", "{:,.1f}", 2),
    "depth": ("depth", "{:.1f}", 1),
}


def compare(group: str, tables: dict[str, Table], peers: dict[str, Peer | list[Peer]]) -> None:
    def show(name: str, scores: list[Score]) -> None:
        cells = (
            form.format(getattr(each, key))
            for key, (_, form, n) in MEASURES.items()
            for each in scores[:n]
        )
        print_row(name, *cells)

    print_header(
        group, *(f"{peer} {title}" for title, _, n in MEASURES.values() for peer in [*peers][:n])
    )
    results = []
    for name, data in tables.items():
        results.append([cross_validate(peer, data) for peer in peers.values()])
        show(name, results[-1])
    means = [summarise(scores) for scores in zip(*results, strict=True)]
    show("**mean**", means)
    ours, _, logistic, _ = means
    losses = f"ours {ours.log_loss:.3f}, logistic regression's {logistic.log_loss:.3f}"
    print(f"\nOur AUC is {ours.auc:.4f}. Log loss: {losses}.")


def poker_tasks() -> None:
    def show(name: str, train: Table, test: Table, **settings: bool) -> None:
        models = [DeepRuleLearner(random_state=seed, **settings)(train) for seed in SEEDS]
        right = [100 * np.mean(model(test) == test.Y) for model in models]
        sizes = [model.n_conditions for model in models]
        print_row(name, f"{right[0]:.2f}", sizes[0], f"{min(right):.2f}", max(sizes))

    print_header("task", "%", "size", f"lowest % of {len(SEEDS)} seeds", "largest size")
    pairs4, _ = poker_preset("pairs4")
    show("pairs4, AND and OR only", pairs4, pairs4, **AND_OR)
    hands = [poker_pairs(5, 13, 4, sample=25_000, random_state=seed) for seed in (0, 1)]
    show("five cards, new hands, AND and OR only", *hands, **AND_OR)
    show("five cards, new hands", *hands)
    show(
        "pairs4a's held-out hands, no column pairs", *poker_preset("pairs4a"), compare_columns=False
    )


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--groups", nargs="+", default=GROUPS)
    arguments = parser.parse_args()
    groups = read_folder(arguments.folder)
    groups["small"] = dict(small_tables(groups.get("real", {})))
    with jrip_peer() as jrip:
        peers = {
            "Ours": [orange_peer(DeepRuleLearner(random_state=n)) for n in range(arguments.seeds)],
            "JRip": jrip,
            "Logistic": sklearn_peer(LogisticRegression(C=0.3, max_iter=1000)),
            "Forest": sklearn_peer(RandomForestClassifier(random_state=0, n_jobs=-1)),
        }
        for group in filter(groups.__contains__, arguments.groups):
            compare(group, groups[group], peers)
    if "pairs" in arguments.groups:
        poker_tasks()


if __name__ == "__main__":
    main()
