"""Accuracy, AUC and size of the default learner, beside JRip and Orange's Tree.

python benchmarks/accuracy.py FOLDER
"""

import argparse
from pathlib import Path

import numpy as np
from Orange.classification import TreeLearner
from Orange.data import Table
from peers import Peer, cross_validate, jrip_peer, orange_peer, print_header, print_row, summarise
from tables import read_folder, small_tables

from orangecontrib.deeprules import DeepRuleLearner, poker_pairs, poker_preset

SEEDS = range(10)
AND_OR = {"at_least": False, "compare_columns": False}


def compare(group: str, tables: dict[str, Table], peers: dict[str, Peer]) -> None:
    def show(name: str, scores: list) -> None:
        print_row(
            name,
            *(f"{score.accuracy:.2f}" for score in scores),
            *(f"{score.auc:.3f}" for score in scores),
            *(f"{score.conditions:,.1f}" for score in scores),
        )

    measures = "%", "AUC", "size"
    print_header(group, *(f"{peer} {measure}" for measure in measures for peer in peers))
    results = []
    for name, data in tables.items():
        results.append([cross_validate(peer, data) for peer in peers.values()])
        show(name, results[-1])
    if len(results) > 1:
        show("**mean**", [summarise(scores) for scores in zip(*results, strict=True)])
    ours = [summarise(scores[0] for scores in results)]
    for seed in SEEDS[1:5]:
        peer = orange_peer(DeepRuleLearner(random_state=seed))
        ours.append(summarise(cross_validate(peer, data) for data in tables.values()))
    accuracy, _, sizes, _ = np.array(ours).T
    print(
        f"\nOver five seeds: {accuracy.mean():.2f}% ({accuracy.min():.2f}–{accuracy.max():.2f}) "
        f"with {sizes.mean():.1f} conditions ({sizes.min():.1f}–{sizes.max():.1f})."
    )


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
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="tables with a meta column 'fold'")
    groups = read_folder(parser.parse_args().folder)
    groups["small"] = dict(small_tables(groups.get("real", {})))
    with jrip_peer() as jrip:
        ours, tree = orange_peer(DeepRuleLearner()), orange_peer(TreeLearner())
        for group, tables in groups.items():
            compare(group, tables, {"Ours": ours, "JRip": jrip, "Tree": tree})
    poker_tasks()


if __name__ == "__main__":
    main()
