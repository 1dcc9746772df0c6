"""The controls of both methods, and which of them apply."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from AnyQt.QtWidgets import QScrollArea, QTabWidget, QWidget
from Orange.data import Table
from Orange.statistics.distribution import get_distribution
from Orange.widgets import gui
from Orange.widgets.utils.owlearnerwidget import OWBaseLearner

from ...search.classic.metrics import METRICS
from ...search.classic.settings import RANGES
from ...search.default.goals import rarest
from .columns import ColumnList
from .form import Form

#: Values of the setting `method`.
DEFAULT, PUBLISHED = 0, 1
METHOD_NAMES = ("Default search", "Published method")
#: The settings that decide a model's size, unless one is picked on the chart.
SIZE_SETTINGS = ("simplicity", "limit_conditions", "max_conditions")
_GOALS = {
    None: "Accuracy",
    "miss_cost": "Least cost",
    "balanced": "Balanced classes",
    "min_recall": "A given recall",
    "min_precision": "A given precision",
}
#: The goals that have a number, which is the setting and the parameter of the same name.
_AMOUNTS = ("miss_cost", "min_recall", "min_precision")


class Controls:
    def __init__(self, master: OWBaseLearner) -> None:
        self._master = master
        self.tabs = QTabWidget(documentMode=True)
        master.controlArea.layout().addWidget(self.tabs)
        page = gui.createTabPage(self.tabs, "Settings")
        page.layout().setContentsMargins(0, 2, 0, 0)
        self._common, self._goal = _common(master, page), _goal(master, page)
        self._default = (_size(master, page), _language(master, page))
        self._evolution, self._fitness = _evolution(master, page), _fitness(master, page)
        self._published = (self._evolution, self._fitness)
        gui.rubber(page)
        self.columns = ColumnList(master)
        self.tabs.addTab(self.columns, "Columns")
        self.offer(None)

    def offer(self, data: Table | None) -> None:
        """Without data, what is saved stays on offer: the learner may meet it downstream."""
        target = None if data is None else data.domain.class_var
        self._classes: Sequence[str] = list({self._master.target_class} - {None})
        self._rarest: str | None = None
        if data is not None and target is not None and target.is_discrete:
            self._classes, self._rarest = target.values, _rarest(data)
        self.columns.offer(None if data is None else data.domain)
        self.show_applicable()

    def show_applicable(self) -> None:
        master = self._master
        is_default = master.method == DEFAULT
        # Hiding comes first, or the window would grow to hold both methods' boxes.
        shown = self._forms()
        for form in sorted((*self._default, *self._published), key=shown.__contains__):
            form.box.setVisible(form in shown)
        for name in ("m", "cost"):
            self._fitness.show(name, METRICS[master.fitness_metric].parameter == name)
        for name in ("tournament_size", "n_offspring"):
            self._evolution.show(name, master.exhaustive_generations < master.generations)
        self._common.show("effort", is_default)
        self._goal.show("goal", is_default)
        for name in sorted(_AMOUNTS, key=lambda name: name == master.goal):
            self._goal.show(name, is_default and name == master.goal)

        named = "(Rarest)" if self._rarest is None else f"(Rarest: {self._rarest})"
        automatic = {None: named if is_default else "(Automatic)"}
        self._goal.offer("target_class", automatic | {each: each for each in self._classes})
        target = self._goal.values()["target_class"]
        self.columns.name_target(self._rarest if target is None else target)
        n_set = len(self.columns.describe())
        self.tabs.setTabText(1, f"Columns ({n_set} set)" if n_set else "Columns")
        self.tabs.tabBar().setVisible(is_default)
        if not is_default:
            self.tabs.setCurrentIndex(0)
        # Orange's scroll area does not notice that wider controls now show, and would cut them.
        master.left_side.findChild(QScrollArea).updateGeometry()

    def parameters(self) -> dict[str, Any]:
        """The arguments for the chosen method's learner."""
        values = {name: value for form in self._forms() for name, value in form.values().items()}
        goal, amounts = values.pop("goal"), {name: values.pop(name) for name in _AMOUNTS}
        if self._master.method == PUBLISHED:
            del values["effort"]
            return {"metric": values.pop("fitness_metric")} | values
        if goal is not None:
            values |= {goal: amounts[goal]} if goal in amounts else {"miss_cost": goal}
        return values | self.columns.parameters()

    def describe(self) -> list[tuple[str, str]]:
        items = [item for form in self._forms() for item in form.describe()]
        if self._master.method == DEFAULT:
            items.append(("Columns", "; ".join(self.columns.describe())))
        return [("Method", METHOD_NAMES[self._master.method]), *items]

    def _forms(self) -> tuple[Form, ...]:
        own = self._published if self._master.method == PUBLISHED else self._default
        return (self._common, self._goal, *own)


def _rarest(data: Table) -> str | None:
    sizes = np.asarray(get_distribution(data, data.domain.class_var))
    return data.domain.class_var.values[rarest(sizes)] if (sizes > 0).any() else None


def _goal(master: OWBaseLearner, page: QWidget) -> Form:
    form = Form(master, page, "Goal")
    tip = "The class that the first formula describes, and that a goal or a direction is about."
    form.choice("target_class", "Target class", {}, tip)
    tip = "What the search aims for on new rows. The probabilities stay those of the real rows."
    form.choice("goal", "Aim for", _GOALS, tip)
    tip = "The cost of missing a row of the target class, where a false alarm costs 1."
    form.number("miss_cost", "A miss costs", 0.01, 1_000_000, tip, spinType=float, decimals=2)
    for name, label, tip in (
        ("min_recall", "Least recall", "The share of the target class's rows that must be found."),
        ("min_precision", "Least precision", "The share of its predictions that must be right."),
    ):
        form.number(name, label, 0.01, 1, tip, spinType=float, step=0.05, decimals=2)
    return form


def _size(master: OWBaseLearner, page: QWidget) -> Form:
    form = Form(master, page, "Model size")
    tip = "How much a condition must add to earn its place. Longer is not always more accurate."
    form.scale("simplicity", "Length", 1, 9, ("Longer", "Shorter"), tip)
    tip = "The most conditions in the whole model."
    form.limit("max_conditions", "limit_conditions", "Limit conditions", 1, 100_000, tip)
    tip = "How deep operators may nest: 0 is one condition, 1 a plain AND or OR, 2 an OR of ANDs."
    form.limit("max_depth", "limit_depth", "Limit depth", 0, 100, tip)
    return form


def _language(master: OWBaseLearner, page: QWidget) -> Form:
    form = Form(master, page, "Besides AND and OR, allow")
    form.flag("negation", "Negation (≠, not in)", 'For example: colour ≠ "red".')
    tip = "For example: +2 if fever, +1 if cough; or at least 2 of (fever, cough, rash)."
    form.flag("at_least", "Scores and at least k of", tip)
    tip = "For example: home town = work town, or debt / income &gt; 0.45."
    form.flag("compare_columns", "Comparisons of columns", tip)
    return form


def _evolution(master: OWBaseLearner, page: QWidget) -> Form:
    form = Form(master, page, "Evolution")
    for name, label, tip in (
        ("generations", "Generations", "How many times the population is crossed and thinned."),
        (
            "exhaustive_generations",
            "Exhaustive generations",
            "In this many first generations, every pair of formulas is crossed.",
        ),
        ("population_size", "Population size", "How many formulas survive a generation."),
        (
            "tournament_size",
            "Tournament size",
            "A partner is the best of this many formulas, drawn at random.",
        ),
        ("n_offspring", "Offspring", "How many partners a formula gets in a generation."),
    ):
        form.number(name, label, *RANGES[name], tip)
    tip = "Parents whose rows have a higher Jaccard similarity get no children."
    form.number(
        "max_similarity", "Greatest similarity", 0, 1, tip, spinType=float, step=0.05, decimals=2
    )
    return form


def _fitness(master: OWBaseLearner, page: QWidget) -> Form:
    form = Form(master, page, "Fitness")
    labels = {name: metric.label for name, metric in METRICS.items()}
    tip = "How a formula is scored by the rows that it covers."
    form.choice("fitness_metric", "Metric", labels, tip)
    tip = "Low values favour precision, high ones coverage."
    form.number("m", "m", 0, 1_000_000, tip, spinType=float, decimals=1)
    tip = "What a covered row of the class gains. Any other covered row loses the rest of 1."
    form.number("cost", "Cost", 0, 1, tip, spinType=float, step=0.05, decimals=2)
    tip = "Both give the same model. N-lists are the paper's way."
    form.choice("coverage", "Count rows with", {"bitset": "Bitsets", "nlist": "N-lists"}, tip)
    return form


def _common(master: OWBaseLearner, page: QWidget) -> Form:
    form = Form(master, page, "Search")
    tips = [
        "Short, accurate formulas for any table.",
        "The algorithm of Beck, Fürnkranz and Huynh (2022), for its own experiments.",
    ]
    changed = master.settings_changed
    form.place(
        gui.radioButtons(None, master, "method", METHOD_NAMES, tooltips=tips, callback=changed)
    )
    form.number("random_state", "Seed", 0, 2**31 - 1, "One seed gives one model.")
    tip = "A longer search may find a better formula."
    form.scale("effort", "Effort", 1, 5, ("Quick", "Thorough"), tip)
    return form
