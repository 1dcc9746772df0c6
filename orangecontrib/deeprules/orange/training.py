"""From an Orange table to the rows that a model is learned from."""

from typing import Any

import numpy as np
from Orange.data import Domain, Instance, Table

from ..core.data.learning import LearningSet, usable_rows
from ..logic.lineage.origins import origins_of
from .encoding import columns_of, to_frame


def as_table(data: Any) -> Table:
    if isinstance(data, Instance):
        return Table.from_list(data.domain, [data])
    if not isinstance(data, Table):
        raise TypeError(
            f"data must be an Orange Table, not {type(data).__name__}. "
            "For a pandas frame or an array, call DeepRuleEstimator().fit(X, y)."
        )
    return data


def target_fault(domain: Domain) -> str | None:
    """Why no rules can be about the domain's target, if none can."""
    targets = domain.class_vars
    if not targets:
        return "The data has no target. Choose a categorical column as the target."
    if len(targets) > 1:
        names = ", ".join(f"'{target.name}'" for target in targets)
        return f"The data has several targets ({names}). Choose one of them."
    if not targets[0].is_discrete:
        return (
            f"The target '{targets[0].name}' is numeric, and rules need a categorical one. "
            "Discretize it, or choose another."
        )
    return None


def usable(data: Table) -> tuple[np.ndarray | None, np.ndarray, np.ndarray]:
    """As `usable_rows`. Raises a ValueError that says why there are none."""
    # This comes first, as Orange takes the columns of a file without rows for numeric ones.
    if not len(data):
        raise ValueError("The data has no rows.")
    if fault := target_fault(data.domain):
        raise ValueError(fault)
    target = data.domain.class_var
    weights = data.W.ravel() if data.has_weights() else None
    return usable_rows(data.get_column(target), weights, target.name)


def learning_set(data: Table, original: Domain | None = None) -> LearningSet:
    """X is copied only if rows must be dropped. `original` is the domain before preprocessing."""
    data = as_table(data)
    rows, y, weights = usable(data)
    frame, target = to_frame(data), data.domain.class_var
    columns = columns_of(data.domain.attributes)
    removed: set[str] = set()
    # A column that is gone may live on in a computed one.
    if original not in (None, data.domain) and all(each.origin.is_given for each in columns):
        removed = {each.name for each in origins_of(columns_of(original.attributes))}  # type: ignore[union-attr]
        removed -= {each.origin.name for each in columns}
    frame = frame if rows is None else frame.take(rows)
    return LearningSet(
        columns, frame, target.name, tuple(target.values), y, weights, removed=frozenset(removed)
    )
