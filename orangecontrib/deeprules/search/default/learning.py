"""experimental"""
import math
import numpy as np

from ...logic.evaluate import Truth
from ...logic.factor import factor
from ...logic.formula import ALWAYS, NEVER, count_conditions, depth
from ...logic.history import Progress
from ...logic.naming import name_concepts
from ...logic.rules import DecisionList
from ...logic.simplify import simplify
from ..examples import majority_branches
from .candidates import Candidates
from .crew import Crew, Job
from .evolution import Population
from .genome import constant, decode
from .grading import fit_grades
from .kernels.breeding import *
from .polishing import Draft
from .pricing import Pricing
from .settings import MAX_SIZE


def learn(examples, s, report):
    rng = np.random.default_rng(s.random_state)
    poll = lambda: report(Progress(0.0))
    c = Candidates(examples, s, rng, poll)
    truth = Truth(examples.frame)
    totals = examples.class_weights()
    order = [int(k) for k in np.argsort(totals, kind="stable") if totals[k] > 0]
    K = len(order)
    present = c.all_rows.copy()
    described = []
    size = min(s.max_conditions or MAX_SIZE, MAX_SIZE)
    with Crew(poll) as crew:
        heads = {}
        if K > 2 and len(c.bits) and s.uses("class order"):
            ps = [Pricing(c, present, k, s, size, True) for k in order]
            first = crew.run_all([p.task(p.usual, s.gate) for p in ps], [Job(IMPROVE, constant(False))] * K)
            heads = dict(zip(order, first))
            order.sort(key=lambda k: heads[k].cost)
        if s.target is not None and s.target in order:
            order.remove(s.target)
            order.insert(0, s.target)
        todo = order[:-1] if len(c.bits) else []
        if s.tiers and K > 2:
            todo = order + order
        for n, target in enumerate(todo):
            if not present[c.layout.word_class == target].any():
                continue
            if not present[c.layout.word_class != target].any():
                break
            p = Pricing(c, present, target, s, size, K > 2)
            if n >= K:
                p.usual *= s.tiers
            stages = [(p.usual, s.gate, True)]
            if not c.has_thresholds and s.uses("exact fit"):
                stages.insert(0, (p.exact, s.exact_gate, False))
            pop = None
            for base, gate, lean in stages:
                errors = p.class_bits if pop is None else pop.best.errors
                task = p.task(p.with_noise(base, errors / 2), gate, lean)
                if pop is None:
                    pop = Population(crew, task, s, rng, K == 2 and s.target is None, lambda b: None)
                    pop.found()
                else:
                    pop.reprice(task)
                def reprice(best):
                    price = p.with_noise(base, best.errors)
                    if abs(price / pop.task.rules.condition_price - 1) > 0.1:
                        return p.task(price, gate, lean)
                pop.evolve(s.patience, s.clean / (K - 1), reprice)
                if pop.best.errors < 1.5 * math.log2(p.class_bits + 2) * (p.class_bits > 500) + 1e-6 and pop.best.price < p.class_bits / 2:
                    break
            best = pop.best
            if not best.size:
                continue
            f = decode(best.tree, c.formula)
            if best.tree["dual"][0]:
                target = order[1]
                p = Pricing(c, present, target, s, size, False)
            if s.uses("factoring"):
                g = factor(f)
                if depth(g) <= s.depth_limit: f = g
            if f in (ALWAYS, NEVER):
                continue
            rules = pop.task.rules
            d = Draft(f, crew, truth, c.layout, present, p.rows.weight, p.code, rules._replace(condition_price=rules.condition_price * 0.6, gate_price=0.0))
            if s.uses("exact thresholds"):
                d.refine_thresholds(c.exhaustive)
            d.prune(size)
            f = simplify(d.formula)
            if f in (ALWAYS, NEVER):
                continue
            described.append((target, f))
            present = present & ~c.layout.pack(truth(f))
    formulas = tuple(f for _, f in described)
    if s.uses("concepts"):
        formulas = name_concepts(formulas, examples.frame.positions, s.depth_limit)
    grades = fit_grades([(t, f) for (t, _), f in zip(described, formulas)], examples, truth) if s.uses("grading") and formulas else ()
    return DecisionList(examples.classes, majority_branches(formulas, examples, truth), grades)
