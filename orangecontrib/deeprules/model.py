"""The model that both learners give."""

import numpy as np
from Orange.classification import Model
from Orange.data import Domain, Table

from .encoding import attribute, to_frame
from .logic.evaluate import Truth
from .logic.formula import count_conditions, depth
from .logic.frame import Frame
from .logic.history import Generation
from .logic.rules import DecisionList
from .logic.text import rules_text


class DeepRuleClassifier(Model):
    """A decision list of nested formulas."""

    def __init__(
        self, domain: Domain, rules: DecisionList, history: tuple[Generation, ...] = ()
    ) -> None:
        super().__init__(domain)
        self.rules = rules
        self.history = history

    @property
    def n_conditions(self) -> int:
        return count_conditions(*self.rules.formulas)

    @property
    def depth(self) -> int:
        return depth(*self.rules.formulas)

    def frame(self, table: Table) -> Frame:
        return to_frame(table.transform(self.domain))

    def predict(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        matrix = X if isinstance(X, np.ndarray) else X.tocsc()
        truth = Truth(Frame([attribute(v) for v in self.domain.attributes], matrix))
        return self.rules.predict(truth).astype(float), self.rules.probabilities(truth)

    def __str__(self) -> str:
        return rules_text(self.rules, self.domain.class_var.name)
