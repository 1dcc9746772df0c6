"""Random examples for tests of the default search, over the columns of `strategies`."""

import numpy as np
import strategies
from hypothesis import strategies as st

from orangecontrib.deeprules.logic.evaluate import Truth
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
