"""One fit: the rows as a search sees them, and its result as a model has it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...logic.formula import columns
from ...logic.history import Generation, Progress, Ranked, Report
from ...logic.lineage.origins import incomparable
from ...logic.lineage.units import Units
from ...logic.rules import DecisionList, class_table
from ...logic.typical import typical_values
from ...search.examples import Examples
from ..data.learning import LearningSet

_BLOCK_ROWS = 65_536


class Task:
    def __init__(self, data: LearningSet) -> None:
        self.data = data
        self.units = Units(data.columns, data.frame.is_sparse)
        frame = self.units.unscale_frame(data.frame)
        self.examples = Examples(
            frame, data.classes, data.y, data.weights, incomparable(data.columns)
        )

    def class_number(self, label: str | None) -> int | None:
        """Of the parameter `target_class`."""
        if reason := unknown_class(label, self.data.classes, self.data.target):
            raise ValueError(reason)
        return None if label is None else self.data.classes.index(label)

    def run(
        self, search: Callable[["Task", Report], DecisionList], report: Report
    ) -> tuple[DecisionList, tuple[Generation, ...]]:
        """The rules that a search finds, and its history, on the data's own columns."""
        history: list[Generation] = []

        def tell(progress: Progress) -> None:
            if progress.generation is not None:
                history.append(self._scaled(progress.generation))
                progress = progress._replace(generation=history[-1])
            report(progress)

        return self.units.scale_rules(search(self, tell)), tuple(history)

    def _scaled(self, generation: Generation) -> Generation:
        best = (Ranked(self.units.scale_formula(each), fit) for each, fit in generation.best)
        return generation._replace(best=tuple(best))


def unknown_class(label: str | None, classes: tuple[str, ...], target: str) -> str | None:
    """Why `target_class` cannot be this label, if it cannot."""
    if label is None or label in classes:
        return None
    labels = ", ".join(map(repr, classes[:10])) + (", …" if len(classes) > 10 else "")
    return f"target_class must be a class of '{target}' ({labels}), not {label!r}."


def with_counts_and_typical(
    rules: DecisionList, examples: Examples, poll: Callable[[], None]
) -> DecisionList:
    """For a search that gives neither, and to which a condition on a blank is false.

    Only columns without blanks get a typical value, so no training row changes its branch.
    """
    frame, shape = examples.frame, (len(rules.branches), len(rules.classes))
    counts = np.zeros(shape, np.int64)
    for rows, block in frame.blocks(_BLOCK_ROWS):
        poll()
        counts += class_table(rules.route(rules.truth(block)), examples.y[rows], shape)
    pairs = zip(rules.branches, counts.tolist(), strict=True)
    whole = (name for name in columns(*rules.formulas) if not np.isnan(frame.column(name)).any())
    return replace(
        rules,
        branches=tuple(replace(branch, counts=tuple(own)) for branch, own in pairs),
        typical=typical_values(frame, whole, examples.weights),
        is_weighted=bool(np.ptp(examples.weights)),
    )
