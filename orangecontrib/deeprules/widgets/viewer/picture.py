"""Everything that the drawing shows, apart from its folds and its selection."""

import zlib
from dataclasses import dataclass, field

from AnyQt.QtGui import QColor
from Orange.data import Table

from ...core.node_stats import NodeStats
from ...core.outline import Outline, Section
from ...core.quality import Confusion
from ...logic.text import stated_class
from ...orange.classifier import DeepRuleClassifier
from .tiers import Tier, find_tiers
from .trace import Trace


@dataclass
class Picture:
    model: DeepRuleClassifier
    #: The rows to count, and whether they are those that the model was fitted on.
    data: Table | None = None
    is_training: bool = False
    #: Set once the rows are counted.
    stats: NodeStats | None = None
    #: The class to judge every node by, if the user chose one.
    target: int | None = None
    #: The row that is explained, if any.
    trace: Trace | None = None
    outline: Outline = field(init=False)
    #: The branches that only compare a score with numbers.
    tiers: dict[Section, Tier] = field(init=False)
    colours: list[QColor] = field(init=False)

    def __post_init__(self) -> None:
        self.outline = Outline(self.model.rules, self.model.restate)
        self.tiers = find_tiers(self.outline)
        variable, classes = self.model.domain.class_var, self.outline.rules.classes
        # The data's own colours are those of the user's other plots.
        if self.data is not None and variable.name in self.data.domain:
            own = self.data.domain[variable.name]
            if own.is_discrete and set(classes) <= set(own.values):
                variable = own
        colours = dict(zip(variable.values, variable.colors.tolist(), strict=False))
        self.colours = [QColor(*colours[label]) for label in classes]

    @property
    def source(self) -> str:
        """Which rows are counted."""
        if self.data is None:
            return "no rows to count"
        return counted(len(self.data), f"{'training' if self.is_training else 'given'} row")

    @property
    def confusion(self) -> Confusion | None:
        """Of the counted rows or, if there are none to count, as the model remembers it."""
        rules = self.outline.rules
        found = Confusion.of_training(rules) if self.data is None else None
        if self.stats:
            found = self.stats.confusion("training" if self.is_training else "given")
        if found and self.target is not None:
            return found.focused_on(rules.classes[self.target])
        return found

    @property
    def states_a_risk(self) -> bool:
        """Whether all branches state the rate of one class, and not each that of its own."""
        rules, first = self.outline.rules, self.outline.branches[0]
        is_chosen = self.target is not None or rules.focus is not None
        return is_chosen or self.stated(first) != rules.branches[0].outcome

    def stated(self, section: Section) -> int:
        """The class whose rate a branch states, or a score's plot shows."""
        rules = self.outline.rules
        if self.target is None:
            return stated_class(rules, rules.branches[section.position])
        return self.target

    def fingerprint(self) -> int:
        """Equal for lists that read alike, as a model and its refit in a reopened workflow do."""
        lines = (f"{node.path} {self.outline.label(node)}" for node in self.outline.nodes)
        return zlib.crc32("\n".join(lines).encode(errors="replace"))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if abs(number) == 1 else 's'}"
