"""Time the Deep Rules widget and the viewer on a large table and a large model.

    python benchmarks/viewer.py [--conditions 1000] [--rows 1000000]

For each action it prints when the window was next painted, when the work had ended, and the longest
time for which the window did not answer. The first fit compiles the search, in an empty cache.
Without a screen, set QT_QPA_PLATFORM=offscreen.
"""

import argparse
import os
import resource
import tempfile
from collections.abc import Callable
from concurrent.futures import wait
from time import perf_counter

import numpy as np
from AnyQt.QtCore import QEventLoop, QTimer
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QApplication
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.widgets.widget import OWWidget

from orangecontrib.deeprules import DeepRuleClassifier
from orangecontrib.deeprules.logic.conditions import Range
from orangecontrib.deeprules.logic.formula import ALWAYS, Concept, Formula, operator
from orangecontrib.deeprules.logic.rules import Branch, DecisionList
from orangecontrib.deeprules.widgets.learner.controls import PUBLISHED
from orangecontrib.deeprules.widgets.owdeeprules import OWDeepRules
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


def planted_table(n_rows: int, random: np.random.Generator) -> Table:
    """The class is a formula of five conditions, with 5% of the labels flipped."""
    x = random.random((n_rows, len(DOMAIN.attributes)))
    a, b, c, d, e = x.T[:5]
    y = ((a > 0.7) | (b < 0.2)) & ((c > 0.4) | (d > 0.5) & (e < 0.6))
    return Table.from_numpy(DOMAIN, x, (y ^ (random.random(n_rows) < 0.05)).astype(float))


def measure(widget: OWWidget, name: str, action: Callable[[], object]) -> None:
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
    if widget.Error.active:
        raise RuntimeError(f"{name}: {', '.join(map(str, widget.Error.active))}")
    show_times(name, painted - beats[0], beats[-1] - beats[0], np.diff(beats).max())


def show_times(name: str, *times: float) -> None:
    print(f"{name:<28}", *(f"{seconds:>12.3f} s" for seconds in times), flush=True)


def show_heading(title: str) -> None:
    print(f"\n{title:<28}", *(f"{head:>14}" for head in ("painted", "ended", "longest stall")))


def time_learner(data: Table) -> None:
    widget = OWDeepRules()
    widget.show()
    QTest.qWait(100)

    def give(rows: Table | None) -> None:
        widget.set_data(rows)
        widget.handleNewSignals()

    def stop_after(milliseconds: int) -> None:
        """The search has ended when its thread is done, which is after the widget has let go."""
        give(data)
        QTest.qWait(milliseconds)
        if widget.task:
            future, start = widget.task.future, perf_counter()
            widget.stop()
            wait([future])
            print(f"Stopped after {milliseconds} ms, it ends in {perf_counter() - start:.3f} s")

    show_heading("Deep Rules")
    measure(widget, "first fit, of 1,000 rows", lambda: give(data[:1000]))
    measure(widget, "fit", lambda: give(data))
    for milliseconds in 50, 200, 800:
        stop_after(milliseconds)
    give(None)
    widget.controls.method.buttons[PUBLISHED].click()
    measure(widget, "published, first fit", lambda: give(data[:1000]))
    measure(widget, "published, fit", lambda: give(data))
    for milliseconds in 50, 200, 800:
        stop_after(milliseconds)
    widget.onDeleteWidget()
    widget.close()


def time_viewer(model: DeepRuleClassifier, data: Table) -> None:
    widget = OWDeepRuleViewer()

    def give(rows: Table) -> None:
        widget.set_model(model)
        widget.set_data(rows)
        widget.handleNewSignals()
        widget.show()

    def select() -> None:
        widget.drawing.select(list(widget.drawing.node_items)[:2])

    show_heading(f"Viewer, {model.n_conditions:,} conditions")
    measure(widget, "open", lambda: give(data))
    measure(widget, "select two nodes", select)
    measure(widget, "recount", lambda: give(data[1:]))
    measure(widget, "choose a class", lambda: widget.set_target(1))
    measure(widget, "explain a row", lambda: widget.explain(len(data) // 2))
    measure(widget, "open every node", lambda: widget.limit_depth(UNLIMITED))
    measure(widget, "fit them all", widget.view.fit_whole)
    measure(widget, "fold again", lambda: widget.limit_depth(AS_FITS))
    widget.onDeleteWidget()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--conditions", type=int, default=1000)
    parser.add_argument("--rows", type=int, default=1_000_000)
    options = parser.parse_args()
    random = np.random.default_rng(0)
    model, data = random_model(options.conditions, random), planted_table(options.rows, random)
    print(f"{len(data):,} rows, {data.X.nbytes / 2**20:,.0f} MiB")

    application = QApplication([])
    time_viewer(model, data)
    with tempfile.TemporaryDirectory() as cache:
        os.environ["NUMBA_CACHE_DIR"] = cache
        time_learner(data)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"\nPeak memory on Linux: {peak:,.0f} MiB")
    application.quit()


if __name__ == "__main__":
    main()
