"""The laws of simplifying, factoring and naming."""

import math
from collections import Counter
from itertools import combinations, product

import pytest
import strategies
from hypothesis import given
from hypothesis import strategies as st
from strategies import holds

from orangecontrib.deeprules.logic.conditions import Missing, OneOf, Range
from orangecontrib.deeprules.logic.formula import (
    ALWAYS,
    NEVER,
    And,
    AtLeast,
    Concept,
    Operator,
    Or,
    columns,
    concepts,
    count_conditions,
    depth,
    distinct_nodes,
    parts,
)
from orangecontrib.deeprules.logic.rewrite.factor import factor
from orangecontrib.deeprules.logic.rewrite.naming import name_concepts
from orangecontrib.deeprules.logic.rewrite.simplify import flatten, simplify

A, B, C, D, E, F, G = (Missing(name) for name in "abcdefg")
VALUES = {each.name: strategies.cell_values(each) for each in strategies.ATTRIBUTES}
DUALS = pytest.mark.parametrize(("outer", "inner"), [(Or, And), (And, Or)])


@st.composite
def repetitive(draw, most=1):
    """Formulas of a few parts on two columns, so that much repeats, merges and factors."""
    chance = draw(st.randoms(use_true_random=True))
    attributes = chance.sample(strategies.ATTRIBUTES, 2)
    leaves = st.one_of(*map(strategies.conditions_on, attributes))
    pool = draw(st.lists(leaves, min_size=3, max_size=7))
    pool += chance.choice([[], [], [], [ALWAYS], [NEVER]])

    def grown(levels):
        if not levels or chance.random() < 0.2:
            return chance.choice(pool)
        children = [grown(levels - 1) for _ in range(chance.randint(2, 4))]
        k = chance.randint(1, len(children))
        make = chance.choice([And, Or, And, Or, lambda each: AtLeast(k, each)])
        if levels == 1 and chance.random() < 0.3:
            pool.append(make(tuple(reversed(children))))
        return make(tuple(children))

    return tuple(grown(chance.randint(1, 3)) for _ in range(chance.randint(1, most)))


def assert_equivalent(first, second):
    """On every value of the columns, with missing values and unseen labels among them."""
    names = columns(first, second)
    for values in product(*(VALUES[name] for name in names)):
        row = dict(zip(names, values, strict=True))
        assert holds(first, row) == holds(second, row)


def shape(formula):
    """The same for formulas that differ only in the order of their parts."""
    if not isinstance(formula, Operator):
        return formula
    return formula.k, frozenset(Counter(map(shape, formula.children)).items())


def written(formula):
    """Each node that the text shows, where a concept is only its name."""
    yield formula
    for child in formula.children if isinstance(formula, Operator) else ():
        yield from written(child)


def assert_no_repeated_sibling(*formulas):
    """In `at least k of`, a repeated part counts twice, and so it must stay."""
    for node in distinct_nodes(*formulas):
        if isinstance(node, And | Or):
            assert len(set(map(shape, node.children))) == len(node.children)


@pytest.mark.parametrize("rewrite", [flatten, simplify, factor])
@given(repetitive())
def test_a_rewrite_keeps_the_truth_and_adds_no_condition(rewrite, formulas):
    (formula,) = formulas
    result = rewrite(formula)
    assert_equivalent(formula, result)
    assert count_conditions(result) <= count_conditions(formula)


@given(repetitive())
def test_nothing_is_left_to_simplify(formulas):
    (formula,) = formulas
    result = simplify(formula)
    assert simplify(result) == result and depth(result) <= depth(formula)
    assert_no_repeated_sibling(result)
    for node in distinct_nodes(result):
        assert not {ALWAYS, NEVER} & set(parts(node))
        assert not (isinstance(node, And | Or) and type(node) in map(type, node.children))


def x(low=None, high=None):
    return Range("x", low, high)


def colour(labels, negated=False):
    return OneOf("colour", tuple(labels), negated)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (Or((A, And((A, B)))), A),
        (AtLeast(2, (A, ALWAYS, B, NEVER)), Or((A, B))),
        (And((x(1), A, x(None, 3), x(2))), And((x(2, 3), A))),
        (And((x(3), A, x(None, 3))), NEVER),
        (Or((x(1, 2), x(2, 3))), x(1, 3)),
        (Or((x(1, 2), x(3, 4), x(1.5, 3.5))), x(1, 4)),
        (Or((x(None, 1), x(2))), Or((x(None, 1), x(2)))),
        (Or((x(None, 1), x(1))), Missing("x", negated=True)),
        (Or((colour("r"), colour("g"))), colour("rg")),
        (And((colour("r", True), colour("g", True))), colour("rg", True)),
        (Or((colour("r"), colour("r", True))), Missing("colour", negated=True)),
        (Or((And((A, Or((B, C)))), And((Or((C, B)), A)))), And((A, Or((B, C))))),
    ],
)
def test_simplifying(formula, expected):
    assert simplify(formula) == expected


@DUALS
@given(st.lists(st.integers(2, 3), min_size=2, max_size=3), st.randoms(use_true_random=True))
def test_a_product_of_sums_is_found_as_a_whole(outer, inner, sizes, chance):
    sums = [[Missing(f"x{i}{j}") for j in range(size)] for i, size in enumerate(sizes)]
    terms = [inner(tuple(chance.sample(term, len(term)))) for term in product(*sums)]
    terms.append(A)
    chance.shuffle(terms)
    whole = inner(tuple(outer(tuple(each)) for each in sums))
    assert shape(factor(outer(tuple(terms)))) == shape(outer((whole, A)))


@DUALS
def test_common_products_are_taken_out(outer, inner):
    triples = outer(tuple(inner(each) for each in combinations((A, B, C, D), 3)))
    assert count_conditions(factor(triples)) == 8


@DUALS
def test_a_half_factored_product_is_completed(outer, inner):
    half = outer((inner((A, outer((C, D)))), inner((B, C)), inner((D, B))))
    assert shape(factor(half)) == shape(inner((outer((A, B)), outer((C, D)))))


@given(repetitive(most=3), st.sampled_from([0, 1, math.inf]))
def test_naming_keeps_the_truth_and_defines_each_repeat_once(formulas, deeper):
    formulas = tuple(map(simplify, formulas))
    named = name_concepts(formulas, max_depth=depth(*formulas) + deeper)
    for before, after in zip(formulas, named, strict=True):
        assert_equivalent(before, after)
    assert count_conditions(*named) <= count_conditions(*formulas)
    assert depth(*named) <= depth(*formulas) + deeper
    assert_no_repeated_sibling(*named)

    defined = concepts(*named)
    assert [each.name for each in defined] == [f"C{i + 1}" for i in range(len(defined))]
    shown = [node for each in (*named, *(c.body for c in defined)) for node in written(each)]
    operators = [shape(node) for node in shown if isinstance(node, Operator) and node.children]
    assert len(set(operators)) == len(operators)
    assert all(shown.count(concept) > 1 for concept in defined)


def test_a_repeat_is_named_within_and_across_classes_in_any_order():
    shared = Concept("C1", Or((A, B)))
    within = Or((And((Or((A, B)), C)), And((D, Or((B, A)), E))))
    assert name_concepts((within,)) == (Or((And((shared, C)), And((D, shared, E)))),)
    assert name_concepts((And((Or((A, B)), C)), Or((B, A)))) == (And((shared, C)), shared)


def test_a_group_of_siblings_is_named_if_that_pays_and_fits():
    formulas = And((A, B, D, C)), And((E, C, B, A))
    shared = Concept("C2", And((A, B, C)))
    assert name_concepts(formulas, taken={"C1"}) == (And((shared, D)), And((shared, E)))
    assert name_concepts(formulas, max_depth=1) == formulas
    assert name_concepts((And((A, B, F)), And((A, B, G)))) == (And((A, B, F)), And((A, B, G)))


def test_the_pairs_of_a_poker_hand_are_factored_for_each_rank():
    def pairs(rank):
        cards = [OneOf(f"rank{card}", (rank,)) for card in range(4)]
        return map(And, combinations(cards, 2))

    flat = Or(tuple(pair for rank in "123456" for pair in pairs(rank)))
    assert (count_conditions(flat), count_conditions(factor(flat))) == (72, 48)
