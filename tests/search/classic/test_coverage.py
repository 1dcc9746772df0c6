"""Both ways of counting, and each of their kernels, against plain Python."""

from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from strategies import holds

from orangecontrib.deeprules.logic.evaluate import Truth
from orangecontrib.deeprules.logic.formula import And, Or
from orangecontrib.deeprules.logic.frame import Attribute, Frame
from orangecontrib.deeprules.search.bitsets import WEIGHT_UNIT
from orangecontrib.deeprules.search.classic.coverage import Cross, Task
from orangecontrib.deeprules.search.classic.nlists import NListCoverage, merge_and, merge_or
from orangecontrib.deeprules.search.classic.packed import BitsetCoverage, set_bits
from orangecontrib.deeprules.search.classic.prefix_tree import build_tree
from orangecontrib.deeprules.search.classic.selectors import covered_rows, find_selectors

ATTRIBUTES = [Attribute("a", ("x", "y", "z")), Attribute("b", ("q", "p")), Attribute("c")]


def nothing():
    pass


@st.composite
def tasks(draw):
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    n_rows = draw(st.sampled_from([2, 3, 10, 63, 64, 65, 200]))
    matrix = random.integers([3, 2, 25], size=(n_rows, 3)).astype(float)
    matrix[random.random(matrix.shape) < draw(st.sampled_from([0, 0.3]))] = np.nan
    matrix[:2, 0] = 0, 1
    frame = Frame(ATTRIBUTES, matrix)
    weights = random.choice(draw(st.sampled_from([[1.0], [0.25, 1.0, 3.5]])), n_rows)
    selectors = [selector for column in find_selectors(frame) for selector in column]
    return Task(frame, random.random(n_rows) < 0.4, weights, selectors, 8)


def rows_of(frame):
    def cell(attribute, value):
        if np.isnan(value):
            return None
        return attribute.labels[int(value)] if attribute.labels else value

    return [dict(zip("abc", map(cell, ATTRIBUTES, row), strict=True)) for row in frame.matrix]


def weigh(task, mask):
    classes = ~task.is_positive, task.is_positive
    return [task.weights[mask & rows].sum() * WEIGHT_UNIT for rows in classes]


@given(tasks(), st.data())
def test_bitsets_nlists_and_rows_agree(task, data):
    coverages = BitsetCoverage(task, nothing), NListCoverage(task, nothing)
    formulas = [selector.condition for selector in task.selectors]
    rows = rows_of(task.frame)
    for _ in range(4):
        masks = np.array([[holds(f, row) for row in rows] for f in formulas])
        np.testing.assert_array_equal(masks, list(map(Truth(task.frame), formulas)))
        first, second = np.divmod(np.arange(len(formulas) ** 2), len(formulas))
        expected = [weigh(task, both) for both in masks[first] & masks[second]]
        position = st.integers(0, len(formulas) - 1)
        cross = st.builds(Cross, position, position, st.booleans())
        crosses = data.draw(st.lists(cross, min_size=2, max_size=6))
        for coverage in coverages:
            assert coverage.totals.tolist() == weigh(task, True)
            assert coverage.count_both(first, second).tolist() == expected
            coverage.advance(crosses)
        formulas = [(And if is_and else Or)((formulas[a], formulas[b])) for a, b, is_and in crosses]


@given(st.sets(st.integers(0, 127)))
def test_set_bits(rows):
    words = np.zeros(2, np.int64)
    set_bits(np.array(list(rows), np.intp), 127 - np.arange(128), words)
    assert int.from_bytes(words.tobytes(), "little") == sum(1 << 127 - row for row in rows)


def grow(task):
    """The tree, the selectors' N-lists and rows, and each row's weight."""
    rows = list(covered_rows(task.selectors, task.frame))
    weights = (task.weights * 4).astype(np.int64)
    return *build_tree(rows, task.is_positive, weights, nothing), rows, weights


def is_at_or_above(tree, u, v):
    return u <= v and tree.post[u] >= tree.post[v]


@given(tasks())
def test_the_tree_has_a_node_for_each_prefix_of_a_row(task):
    tree, nlists, rows, weights = grow(task)
    by_frequency = sorted(range(len(rows)), key=lambda selector: -len(rows[selector]))
    expected = Counter()
    for row, weight in enumerate(weights):
        path = [bool(task.is_positive[row]), *(s for s in by_frequency if row in rows[s])]
        for length in range(1, len(path) + 1):
            expected[tuple(path[:length])] += weight

    labels = {node: selector for selector, nlist in enumerate(nlists) for node in nlist}
    labels |= {0: False, tree.positive: True}
    found = Counter()
    for node, weight in enumerate(tree.weight):
        ancestors = np.flatnonzero(tree.post[: node + 1] >= tree.post[node])
        found[tuple(labels[ancestor] for ancestor in ancestors)] = weight
    assert found == expected and len(found) == len(tree.post)
    assert sorted(tree.post) == list(range(len(tree.post)))


@given(tasks(), st.data())
def test_the_merges_follow_their_definitions(task, data):
    tree, nlists, _, _ = grow(task)
    left, right = data.draw(st.sampled_from(nlists)), data.draw(st.sampled_from(nlists))
    merged = np.empty(len(task.frame) + 1, np.int32)

    on_one_path = [sorted((u, v)) for u in left for v in right]
    deeper = {v for u, v in on_one_path if is_at_or_above(tree, u, v)}
    assert merged[: merge_and(left, right, tree.post, merged)].tolist() == sorted(deeper)

    nodes = {*left, *right}
    top = [v for v in nodes if not any(is_at_or_above(tree, u, v) for u in nodes - {v})]
    assert merged[: merge_or(left, right, tree.post, merged)].tolist() == sorted(top)
