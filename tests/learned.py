"""Small tables with known truths, and the default search on them without Orange."""

import numpy as np
from scipy.special import expit

from orangecontrib.deeprules.logic.frame import Attribute, Frame
from orangecontrib.deeprules.search.default.learn import learn
from orangecontrib.deeprules.search.default.settings import Settings
from orangecontrib.deeprules.search.examples import Examples


def _examples(attributes, x, y):
    y = np.asarray(y, np.intp)
    classes = tuple(f"class {number}" for number in range(y.max() + 1))
    return Examples(Frame(attributes, np.array(x, float).T), classes, y, np.ones(len(y)))


def numbers(x, y):
    """`x` is [column, row]."""
    return _examples([Attribute(f"x{index}") for index in range(len(x))], x, y)


def labelled(x, y):
    """No two columns share a label."""
    codes = range(int(np.max(x)) + 1)
    attributes = [Attribute(f"c{i}", tuple(f"{i}.{code}" for code in codes)) for i in range(len(x))]
    return _examples(attributes, x, y)


def additive(n_rows, seed):
    """A rare class whose log-odds rise with four of ten columns, and fall with two."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(10, n_rows))
    return numbers(x, random.random(n_rows) < expit([1, 0.8, 0.7, 0.5, -0.8, -0.6] @ x[:6] - 2.2))


def fit(examples, **settings):
    return learn(examples, Settings(**settings), lambda _: None)


def predictions(rules, examples):
    return rules.predict(rules.truth(examples.frame))


def probabilities(rules, examples):
    return rules.probabilities(rules.truth(examples.frame))
