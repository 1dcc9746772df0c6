"""experimental"""

import math
from typing import NamedTuple

import numpy as np

from ...logic.formula import ALWAYS, NEVER, Formula, operator, OneOf, SameLabel
from ..bitsets import WEIGHT_UNIT
from ..thresholds import short_threshold
from .candidates import Candidates, Cut
from .kernels.arrays import *
from .kernels.binning import price_coverages
from .kernels.breeding import *

STATS = {"children": 0, "work": 0}


class Individual(NamedTuple):
    cost: float
    errors: float
    price: float
    covered: int
    tree: np.ndarray


def constant(value, dual):
    tree = np.zeros(1, NODE)
    tree["literal"], tree["k"], tree["dual"], tree["end"], tree["seen_gain"] = GATE, not value, dual, 1, np.inf
    return tree


class Task:
    def __init__(self, candidates: Candidates, present, target, s, rng, two_sided, majority, scale=1.0):
        self.c, self.s, self.rng = candidates, s, rng
        layout = candidates.layout
        self.positive = layout.word_class == target
        sizes = np.bitwise_count(present.view(np.uint64))
        weight = layout.word_weight / WEIGHT_UNIT
        unit = 2.0 ** math.ceil(math.log2(candidates.examples.weights.sum() / 2**29))
        self.weight = np.maximum(np.rint(weight / unit), 1).astype(np.int64) << (HALF * self.positive)
        self.present = present
        self.code = Code(int(self.weight @ sizes), unit, s.accuracy_share, majority)
        self.two_sided = two_sided
        self.scale = scale
        self.noise = 0.0
        self.work = None
        self.refresh()

    def refresh(self):
        c, s = self.c, self.s
        n = len(c)
        self.rows = Rows(c.by_word, c.bits, self.present, self.weight)
        if self.work is None or len(self.work.counts) != n:
            self.work = new_workspace(1200, len(self.present), n)
            self.allowed = np.array([m is not None for m in c.meanings]).reshape(-1, 2).T
            neg = np.array([getattr(m, "negated", False) for m in c.meanings]).reshape(-1, 2).T
            self.bits = math.log2(max(self.allowed[:, :c.n_original].sum(), 2))
            fam = np.log2(np.array(c.family + [c.family[0]] * (n - c.n_original)) * c.n_columns)
            fam[c.n_original:] = self.bits
            for i in range(c.n_original, n):
                if i in c.origin:
                    fam[i] = fam[c.origin[i]]
            self.shape = np.zeros((2, n)) + s.colwise * (fam - self.bits) + 0.02 * neg
            self.shape[:, c.n_single:c.n_original] += 1
            self.bonus = 0
            if s.prior:
                cnt = np.bitwise_count((c.bits[:n] & self.present).view(np.uint64)) @ self.weight
                p, q = (cnt >> HALF) * 1.0, (cnt & LOW) * 1.0
                P, Q = self.code.total >> HALF, self.code.total & LOW
                r = (p * Q - q * P) / np.sqrt((p + q + 1) * (P + Q - p - q + 1) * (P + 1.0) * (Q + 1.0))
                r /= np.abs(r).max() + 1e-9
                self.bonus = -s.prior * np.stack([r, -r])
        unit = (s.price * self.bits + s.price_base) * self.scale + self.noise
        each = unit * (1 + self.shape / self.bits)
        plain = np.where(self.allowed, each + self.bonus * unit, FORBIDDEN)
        dual = np.where(self.allowed[::-1], each[::-1] + self.bonus * unit, FORBIDDEN)
        self.prices = np.stack([plain, dual]).astype(np.float32)
        self.rules = Rules(min(s.max_conditions or 500, 500), 10 if s.max_depth is None else s.max_depth, s.at_least,
                           s.longest_term, unit, s.gate * unit, s.optimism, s.growth_bar)

    def breed(self, operation, parent, donor=None, seed=0):
        donor = parent if donor is None else donor
        while True:
            n, errors, price, covered, done = breed(self.rows, self.code, self.rules, self.prices, self.work, parent, donor, operation, seed)
            STATS["children"] += 1
            STATS["work"] += self.work.state[WORK]
            parent = self.work.tree[:n].copy()
            if done:
                return Individual(errors + price, errors, price, covered, parent)
            operation = min(operation, IMPROVE)

    def evolve(self):
        s, rng = self.s, self.rng
        starts = [constant(False, 0), constant(True, self.two_sided)]
        population = [self.breed(IMPROVE, starts[0])]
        self.noise = s.noise_price * population[0].errors
        self.refresh()
        population = [self.breed(IMPROVE, population[0].tree), self.breed(IMPROVE, starts[1])]
        if s.at_least:
            population += [self.breed(VOTE, t, None, int(rng.integers(1 << 62))) for t in starts]
        population.sort(key=lambda i: i.cost)
        ops = np.array(s.ops, float)
        ops[3] *= s.at_least
        ops = np.cumsum(ops / ops.sum())
        stale, mark = 0, population[0].cost
        for generation in range(s.generations):
            noise = s.noise_price * population[0].errors
            if noise < self.noise - 0.1 * self.rules.condition_price:
                self.noise = noise
                self.refresh()
                population = sorted([self.breed(IMPROVE, i.tree) for i in population], key=lambda i: i.cost)
                stale, mark = 0, population[0].cost
            draws = rng.random((s.children, 5)).tolist()
            children = []
            for a, b, c, d, e in draws:
                i = int(min(a, b) * len(population))
                j = (i + 1 + int(c * (len(population) - 1))) % len(population)
                op = CROSS + int(np.searchsorted(ops, d))
                child = self.breed(op, population[i].tree, population[j].tree, int(e * 2**53) * 1021)
                children.append((i, child))
            if s.crowd and len(population) >= s.population:
                for i, child in children:
                    if child.cost <= population[i].cost:
                        population[i] = child
                pool = population + [c for _, c in children if len({p.covered for p in population}) < s.population]
            else:
                pool = [c for _, c in children] + population
            pool.sort(key=lambda i: i.cost)
            seen = {}
            for i in pool:
                seen.setdefault(i.covered, i)
            population = list(seen.values())[: s.population]
            if population[0].cost < mark - s.progress * self.rules.condition_price:
                stale, mark = 0, population[0].cost
            else:
                stale += 1
                if stale >= s.patience:
                    break
        best = population[0]
        if s.refine:
            best = self.refine(best)
        return self.breed(PRUNE, best.tree)

    def refine(self, best):
        c = self.c
        tree = best.tree
        dual = int(tree["dual"][0])
        layout = c.layout
        row_tally = None
        for index, literal in enumerate(tree["literal"].tolist()):
            cut = c.meanings[literal ^ dual] if literal != GATE else None
            if not isinstance(cut, Cut) or (cut.column in c.exhaustive and not self.s.x):
                continue
            if row_tally is None:
                row_tally = self.weight[layout.position >> 6]
            tree = self.breed(EVALUATE, tree).tree
            column = c.examples.frame.column(cut.column)
            rows = np.flatnonzero(layout.unpack(self.work.sets[index, CARE]))
            values = column[rows]
            order = np.argsort(values)
            values = values[order]
            known = np.searchsorted(values, np.nan)
            gaps = np.flatnonzero(values[1:known] > values[: max(known - 1, 0)])
            if not len(gaps):
                continue
            running = np.cumsum(row_tally[rows[order]])
            true = running[known - 1] - running[gaps] if cut.upwards else running[gaps]
            if dual:
                true = running[-1] - true
            costs = np.empty(len(gaps))
            price_coverages(self.code, tree["true"][0] - tree["true"][index] + true, costs)
            lowest = costs.min()
            belief = np.cumsum(np.exp2((lowest - costs) / self.s.refine))
            first, last = np.searchsorted(belief, belief[-1] * np.array([0.3, 0.7]))
            is_time = c.examples.frame.attribute(cut.column).is_time
            t = short_threshold(values[gaps[first]], values[gaps[last] + 1], is_time)
            at = np.searchsorted(values[gaps], t, "right") - 1
            if costs[at] > lowest + 3 * self.s.refine:
                at = costs.argmin()
                t = short_threshold(values[gaps[at]], values[gaps[at] + 1], is_time)
            from ...logic.formula import Range
            meaning = Range(cut.column, *((t, None) if cut.upwards else (None, t)), is_time)
            new = c.add(layout.pack(column > t if cut.upwards else column <= t), meaning, None)
            c.origin[new >> 1] = literal >> 1
            tree["literal"][index] = new ^ dual
            self.refresh()
        return best._replace(tree=tree)

    def formula(self, tree) -> Formula:
        dual = int(tree["dual"][0])
        literals, ks, ends = (tree[f].tolist() for f in ("literal", "k", "end"))

        def build(index):
            if literals[index] != GATE:
                return self.c.formula(literals[index] ^ dual)
            children, child = [], index + 1
            while child < ends[index]:
                children.append(build(child))
                child = ends[child]
            return operator(len(children) - ks[index] + 1 if dual else ks[index], children)

        return build(0)
