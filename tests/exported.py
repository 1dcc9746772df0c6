"""Running what a model exports: its SQL, its Python, and its text as a stranger would read it."""

import ast
import math
import operator
import re
import sqlite3
from contextlib import closing
from datetime import datetime, timezone
from functools import cache

import duckdb

ENGINES = ("sqlite", "duckdb")


def rows_of(table):
    """Dictionaries of labels, numbers and None."""

    def cell(variable, value):
        if math.isnan(value):
            return None
        return variable.values[int(value)] if variable.is_discrete else float(value)

    variables = table.domain.attributes
    cells = [[cell(each, value) for value in table.get_column(each)] for each in variables]
    return [{v.name: cells[j][i] for j, v in enumerate(variables)} for i in range(len(table))]


@cache
def _duckdb():
    return duckdb.connect(config={"threads": 1})


def run_sql(engine, expression, rows, types=None):
    """A column's type is TEXT or DOUBLE, by its values, unless `types` names it."""

    def declared(name):
        is_text = any(isinstance(row[name], str) for row in rows)
        kind = (types or {}).get(name, "TEXT" if is_text else "DOUBLE")
        return '"{}" {}'.format(name.replace('"', '""'), kind)

    names = list(rows[0])
    marks = ", ".join([f"({', '.join('?' * (len(names) + 1))})"] * len(rows))
    values = [value for i, row in enumerate(rows) for value in (i, *map(row.get, names))]
    with closing(sqlite3.connect(":memory:") if engine == "sqlite" else _duckdb().cursor()) as db:
        db.execute(f"CREATE TEMP TABLE t ({', '.join(['_n INTEGER', *map(declared, names)])})")
        db.execute(f"INSERT INTO t VALUES {marks}", values)
        query = f"SELECT label FROM (SELECT _n, {expression} AS label FROM t) s ORDER BY _n"
        return [label for (label,) in db.execute(query).fetchall()]


def run_python(source, rows):
    namespace = {}
    exec(source, namespace)
    return [namespace["predict"](row) for row in rows]


def assert_exports_give(labels, model, rows):
    assert run_text(str(model), rows) == labels
    assert run_python(model.to_python(), rows) == labels
    for engine in ENGINES:
        assert run_sql(engine, model.to_sql(), rows) == labels


_TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|`(?:\\.|[^`\\])*`|\([>\d.]+%\)|[(){},]|[^\s(){},]+|\n')
_WORDS = {"AND", "OR", "THEN", "in", "not", "is"}
_SIGNS = {"<": operator.lt, "≤": operator.le, ">": operator.gt, "≥": operator.ge}


def run_text(text, rows):
    """Each row's label by the printed formula, read with none of the package's code."""
    listing, _, definitions = text.partition("\n\nWHERE\n")
    concepts = {}
    for definition in filter(None, re.split(r"\n(?=[^\s)])", definitions)):
        reader = _Reader(definition, concepts)
        name = reader.name()
        reader.expect(":=")
        concepts[name] = reader.formula()
    reader, branches = _Reader(listing, concepts), []
    while reader.accept("IF") or reader.accept("ELSE", "IF"):
        test = reader.formula()
        reader.expect("THEN")
        branches.append((test, reader.outcome()))
    assert reader.accept("ELSE") or reader.accept("ALWAYS")
    default = reader.outcome()
    assert reader.peek() == ""
    return [next((label for test, label in branches if test(row)), default) for row in rows]


class _Reader:
    """Turns text into functions of a row."""

    def __init__(self, text, concepts):
        self.tokens = [token for token in _TOKEN.findall(text) if token != "\n"][::-1]
        self.concepts = concepts

    def peek(self):
        return self.tokens[-1] if self.tokens else ""

    def accept(self, *words):
        if found := tuple(self.tokens[: -len(words) - 1 : -1]) == words:
            del self.tokens[-len(words) :]
        return found

    def expect(self, *words):
        assert self.accept(*words), (words, self.tokens[::-1][:9])

    def quoted(self):
        inside = self.tokens.pop()[1:-1]
        escape = r"\\(x..|u....|U........|[nrt])|\\(.)"
        return re.sub(escape, lambda m: m[2] or ast.literal_eval(f"'{m[0]}'"), inside)

    def name(self):
        if self.peek().startswith("`"):
            return self.quoted()
        words = []
        while re.match(r"[\w./%#'-]", self.peek()) and self.peek() not in _WORDS:
            words.append(self.tokens.pop())
        return " ".join(words)

    def number(self):
        text = self.tokens.pop()
        if not re.match(r"\d{4}-", text):
            return float(text)
        if re.match(r"\d\d:", self.peek()):
            text += " " + self.tokens.pop()
        return datetime.fromisoformat(text).replace(tzinfo=timezone.utc).timestamp()

    def outcome(self):
        self.name()
        self.expect("=")
        label = self.quoted()
        assert self.tokens.pop().endswith("%)")
        return label

    def listed(self, read, separator):
        items = [read()]
        while self.accept(separator):
            items.append(read())
        return items

    def formula(self):
        parts, joiner = [self.term()], self.peek()
        while joiner in ("AND", "OR") and self.accept(joiner):
            parts.append(self.term())
        return lambda row: (all if joiner == "AND" else any)([part(row) for part in parts])

    def term(self):
        if self.accept("("):
            inside = self.formula()
            self.expect(")")
            return inside
        if self.accept("at", "least"):
            k = self.number()
            self.expect("of", "(")
            parts = self.listed(self.formula, ",")
            self.expect(")")
            return lambda row: sum([part(row) for part in parts]) >= k
        if self.peek() in ("TRUE", "FALSE"):
            constant = self.tokens.pop() == "TRUE"
            return lambda row: constant
        return self.condition()

    def condition(self):
        checks = []
        if re.match(r"[-\d]", self.peek()):
            low, low_sign = self.number(), _SIGNS[self.tokens.pop()]
            checks.append(lambda value, row: low_sign(low, value))
        name = self.name()
        if self.accept("is"):
            missing = self.tokens.pop() == "missing"
            return lambda row: (row[name] is None) == missing
        if self.peek() not in (*_SIGNS, "=", "≠", "in", "not"):
            return self.concepts[name]
        checks.append(self.check())
        return lambda row: row[name] is not None and all(each(row[name], row) for each in checks)

    def check(self):
        word = self.tokens.pop()
        if word in _SIGNS:
            threshold = self.number()
            return lambda value, row: _SIGNS[word](value, threshold)
        negated = word in ("≠", "not")
        if self.accept("in", "{") or self.accept("{"):
            labels = self.listed(self.quoted, ",")
            self.expect("}")
        elif self.peek().startswith('"'):
            labels = [self.quoted()]
        else:
            other = self.name()
            return lambda value, row: row[other] is not None and (value == row[other]) != negated
        return lambda value, row: (value in labels) != negated
