"""Examples for tests of the default search, and ways to look at its conditions."""

import numpy as np
import strategies
from hypothesis import strategies as st

from orangecontrib.deeprules.logic.evaluate import Truth
from orangecontrib.deeprules.logic.formula import conditions, count_conditions
from orangecontrib.deeprules.logic.frame import Attribute, Frame
from orangecontrib.deeprules.logic.text import condition_text
from orangecontrib.deeprules.search.default.conditions.candidates import Candidates
from orangecontrib.deeprules.search.default.kernels.arrays import FORBIDDEN, to_tiles
from orangecontrib.deeprules.search.default.settings import Settings
from orangecontrib.deeprules.search.default.training import Training
from orangecontrib.deeprules.search.examples import Examples


@st.composite
def trainings(draw):
    """Three classes that follow two random formulas, with some noise and sometimes weights."""
    seed, n_rows = draw(st.integers(0, 10_000)), draw(st.sampled_from([12, 90, 700]))
    frame = strategies.frame_of(strategies.random_rows(seed, n_rows), seed)
    truth, random = Truth(frame), np.random.default_rng(seed)
    first, second = (truth(draw(strategies.formulas())) for _ in range(2))
    y = np.where(first, 1, 2 * second)
    y = np.where(random.random(n_rows) < draw(st.sampled_from([0, 0.1])), (y + 1) % 3, y)
    y[:3] = range(3)
    weights = random.choice(draw(st.sampled_from([[1.0], [0.25, 1.0, 2.0]])), n_rows)
    return Training(Examples(frame, strategies.CLASSES, y, weights / weights.mean()))


def never_cancel(*_):
    pass


def examples_of(x, y, labels=(), weights=None, times=()):
    """[row, column] values. `labels` gives the first columns' numbers of labels; none is shared."""
    attributes = [
        Attribute(f"x{j}", tuple(f"{j}.{i}" for i in range(n))) for j, n in enumerate(labels)
    ]
    attributes += [Attribute(f"x{j}", None, j in times) for j in range(len(labels), x.shape[1])]
    y = np.asarray(y).astype(np.intp)
    classes = tuple(f"c{i}" for i in range(y.max() + 1))
    weights = np.ones(len(y)) if weights is None else np.asarray(weights, float)
    return Examples(Frame(attributes, np.asarray(x, float)), classes, y, weights)


def accuracy(rules, examples):
    return np.mean(rules.predict(rules.truth(examples.frame)) == examples.y)


def size(rules):
    return count_conditions(*rules.formulas)


def said(rules):
    """The model's conditions as text."""
    return {condition_text(each) for each in conditions(*rules.formulas)}


def allowed(candidates):
    """Each literal that can be said, and its formula."""
    literals = np.flatnonzero(candidates.prices.T.ravel() < FORBIDDEN).tolist()
    return {literal: candidates.formula(literal) for literal in literals}


def offered(examples, **settings):
    """The formulas of all candidates, each checked against its bits."""
    candidates = Candidates(Training(examples), Settings(**settings), never_cancel)
    return checked(candidates)


def checked(candidates):
    training, formulas = candidates.training, allowed(candidates)
    for literal, formula in formulas.items():
        rows = training.layout.unpack(candidates.bits[literal >> 1])
        np.testing.assert_array_equal(rows ^ bool(literal & 1), training.truth(formula))
        assert candidates.sizes[literal >> 1] == count_conditions(formula)
    np.testing.assert_array_equal(candidates.tiles, to_tiles(candidates.bits))
    return list(formulas.values())
