"""The controls of both methods, and which of them apply."""

from collections.abc import Sequence
from typing import Any

from Orange.widgets import gui
from Orange.widgets.utils.owlearnerwidget import OWBaseLearner

from ...search.classic.metrics import METRICS
from ...search.classic.settings import RANGES
from .form import Form

#: Values of the setting `method`.
DEFAULT, PUBLISHED = 0, 1
METHOD_NAMES = ("Default search", "Published method")


class Controls:
    def __init__(self, master: OWBaseLearner) -> None:
        self._master = master
        self._common = _common(master)
        self._default = (_size(master), _language(master), _effort(master))
        self._evolution, self._fitness = _evolution(master), _fitness(master)
        self._published = (self._evolution, self._fitness)
        gui.rubber(master.controlArea)
        self.offer_classes(None)
        self.show_applicable()

    def offer_classes(self, classes: Sequence[str] | None) -> None:
        """Without data, the saved class stays on offer: the learner may meet it downstream."""
        if classes is None:
            classes = [] if self._master.target_class is None else [self._master.target_class]
        self._common.offer("target_class", {None: "(Automatic)"} | {c: c for c in classes})

    def show_applicable(self) -> None:
        master = self._master
        # Hiding comes first, or the window would grow to hold both methods' boxes.
        shown = self._forms()
        for form in sorted((*self._default, *self._published), key=shown.__contains__):
            form.box.setVisible(form in shown)
        for name in ("m", "cost"):
            self._fitness.show(name, METRICS[master.fitness_metric].parameter == name)
        for name in ("tournament_size", "n_offspring"):
            self._evolution.show(name, master.exhaustive_generations < master.generations)

    def parameters(self) -> dict[str, Any]:
        """The arguments for the chosen method's learner."""
        return {
            "metric" if name == "fitness_metric" else name: value
            for form in self._forms()
            for name, value in form.values().items()
        }

    def describe(self) -> list[tuple[str, str]]:
        items = [item for form in self._forms() for item in form.describe()]
        return [("Method", METHOD_NAMES[self._master.method]), *items]

    def _forms(self) -> tuple[Form, ...]:
        own = self._published if self._master.method == PUBLISHED else self._default
        return (self._common, *own)


def _size(master: OWBaseLearner) -> Form:
    form = Form(master, "Model size")
    tip = "How much accuracy a condition must add to earn its place."
    form.scale("simplicity", "Simplicity", 1, 9, ("More accurate", "Simpler"), tip)
    tip = "The most conditions in the whole model."
    form.limit("max_conditions", "limit_conditions", "Limit conditions", 1, 100_000, tip)
    tip = "How deep operators may nest: 0 is one condition, 1 a plain AND or OR, 2 an OR of ANDs."
    form.limit("max_depth", "limit_depth", "Limit depth", 0, 100, tip)
    return form


def _language(master: OWBaseLearner) -> Form:
    form = Form(master, "Besides AND and OR, allow")
    form.flag("negation", "Negation (≠, not in)", 'For example: colour ≠ "red".')
    form.flag("at_least", "At least k of", "For example: at least 2 of (fever, cough, rash).")
    tip = "For categorical columns with the same labels. For example: home town = work town."
    form.flag("compare_columns", "Column = column", tip)
    return form


def _effort(master: OWBaseLearner) -> Form:
    form = Form(master, "Effort")
    tip = "A longer search may find a better formula."
    form.scale("effort", "Effort", 1, 5, ("Quick", "Thorough"), tip)
    return form


def _evolution(master: OWBaseLearner) -> Form:
    form = Form(master, "Evolution")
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


def _fitness(master: OWBaseLearner) -> Form:
    form = Form(master, "Fitness")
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


def _common(master: OWBaseLearner) -> Form:
    form = Form(master, "Search")
    tips = [
        "Short, accurate formulas for any table.",
        "The algorithm of Beck, Fürnkranz and Huynh (2022), for its own experiments.",
    ]
    changed = master.settings_changed
    form.place(
        gui.radioButtons(None, master, "method", METHOD_NAMES, tooltips=tips, callback=changed)
    )
    form.choice("target_class", "Target class", {}, "The class that the first formula describes.")
    form.number("random_state", "Seed", 0, 2**31 - 1, "One seed gives one model.")
    return form
