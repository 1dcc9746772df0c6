"""Running what a model exports: its SQL on real engines, its Python, and its text."""

import math

from databases import database
from reading import run_text

#: The engines that need no server, and all of them. Each has the dialect of its name.
ENGINES = ("sqlite", "duckdb")
ALL_ENGINES = (*ENGINES, "postgresql", "mysql")


def rows_of(table):
    """Dictionaries of labels, numbers and None."""

    def cell(variable, value):
        if math.isnan(value):
            return None
        return variable.values[int(value)] if variable.is_discrete else float(value)

    variables = table.domain.attributes
    cells = [[cell(each, value) for value in table.get_column(each)] for each in variables]
    return [{v.name: cells[j][i] for j, v in enumerate(variables)} for i in range(len(table))]


def run_sql(engine, expression, rows, types=None):
    """A column's type is TEXT or DOUBLE, by its values, unless `types` names it."""

    def kind(name):
        is_text = any(isinstance(row[name], str) for row in rows)
        return (types or {}).get(name, "TEXT" if is_text else "DOUBLE")

    engine = database(engine)
    engine.load({name: kind(name) for name in rows[0]}, rows)
    query = f"SELECT result FROM (SELECT _n, {expression} AS result FROM t) s ORDER BY _n"
    return [result for (result,) in engine.run(query)]


def python_of(source):
    """What the source defines."""
    namespace = {}
    exec(source, namespace)
    return namespace


def run_python(source, rows):
    return [*map(python_of(source)["predict"], rows)]


def assert_exports_give(labels, model, rows):
    assert run_text(str(model), rows) == labels
    assert run_python(model.to_python(), rows) == labels
    for engine in ENGINES:
        assert run_sql(engine, model.to_sql(), rows) == labels
