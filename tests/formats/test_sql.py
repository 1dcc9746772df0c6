"""What the SQL looks like, what it refuses, and that names and labels stay what they are."""

import sqlite3
import subprocess
import sys

import pymysql
import pytest
import sqlglot
from databases import database
from exported import ALL_ENGINES, assert_exports_give, run_python, run_sql
from strategies import domain_of, model_of

from orangecontrib.deeprules.formats.sql import DIALECTS
from orangecontrib.deeprules.formats.sql.dialects import find_dialect
from orangecontrib.deeprules.logic.conditions import Missing, OneOf, Range, SameLabel
from orangecontrib.deeprules.logic.formula import And, AtLeast, Concept, Or, Score, Total
from orangecontrib.deeprules.logic.frame import Attribute

PEOPLE = domain_of([Attribute("age"), Attribute("sex", ("female", "male"))], ("no", "yes"))
OLD, MALE = Range("age", 24), OneOf("sex", ("male",))
RISK = Score("Risk", (OLD, MALE), (2, -1))
TIERED = model_of(Total(RISK, 2), Total(RISK, 1), Total(RISK, 0), domain=PEOPLE)
AWKWARD = [
    '"; DROP TABLE t; --',
    "' OR 1=1 --",
    '"""\nraise SystemExit',
    "\\",
    "\\' OR 1=1 #",
    "`]",
    "%s ? $1 :a {x} y",
    "sum",
    "a\n  b",
    "row",
]


@pytest.mark.parametrize("dialect", [None, *DIALECTS])
def test_a_comparison_looks_as_the_model_prints_it(dialect):
    sql = model_of(And((OLD, Range("age", None, 60.3))), domain=PEOPLE).to_sql("t", dialect=dialect)
    bare = "".join(each for each in sql if each not in '"`[]')
    assert "t.age > 24" in bare and "t.age <= 60.3" in bare
    assert "CAST" not in sql and "NULLIF" not in sql


def test_sql_is_indented_as_the_formula_is_nested():
    young = Range("age", None, 18.5)
    vote = AtLeast(2, (MALE, young, Or((Missing("sex"), And((MALE, OLD))))))
    model = model_of(And((Range("age", None, 90), vote)), OLD, domain=PEOPLE)
    assert model.to_sql(dialect="spark") == (
        """CASE
  WHEN
    `age` <= 90
    AND (
      CASE WHEN TRIM(`sex`) = 'male' THEN 1 ELSE 0 END
      + CASE WHEN `age` <= 18.5 THEN 1 ELSE 0 END
      + CASE WHEN
        TRIM(`sex`) IN ('', '?', '.', '~', 'NA', 'nan') OR `sex` IS NULL
        OR (TRIM(`sex`) = 'male' AND `age` > 24 AND NOT ISNAN(`age`))
      THEN 1 ELSE 0 END
      >= 2
    )
  THEN 'yes'
  WHEN `age` > 24 AND NOT ISNAN(`age`) THEN 'no'
  ELSE 'no'
END"""
    )


@pytest.mark.parametrize("options", [{}, {"probability_of": "yes"}, {"branch": True}])
def test_tiers_add_up_their_score_once(options):
    assert TIERED.to_sql(dialect="mysql", **options).count("> 24") == 1


def test_a_score_can_stand_in_arithmetic():
    sql = TIERED.to_sql("t", score=True)
    assert run_sql("sqlite", f"10 * {sql}", [{"age": 30, "sex": "male"}]) == [10]


@pytest.mark.parametrize(
    ("alias", "name"),
    [("Postgres", "postgresql"), ("MariaDB", "mysql"), ("SQL Server", "sqlserver")]
    + [("t-sql", "sqlserver"), ("databricks", "spark")],
)
def test_a_dialect_has_its_usual_names(alias, name):
    assert TIERED.to_sql(dialect=alias) == TIERED.to_sql(dialect=name)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"dialect": "oracle"}, ValueError, "one of 'sqlite', .* not 'oracle'"),
        ({"dialect": 3}, TypeError, "dialect must be"),
        ({"probability_of": "maybe"}, ValueError, "one of 'no', 'yes', not 'maybe'"),
        ({"score": "Luck"}, ValueError, "one of 'Risk', not 'Luck'"),
        ({"branch": 2}, TypeError, "branch must be"),
        ({"score": True, "branch": True}, ValueError, "only one of"),
    ],
)
def test_a_wrong_argument_is_named(options, error, message):
    with pytest.raises(error, match=message):
        TIERED.to_sql(**options)


def test_a_model_without_a_score_says_so():
    with pytest.raises(ValueError, match="has no score"):
        model_of(OLD, domain=PEOPLE).to_sql(score=True)


def named(text):
    domain = domain_of([Attribute(text, (text, "b"))], ("no", text))
    return model_of(Concept(f"{text}!", AtLeast(1, (OneOf(text, (text,)),))), domain=domain)


@pytest.mark.parametrize("text", AWKWARD)
def test_names_and_labels_stay_text(text):
    model, rows = named(text), [{text: text}, {text: "b"}]
    assert_exports_give([text, "no"], model, rows)
    for dialect in DIALECTS:
        tree = sqlglot.parse_one(model.to_sql(dialect=dialect), find_dialect(dialect).glot)
        assert tree.find(sqlglot.exp.Column).name == text == tree.args["ifs"][-1].args["true"].name


@pytest.mark.parametrize("engine", ALL_ENGINES)
@pytest.mark.parametrize("text", AWKWARD)
def test_each_engine_reads_names_and_labels_as_text(text, engine):
    sql = named(text).to_sql(dialect=engine)
    assert run_sql(engine, sql, [{text: text}, {text: "b"}]) == [text, "no"]


def test_sql_server_compares_trailing_spaces_only_behind_a_mark():
    domain = domain_of([Attribute("x", ("a", "a ")), Attribute("z", ("a", "b"))], "012")
    model = model_of(OneOf("x", ("a ",)), SameLabel("x", "z"), domain=domain)
    sql = model.to_sql(dialect="sqlserver")
    assert "(CAST([x] AS NVARCHAR(MAX)) + N'|') COLLATE Latin1_General_BIN2 = N'a |'" in sql
    assert sql.count("END + N'|')") == 2


def test_names_that_sql_cannot_hold_are_refused():
    domain = domain_of([Attribute("age"), Attribute("Age"), Attribute("a\0")], "01")
    model = model_of(And((Range("age", 1), Range("Age", None, 1))), domain=domain)
    with pytest.raises(ValueError, match="'age' and 'Age'"):
        model.to_sql()
    assert run_python(model.to_python(), [{"age": 2, "Age": 0}]) == ["1"]
    with pytest.raises(ValueError, match="cannot hold"):
        model_of(Range("a\0", 1), domain=domain).to_sql()
    with pytest.raises(ValueError, match="needs a table or a dialect"):
        named("a */ b").to_sql()


def result_or_none(engine, sql, row):
    try:
        return run_sql(engine, sql, [row])[0]
    except (sqlite3.OperationalError, pymysql.ProgrammingError):
        return None


#: A column, a condition on it, and a value that satisfies it.
COLUMNS = [
    (Attribute("x"), Range("x", None, 5), 1),
    (Attribute("fat"), Range("fat", None, 5), 1),
    (Attribute("7"), Range("7", 5), 7),
    (Attribute("x", is_time=True), Missing("x", negated=True), "2020-01-05"),
    (Attribute("x", ("a", "b")), OneOf("x", ("a",), negated=True), "b"),
    (Attribute("Option A", ("Option A",)), OneOf("Option A", ("Option A",)), "Option A"),
]


@pytest.mark.parametrize(("attribute", "condition", "value"), COLUMNS)
@pytest.mark.parametrize("options", [{}, {"table": "t"}, {"dialect": "sqlite"}])
def test_an_absent_column_gives_no_class(attribute, condition, value, options):
    domain = domain_of([Attribute("age"), attribute], "01")
    sql = model_of(Or((OLD, condition)), domain=domain).to_sql(**options)
    assert result_or_none("sqlite", sql, {"age": 3, attribute.name: value}) == "1"
    assert result_or_none("sqlite", sql, {"age": 3}) is None
    assert result_or_none("sqlite", sql, {attribute.name: value}) is None


@pytest.mark.parametrize(("attribute", "condition", "value"), COLUMNS)
@pytest.mark.parametrize("table", [None, "t"])
def test_portable_sql_gives_no_class_where_double_quotes_mean_text(
    attribute, condition, value, table
):
    assert database("mysql").run('SELECT "x"') == (("x",),)
    model = model_of(condition, domain=domain_of([attribute], "01"))
    row = {attribute.name: value}
    assert result_or_none("mysql", model.to_sql(table), row) is None
    assert result_or_none("mysql", model.to_sql(table, dialect="mysql"), row) == "1"
    assert run_sql("postgresql", model.to_sql(table), [row]) == ["1"]


@pytest.mark.parametrize("engine", ALL_ENGINES[:3])
def test_a_score_on_a_column_that_may_hold_its_own_name(engine):
    total = Total(Score("Risk", (Range("7", 5),), (3,)), 1)
    sql = model_of(total, domain=domain_of([Attribute("7")], "01")).to_sql(score=True)
    assert run_sql(engine, sql, [{"7": 7}], {"7": "INTEGER"}) == [3]


@pytest.mark.parametrize("dialect", [None, "sqlite"])
@pytest.mark.parametrize("is_time", [False, True])
def test_text_that_sqlite_would_misread_gives_no_class(dialect, is_time):
    model = model_of(Range("x", 5), domain=domain_of([Attribute("x", None, is_time)], "01"))
    cells = ["1,926.23", "1,5", "about 7", "#DIV/0!", "18/09/2020", "2020/09/18", "18 Sep 2020"]
    cells += ["18.09.2020", "18-09-2020"] * is_time
    rows = [{"x": cell} for cell in (*cells, "-1.5e-3", " 6")]
    labels = run_sql("sqlite", model.to_sql(dialect=dialect), rows)
    assert labels == [*[None] * len(cells), "0", "1"]


def test_a_constant_model_needs_no_column():
    model = model_of(domain=PEOPLE)
    assert run_sql("sqlite", model.to_sql(), [{"z": 1}]) == ["no"]


def test_sqlglot_is_not_loaded_before_it_is_needed():
    script = "import sys, orangecontrib.deeprules.formats.sql; sys.exit('sqlglot' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
