"""Everything that the drawing shows, apart from its folds and its selection."""

from dataclasses import dataclass, field

from AnyQt.QtGui import QColor
from Orange.data import Table

from ...orange.classifier import DeepRuleClassifier
from .census import Census
from .outline import Outline
from .trace import Trace


@dataclass
class Picture:
    outline: Outline
    #: The rows to count, and whether they are those that the model was fitted on.
    data: Table | None = None
    is_training: bool = False
    #: Set once the rows are counted.
    census: Census | None = None
    #: The class to judge every node by, if the user chose one.
    target: int | None = None
    #: The row that is explained, if any.
    trace: Trace | None = None
    colours: list[QColor] = field(init=False)

    def __post_init__(self) -> None:
        variable, classes = self.model.domain.class_var, self.outline.rules.classes
        # The data's own colours are those of the user's other plots.
        if self.data is not None and variable.name in self.data.domain:
            own = self.data.domain[variable.name]
            if own.is_discrete and set(classes) <= set(own.values):
                variable = own
        colours = dict(zip(variable.values, variable.colors.tolist(), strict=False))
        self.colours = [QColor(*colours[label]) for label in classes]

    @property
    def model(self) -> DeepRuleClassifier:
        return self.outline.model

    @property
    def source(self) -> str:
        """Which rows are counted."""
        if self.data is None:
            return "no rows to count"
        kind = "training" if self.is_training else "input"
        return counted(len(self.data), f"{kind} row")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
