"""Time the Deep Rule Editor from an edit to the painted drawing and confusion table.

    python benchmarks/editor.py [--rows 100000] [--repeats 9]

For each edit it prints the median and the longest time on the clock, and the median time for which
the window's thread worked. Without a screen, set QT_QPA_PLATFORM=offscreen.
"""

import argparse
from collections.abc import Callable
from statistics import median
from time import perf_counter, thread_time

import numpy as np
from AnyQt.QtCore import Qt
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QApplication
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table

from orangecontrib.deeprules import DeepRuleClassifier
from orangecontrib.deeprules.widgets.owdeepruleeditor import OWDeepRuleEditor

FORMULA = """IF x0 > 0.5 AND (x1 < 0.3 OR at least 2 of (x2 > 0.6, x3 > 0.4, x4 / x5 > 2)) THEN yes
ELSE IF x6 > 0.9 AND (x7 < 0.2 OR x8 > 0.7) AND x9 > 0.1 THEN yes
ELSE no"""
SCORE = "\n".join(
    [
        *(
            f"IF Risk >= {points} THEN {'yes' if points > 10 else 'no'}"
            for points in (16, 12, 8, 4)
        ),
        "ELSE no\nRisk :=",
        *(f"+{number % 3 + 1} if x{number} > 0.5" for number in range(12)),
    ]
)


def table(n_rows: int) -> Table:
    random = np.random.default_rng(0)
    columns = [ContinuousVariable(f"x{number}") for number in range(20)]
    x = random.random((n_rows, len(columns)))
    y = x[:, :6].sum(axis=1) + random.normal(0, 0.3, n_rows) > 3.3
    return Table.from_numpy(Domain(columns, DiscreteVariable("y", ("no", "yes"))), x, y)


def measure(name: str, widget: OWDeepRuleEditor, edit: Callable[[int], None], repeats: int) -> None:
    walls, works = [], []
    for repeat in range(repeats):
        wall, work = perf_counter(), thread_time()
        edit(repeat)
        QApplication.processEvents()
        while widget.form.drawing.stats is None:
            QApplication.processEvents()
        QApplication.processEvents()
        walls.append(perf_counter() - wall)
        works.append(thread_time() - work)
        while widget.isInvalidated() or widget.bench.tools.job.task:
            QTest.qWait(20)
    print(f"{name:<44}{median(walls):8.3f}{max(walls):8.3f}{median(works):8.3f}")


def run(name: str, text: str, path: str, data: Table, repeats: int) -> None:
    widget = OWDeepRuleEditor()
    widget.show()
    widget.set_data(data)
    widget.set_model(DeepRuleClassifier.from_text(text, data))
    widget.handleNewSignals()
    QTest.qWait(200)
    form = widget.form

    def type_threshold(repeat: int) -> None:
        form.editor.replace_text(text.replace("x0 > 0.5", f"x0 > 0.5{repeat + 1}"))

    def move_threshold(_: int) -> None:
        QTest.keyClick(form.panel.threshold.plot, Qt.Key_Right)

    def suggest(_: int) -> None:
        form.drawing.select(None)
        form.drawing.select(path)
        while widget.bench.tools.job.task:
            QTest.qWait(2)

    name = f"{name} of {widget.bench.draft.model.n_conditions}"
    measure(f"{name}: typing", widget, type_threshold, repeats)
    measure(f"{name}: best next conditions", widget, suggest, repeats)
    measure(f"{name}: moving a threshold", widget, move_threshold, repeats)
    widget.onDeleteWidget()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=9)
    options = parser.parse_args()
    application = QApplication([])
    data = table(options.rows)
    print(f"{f'Seconds, on {options.rows:,} rows of 20 columns':<44}  median longest  thread")
    run("A formula", FORMULA, "B1.1.1", data, options.repeats)
    run("A score", SCORE, "S1.1", data, options.repeats)
    application.quit()


if __name__ == "__main__":
    main()
