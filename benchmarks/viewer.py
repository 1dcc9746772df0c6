"""Time the Deep Rule Viewer on a large model and a large table.

    python benchmarks/viewer.py [--conditions 1000] [--rows 1000000]

For each action it prints when the window was next painted, when the outputs were sent, and the
longest time for which the window did not answer. Without a screen, set QT_QPA_PLATFORM=offscreen.
"""

import argparse
import resource
from collections.abc import Callable
from time import perf_counter

import numpy as np
from AnyQt.QtCore import QEventLoop, QTimer
from AnyQt.QtWidgets import QApplication
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table

from orangecontrib.deeprules import DeepRuleClassifier
from orangecontrib.deeprules.logic.formula import ALWAYS, Concept, Formula, Range, operator
from orangecontrib.deeprules.logic.rules import Branch, DecisionList
from orangecontrib.deeprules.widgets.owdeepruleviewer import OWDeepRuleViewer
from orangecontrib.deeprules.widgets.viewer.view import AS_FITS, UNLIMITED

DOMAIN = Domain(
    [ContinuousVariable(f"x{number}") for number in range(20)], DiscreteVariable("y", ("no", "yes"))
)
N_BRANCHES, N_CONCEPTS, CONCEPT_SIZE = 5, 5, 4


def random_model(n_conditions: int, random: np.random.Generator) -> DeepRuleClassifier:
    concepts: list[Concept] = []

    def formula(size: int) -> Formula:
        if size == 1 and concepts and random.random() < 0.05:
            return concepts[random.integers(len(concepts))]
        if size == 1:
            return Range(f"x{random.integers(20)}", round(random.uniform(0.3, 0.7), 3))
        sizes = [len(part) for part in np.array_split(range(size), min(size, 4))]
        return operator(int(random.integers(len(sizes))) + 1, map(formula, sizes))

    concepts += [Concept(f"C{number + 1}", formula(CONCEPT_SIZE)) for number in range(N_CONCEPTS)]
    size = max(1, (n_conditions - N_CONCEPTS * (CONCEPT_SIZE - 1)) // N_BRANCHES)
    formulas = [*(formula(size) for _ in range(N_BRANCHES)), ALWAYS]
    shares = (0.8, 0.2), (0.2, 0.8)
    branches = (Branch(each, index % 2, shares[index % 2]) for index, each in enumerate(formulas))
    return DeepRuleClassifier(DOMAIN, DecisionList(DOMAIN.class_var.values, tuple(branches)))


def measure(widget: OWDeepRuleViewer, name: str, action: Callable[[], object]) -> None:
    beats = [perf_counter()]
    action()
    QApplication.processEvents()
    widget.repaint()
    beats.append(painted := perf_counter())
    loop = QEventLoop()

    def beat() -> None:
        beats.append(perf_counter())
        if widget.task is None:
            loop.quit()

    timer = QTimer(interval=5, timeout=beat)
    timer.start()
    loop.exec()
    timer.stop()
    times = painted - beats[0], beats[-1] - beats[0], np.diff(beats).max()
    print(f"{name:<24}", *(f"{seconds:>12.3f} s" for seconds in times))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--conditions", type=int, default=1000)
    parser.add_argument("--rows", type=int, default=1_000_000)
    options = parser.parse_args()
    random = np.random.default_rng(0)
    model = random_model(options.conditions, random)
    x = random.random((options.rows, len(DOMAIN.attributes)))
    data = Table.from_numpy(DOMAIN, x, random.integers(2, size=len(x)).astype(float))

    application = QApplication([])
    widget = OWDeepRuleViewer()

    def give(rows: Table | None) -> None:
        widget.set_model(model)
        widget.set_data(rows)
        widget.handleNewSignals()
        widget.show()

    def select() -> None:
        widget.drawing.select(list(widget.drawing.node_items)[:2])

    print(f"{model.n_conditions:,} conditions, {len(data):,} rows")
    print(f"{'':<24}", *(f"{head:>14}" for head in ("painted", "outputs sent", "longest stall")))
    measure(widget, "open", lambda: give(data))
    measure(widget, "select two nodes", select)
    measure(widget, "recount", lambda: give(data[1:]))
    measure(widget, "choose a class", lambda: widget.set_target(1))
    measure(widget, "explain a row", lambda: widget.explain(len(data) // 2))
    measure(widget, "open every node", lambda: widget.limit_depth(UNLIMITED))
    measure(widget, "fit them all", widget.view.fit_whole)
    measure(widget, "fold again", lambda: widget.limit_depth(AS_FITS))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"Peak memory on Linux: {peak:,.0f} MiB, with a table of {x.nbytes / 2**20:,.0f} MiB")
    widget.onDeleteWidget()
    application.quit()


if __name__ == "__main__":
    main()
