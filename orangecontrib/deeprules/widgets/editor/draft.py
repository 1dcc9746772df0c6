"""A text as a model of one table, and edited rules as text again."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from Orange.data import Table

from ...core.editing.suggestions import Suggestion, suggestions
from ...core.editing.thresholds import has_threshold
from ...core.fit.task import Task
from ...core.outline import Node, Outline
from ...logic.formula import Formula
from ...logic.frame import Attribute
from ...logic.history import Report
from ...logic.parse.tokens import tokens
from ...logic.rules import DecisionList, Goal
from ...logic.text import formula_line, rules_text
from ...orange.classifier import DeepRuleClassifier
from ...orange.learners.default import DeepRuleLearner
from ...orange.training import learning_set

#: In characters: what the text has room for when the window first opens.
_WIDTH = 54


class Aim(NamedTuple):
    """What the starting model was learned for. Suggestions and Improve keep to it."""

    label: str | None = None
    goal: Goal | None = None

    @classmethod
    def of(cls, model: DeepRuleClassifier) -> "Aim":
        rules = model.rules
        return cls(None if rules.focus is None else rules.classes[rules.focus], rules.goal)


class Start(NamedTuple):
    """The rule that edits are compared with."""

    text: str = ""
    aim: Aim = Aim()

    @classmethod
    def of(cls, model: DeepRuleClassifier) -> "Start":
        return cls(bare_text(model), Aim.of(model))


class Sheet:
    """A table, prepared once for any number of drafts. Raises a ValueError if it is unfit."""

    def __init__(self, data: Table) -> None:
        self.data = data
        self.task = Task(learning_set(data))
        self.attributes = self.task.data.translation.attributes
        self.target = Attribute(self.task.data.target, self.task.data.classes)


class Draft:
    """Raises a ValueError if the text cannot be read."""

    def __init__(self, text: str, sheet: Sheet, aim: Aim) -> None:
        self.sheet, self.examples = sheet, sheet.task.examples
        rules = sheet.task.data.written(text)
        if aim.label in rules.classes:
            rules = replace(rules, focus=rules.classes.index(aim.label))
        elif aim.label is not None:
            aim = Aim()
        self._aim = aim
        self.model = DeepRuleClassifier(sheet.data.domain, rules).fitted_on(sheet.data)
        #: What edits work on: the model's rules, in the units of `examples`.
        self.rules = replace(sheet.task.units.unscale_rules(rules), goal=aim.goal)
        self.outline = Outline(self.rules)

    def model_of(self, rules: DecisionList) -> DeepRuleClassifier:
        """Of an edit of `rules`. It is good for printing only, as its shares are stale."""
        return self.model.with_rules(self.sheet.task.units.scale_rules(rules))

    def suggestions(self, node: Node, poll: Callable[[], None]) -> list[Suggestion]:
        return suggestions(
            self.rules, node, self.examples, poll, lambda each: formula_line(self._stated(each))
        )

    def has_threshold(self, node: Node) -> bool:
        """Not where preprocessing has only turned labels into numbers."""
        return has_threshold(node) and type(self._stated(node.formula)) is type(node.formula)

    def _stated(self, formula: Formula) -> Formula:
        return self.model.restate(self.sheet.task.units.scale_formula(formula))

    @cached_property
    def lines(self) -> dict[str, str]:
        """For the path of each part that can be locked, its text, by which a lock names it."""
        nodes = Outline(self.model.rules).nodes
        parts = (node for node in nodes if not (node.is_outcome or node.is_score))
        return {node.path: formula_line(self.model.restate(node.formula)) for node in parts}

    def lines_at(self, node: Node) -> list[str]:
        """An outcome is locked by its formula, and a score by its items."""
        root = node.section.root
        nodes = node.children if node.is_score else [root] if node.is_outcome else [node]
        return [self.lines[each.path] for each in nodes if each]

    def present(self, locks: Collection[str]) -> list[str]:
        """The locks that name a part of this draft."""
        return (
            [line for line in dict.fromkeys(self.lines.values()) if line in locks] if locks else []
        )

    def improved(self, locks: Collection[str], report: Report) -> DeepRuleClassifier:
        label, goal = self._aim
        aim: dict[str, Any] = {}
        if goal is not None:
            aim = {"miss_cost": goal.kind} if goal.value is None else {goal.kind: goal.value}
        learner = DeepRuleLearner(
            target_class=label, start_from=self.model, locked=self.present(locks), **aim
        )
        return learner(self.sheet.data, report=report)


def bare_text(model: DeepRuleClassifier) -> str:
    """A model's text without figures, which the first edit would make untrue."""
    return rules_text(model.restated, model.target, _WIDTH, is_bare=True)


def has_figures(text: str) -> bool:
    return any(token.kind == "FIGURES" for token in tokens(text))


def own_comments(text: str) -> list[str]:
    """The user's comments. Those of a printed model speak of its figures, and go with them."""
    if has_figures(text):
        return []
    return [token.text for token in tokens(text) if token.kind == "COMMENT"]
