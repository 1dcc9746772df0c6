"""Long and deep formulas fit the parsers, or are refused."""

from bisect import bisect_left

import pytest
from exported import ALL_ENGINES, ENGINES, assert_exports_give, run_python, run_sql
from strategies import domain_of, labels_of, model_of

from orangecontrib.deeprules.logic.conditions import Comparison, Missing, Range
from orangecontrib.deeprules.logic.formula import And, AtLeast, Concept, Or
from orangecontrib.deeprules.logic.frame import Attribute

NUMERIC = domain_of([Attribute("x"), Attribute("z")], "01")
DATED = domain_of([Attribute(name, is_time=True) for name in "xz"], "0123")
NUMBERS = [{"x": value, "z": 2.0} for value in (None, -1.0, 0.25, 2.75, 20.25, 41.5, 900.25, 1e9)]
POSITIVE = Range("x", 0)


def nested(levels, join, formula=POSITIVE):
    for level in range(levels):
        formula = join(level, formula)
    return formula


def alternating(level, inner):
    return (
        And((Range("x", level / 9), inner)) if level % 2 else Or((Range("x", None, level), inner))
    )


def voting(level, inner):
    return AtLeast(2, (Range("x", level), Range("x", None, 2 * level), inner))


@pytest.mark.parametrize(
    "formula",
    [
        Or(tuple(Range("x", i, i + 0.5) for i in range(1500))),
        AtLeast(30, tuple(Range("x", i) for i in range(1100))),
        nested(100, alternating),
        nested(18, voting),
    ],
    ids=["long OR", "long vote", "deep", "deep votes"],
)
def test_long_and_deep_formulas_fit_the_parsers(formula):
    model = model_of(formula, domain=NUMERIC)
    labels = labels_of(model.rules, NUMBERS)
    assert set(labels) == {"0", "1"}
    assert_exports_give(labels, model, NUMBERS)


@pytest.mark.parametrize("join", [alternating, voting])
@pytest.mark.parametrize("domain", [NUMERIC, DATED], ids=["numbers", "times"])
@pytest.mark.parametrize(
    "innermost", [Range("x", -1, -1e-300), Missing("x"), Comparison("x", "z", 1e-300)]
)
def test_the_deepest_sql_runs_and_deeper_is_refused(join, domain, innermost):
    def deep(levels):
        return model_of(nested(levels, join, innermost), domain=domain)

    def is_refused(levels):
        try:
            deep(levels).to_sql()
        except ValueError as error:
            return "nested too deeply" in str(error)
        return False

    levels = bisect_left(range(200), True, key=is_refused)
    assert 8 < levels < 200
    expression = deep(levels - 1).to_sql()
    for engine in ENGINES:
        assert run_sql(engine, expression, NUMBERS) == labels_of(deep(levels - 1).rules, NUMBERS)
    assert run_python(deep(200).to_python(), NUMBERS) == labels_of(deep(200).rules, NUMBERS)


def test_concepts_that_double_at_each_level_are_refused_in_sql_and_short_in_python():
    formula = nested(40, lambda level, inner: Concept(f"C{level}", Or((inner, inner))))
    model = model_of(formula, domain=NUMERIC)
    with pytest.raises(ValueError, match="too long for SQL"):
        model.to_sql()
    assert run_python(model.to_python(), NUMBERS[:3]) == ["0", "0", "1"]


@pytest.mark.parametrize("engine", ALL_ENGINES)
def test_each_engine_takes_a_deep_formula(engine):
    model = model_of(nested(60, alternating), domain=NUMERIC)
    labels = labels_of(model.rules, NUMBERS)
    assert run_sql(engine, model.to_sql(dialect=engine), NUMBERS) == labels


def test_sql_server_nests_only_ten_cases():
    assert model_of(nested(7, voting), domain=NUMERIC).to_sql(dialect="sqlserver")
    with pytest.raises(ValueError, match="nested too deeply"):
        model_of(nested(10, voting), domain=NUMERIC).to_sql(dialect="sqlserver")
