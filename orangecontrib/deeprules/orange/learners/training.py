"""An Orange table as a search sees it."""

from Orange.data import Table

from ...core.fit.task import Task
from ...search.examples import Examples
from ..training import learning_set


def to_examples(data: Table) -> Examples:
    """The rows that have a class and some weight."""
    return Task(learning_set(data)).examples
