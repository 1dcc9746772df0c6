"""Where a text went wrong, and why."""

import re

#: Longer or deeper text is refused.
MAX_LENGTH = 2_000_000
MAX_NESTING = 100
TOO_DEEP = f"Brackets, NOTs and definitions may nest {MAX_NESTING} deep at most."

_QUOTED_LENGTH = 60


class Slip(Exception):
    """A mistake between two positions of a text, which the raiser need not have at hand."""

    def __init__(self, reason: str, start: int, end: int) -> None:
        self.reason, self.start, self.end = reason, start, end


class ParseError(ValueError):
    """A text cannot be read. `line` and `column` count from 1; `text[start:end]` is at fault."""

    def __init__(self, reason: str, line: int, column: int, start: int, end: int) -> None:
        super().__init__(reason, line, column, start, end)
        self.reason, self.line, self.column, self.start, self.end = reason, line, column, start, end

    def __str__(self) -> str:
        return f"Line {self.line}, column {self.column}: {self.reason}"

    @classmethod
    def of(cls, slip: Slip, text: str) -> "ParseError":
        lines = re.split(r"\r\n|[\r\n]", text[: slip.start].lstrip("\ufeff"))
        return cls(slip.reason, len(lines), len(lines[-1]) + 1, slip.start, slip.end)


def cited(text: str) -> str:
    """What was typed, short enough for a message."""
    return repr(text if len(text) <= _QUOTED_LENGTH else text[: _QUOTED_LENGTH - 1] + "…")
