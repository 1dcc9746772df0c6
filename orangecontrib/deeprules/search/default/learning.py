"""experimental"""
import numpy as np

from ...logic.evaluate import Truth
from ...logic.formula import ALWAYS, NEVER
from ...logic.rules import DecisionList
from ...logic.history import Progress
from ..examples import majority_branches
from .candidates import Candidates
from .evolution import *


def learn(examples, s, report):
    rng = np.random.default_rng(s.random_state)
    c = Candidates(examples, s, rng, lambda: report(Progress(0.0)))
    c.origin = {}
    totals = examples.class_weights()
    order = [int(k) for k in np.argsort(totals, kind="stable") if totals[k] > 0]
    if s.target is not None and s.target in order:
        order.remove(s.target)
        order.insert(0, s.target)
    present = c.all_rows.copy()
    formulas = []
    if len(c):
        if s.order != "rare" and len(order) > 2:
            def ease(k):
                t = Task(c, present, k, s, rng, False, True)
                i = t.breed(IMPROVE, constant(False, 0))
                e = t.breed(EVALUATE, constant(False, 0))
                return {"rel": i.cost / e.cost, "abs": i.cost, "hard": -i.cost / e.cost, "err": i.errors}[s.order]
            order.sort(key=ease)
        todo = order[:-1]
        if len(order) > 2 and s.tiers > 1:
            todo = order + order * (s.tiers - 1)
        for n, target in enumerate(todo):
            if not present[c.layout.word_class == target].any():
                continue
            if not present[c.layout.word_class != target].any():
                break
            task = Task(c, present, target, s, rng, len(order) == 2 and s.target is None, len(order) > 2, 1.0 if n < len(order) else s.y)
            best = task.evolve()
            f = task.formula(best.tree)
            report(Progress(0.5))
            if f in (ALWAYS, NEVER):
                continue
            formulas.append(f)
            if s.reuse:
                pass
            present = present & ~task.work.sets[0, VALUE]
    return DecisionList(examples.classes, majority_branches(tuple(formulas), examples, Truth(examples.frame)))
