"""A printed model as a stranger would read it, with none of the package's code."""

import ast
import math
import operator
import re
from datetime import datetime, timezone

_QUOTED = r'"(?:\\.|[^"\\])*"|`(?:\\.|[^`\\])*`'
_TOKEN = re.compile(rf'{_QUOTED}|\((?:"(?:\\.|[^"\\])*"|[^()"`])*%\)|[(){{}},]|[^\s(){{}},]+')
_WORDS = {"AND", "OR", "THEN", "in", "not", "is", "/"}
_SIGNS = {
    "<": operator.lt,
    "≤": operator.le,
    ">": operator.gt,
    "≥": operator.ge,
    "=": operator.eq,
    "≠": operator.ne,
}
_SECONDS = {"day": 86400, "hour": 3600, "minute": 60, "second": 1}


def run_text(text, rows):
    """Each row's label. A row is a dictionary of labels, numbers and None."""
    return [label for label, _ in branches_taken(text, rows)]


def branches_taken(text, rows):
    """Each row's label, and the bracket of figures that follows it."""
    listing, *sections = text.split("\n\n")
    reader = _Reader()
    for statement in re.split(r"\n(?=\S)", "\n".join(sections)):
        if statement not in ("", "WHERE") and not statement.startswith("#"):
            reader.start(statement).statement()
    branches = reader.start(listing).branches()
    return [next(outcome for test, outcome in branches if test(row)) for row in rows]


class _Reader:
    """Turns text into functions of a row."""

    def __init__(self):
        self.defined, self.typical, self.orders, self.tokens = {}, {}, {}, []

    def start(self, text):
        assert not self.tokens
        self.tokens = _TOKEN.findall(text)[::-1]
        return self

    def peek(self, ahead=0):
        return self.tokens[-1 - ahead] if len(self.tokens) > ahead else ""

    def accept(self, *words):
        if found := tuple(self.tokens[: -len(words) - 1 : -1]) == words:
            del self.tokens[-len(words) :]
        return found

    def expect(self, *words):
        assert self.accept(*words), (words, self.tokens[::-1][:9])

    def listed(self, read, separator):
        items = [read()]
        while self.accept(separator):
            items.append(read())
        return items

    def quoted(self):
        inside = self.tokens.pop()[1:-1]
        escape = r"\\(x..|u....|U........|[nrt])|\\(.)"
        return re.sub(escape, lambda m: m[2] or ast.literal_eval(f"'{m[0]}'"), inside)

    def name(self):
        if self.peek().startswith("`"):
            return self.quoted()
        words = []
        while re.match(r"[\w./%#'-]", self.peek()) and self.peek() not in _WORDS:
            if self.peek(1) == "if":
                break
            words.append(self.tokens.pop())
        return " ".join(words)

    def constant(self):
        if self.peek().startswith('"'):
            return self.quoted()
        text = self.tokens.pop()
        if re.match(r"\d{4}-", text):
            text += " " + self.tokens.pop() if re.match(r"\d\d:", self.peek()) else ""
            return datetime.fromisoformat(text).replace(tzinfo=timezone.utc).timestamp()
        unit = self.tokens.pop() if self.peek().removesuffix("s") in _SECONDS else "second"
        return float(text) * _SECONDS[unit.removesuffix("s")]

    def statement(self):
        if self.accept("BLANKS", "fail", "conditions", "on"):
            self.listed(self.name, ",")
        elif self.accept("BLANKS", "stand", "for"):
            pairs = self.listed(lambda: (self.name(), self.expect("="), self.constant()), ",")
            self.typical |= {name: value for name, _, value in pairs}
        else:
            name = self.name()
            if self.accept("is", "ordered"):
                self.orders[name] = self.listed(self.quoted, "<")
            else:
                self.expect(":=")
                is_score = self.accept("sum", "of", "points")
                self.defined[name] = self.score() if is_score else self.formula()

    def score(self):
        items = []
        while self.peek():
            items.append((int(self.tokens.pop()), self.expect("if"), self.formula()))
        return lambda row: sum(points for points, _, test in items if test(row))

    def branches(self):
        found = []
        while self.accept("IF") or self.accept("ELSE", "IF"):
            test = self.formula()
            self.expect("THEN")
            found.append((test, self.outcome()))
        assert self.accept("ELSE") or self.accept("ALWAYS")
        found.append((lambda row: True, self.outcome()))
        assert self.peek() == ""
        return found

    def outcome(self):
        self.name()
        self.expect("=")
        label, figures = self.quoted(), self.tokens.pop()
        assert figures.endswith("%)")
        return label, figures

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
            k = self.constant()
            self.expect("of", "(")
            parts = self.listed(self.formula, ",")
            self.expect(")")
            return lambda row: sum([part(row) for part in parts]) >= k
        if self.peek() in ("TRUE", "FALSE"):
            constant = self.tokens.pop() == "TRUE"
            return lambda row: constant
        return self.condition()

    def value(self, name, row):
        if name in self.defined:
            return self.defined[name](row)
        return self.typical.get(name) if row[name] is None else row[name]

    def side(self):
        """The name, if it is one, and its value in a row."""
        if re.match(r'["\d-]|inf$', self.peek()):
            constant = self.constant()
            return None, lambda row: constant
        name = self.name()
        if self.peek() not in ("−", "/"):
            return name, lambda row: self.value(name, row)
        is_ratio, other = self.tokens.pop() == "/", self.name()

        def computed(row):
            a, b = self.value(name, row), self.value(other, row)
            return None if None in (a, b) else (a / b if b else a * math.inf) if is_ratio else a - b

        return name, computed

    def condition(self):
        name, value = side = self.side()
        if self.accept("is"):
            missing = self.tokens.pop() == "missing"
            return lambda row: (row[name] is None) == missing
        if (negated := self.accept("not", "in", "{")) or self.accept("in", "{"):
            labels = self.listed(self.quoted, ",")
            self.expect("}")
            return lambda row: value(row) is not None and (value(row) in labels) != negated
        checks = []
        while self.peek() in _SIGNS:
            checks.append(self.check(side, self.tokens.pop(), side := self.side()))
        return (lambda row: all(check(row) for check in checks)) if checks else value

    def check(self, left, sign, right):
        def holds(row):
            a, b = left[1](row), right[1](row)
            if None in (a, b):
                return False
            if isinstance(a, str) and sign not in "=≠":
                order = self.orders[left[0] or right[0]]
                return a in order and b in order and _SIGNS[sign](order.index(a), order.index(b))
            if left[0] and right[0] and not isinstance(a, str):
                a, b = a - b, 0
            return _SIGNS[sign](a, b)

        return holds
