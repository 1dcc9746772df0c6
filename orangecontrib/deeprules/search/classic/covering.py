"""One formula for each class but the last."""

import numpy as np

from ...logic.evaluate import Truth
from ...logic.formula import And, Formula, OneOf, Or, Range, count_conditions
from ...logic.history import Generation, Progress, Ranked, Report
from ...logic.rules import DecisionList
from ..examples import Examples, majority_branches
from .metrics import METRICS
from .settings import Settings


def learn(
    examples: Examples, target: int | None, settings: Settings, report: Report
) -> DecisionList:
    truth, random = Truth(examples.frame), np.random.default_rng(settings.random_state)
    selectors: list[Formula] = []
    for name, labels, is_time in examples.frame.attributes:
        if labels is not None:
            selectors += [OneOf(name, (label,)) for label in labels]
            continue
        for cut in np.unique(np.nanquantile(truth.column(name), [0.3, 0.5, 0.7]).round(2)).tolist():
            selectors += [Range(name, None, cut, is_time), Range(name, cut, None, is_time)]
    order = [1, 0] if len(examples.classes) == 2 else np.argsort(examples.class_weights()).tolist()
    order.sort(key=lambda outcome: outcome != target)
    formulas: list[Formula] = []
    weights = examples.weights
    for index, outcome in enumerate(order[:-1] if selectors else ()):
        own, other = weights * (examples.y == outcome), weights * (examples.y != outcome)
        population = selectors
        for number in range(settings.generations + 1):
            counts = np.array([(own @ truth(f), other @ truth(f)) for f in population])
            fitness = METRICS[settings.metric](*counts.T, own.sum(), other.sum(), settings.m)
            kept = np.sort(np.unique(counts, axis=0, return_index=True)[1])
            kept = kept[np.argsort(-fitness[kept], kind="stable")][: settings.population_size]
            best = tuple(Ranked(population[i], float(fitness[i])) for i in kept[:10])
            size = count_conditions(best[0].formula)
            record = Generation(examples.classes[outcome], number, best[0].fitness, size, best)
            done = (index + number / (settings.generations + 1)) / (len(order) - 1)
            report(Progress(done, "", record))
            population = [population[i] for i in kept]
            for a, b in random.integers(len(population), size=(len(population), 2)):
                population += [kind((population[a], population[b])) for kind in (And, Or)]
        formulas.append(best[0].formula)
        weights = weights * ~truth(best[0].formula)
    return DecisionList(examples.classes, majority_branches(tuple(formulas), examples, truth))
