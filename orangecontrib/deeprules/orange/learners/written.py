"""A learner that learns nothing but the shares of a rule that it is given."""

from collections.abc import Callable

from Orange.data import Table

from ...core.model.model import RuleModel
from ...core.parameters import check_type
from ..classifier import DeepRuleClassifier
from ..training import as_table, usable
from .base import RuleLearner


class WrittenRuleLearner(RuleLearner):
    """Applies a model or its text as it is, so that Test and Score can judge it beside others.

    Each fit keeps the formulas and their classes, and counts the shares on its own rows.

    >>> learner = WrittenRuleLearner('IF sex = "female" THEN "yes" ELSE "no"')
    >>> learner(Table("titanic")).rules.branches[0].counts
    (126, 344)
    """

    name = "Written Rule"

    def __init__(self, rule: RuleModel | str) -> None:
        super().__init__()
        self.rule = rule

    def __call__(
        self, data: Table, progress_callback: Callable[..., None] | None = None
    ) -> DeepRuleClassifier:
        check_type("rule", self.rule, RuleModel | str, "a model or its text")
        data = as_table(data)
        if isinstance(self.rule, str):
            model = DeepRuleClassifier.from_text(self.rule, data)
        else:
            usable(data)  # Refuses a table that has nothing to count.
            model = DeepRuleClassifier.of(self.rule).counted(data).fitted_on(data)
        model.name = self.name
        if progress_callback is not None:
            progress_callback(1.0)
        return model
