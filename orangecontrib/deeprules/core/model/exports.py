"""A model in other languages, and in files."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ...formats.json.document import Stored, write_json
from ...formats.python import to_python
from ...formats.spreadsheet import to_spreadsheet
from ...formats.sql import to_sql
from ...logic.frame import Attribute
from ...logic.rules import DecisionList
from ...logic.text import name_text
from ..data.labels import is_numeral, is_stand_in
from ..files import write_whole
from .content import ModelContent
from .privacy import Withholding


class Exports(ModelContent):
    """Exports are for the original table or, if `preprocessed`, for one with `columns`."""

    def to_sql(
        self,
        table: str | None = None,
        preprocessed: bool = False,
        *,
        dialect: str | None = None,
        probability_of: str | None = None,
        score: str | bool | None = None,
        branch: bool = False,
    ) -> str:
        """One expression for the class label, a class's probability, a score or the branch.

        `table` qualifies the columns' names.
        """
        sql = to_sql(*self._exported(preprocessed), table, dialect, probability_of, score, branch)
        if preprocessed or not (need := self._need()):
            return sql
        # No name may end the comment, or open another.
        return f"{sql} /* {need.replace('*', ' * ')} */"

    def to_python(self, preprocessed: bool = False) -> str:
        """Source that defines `predict(row)`, for a mapping of names to labels, numbers or None."""
        source = to_python(*self._exported(preprocessed))
        need = "" if preprocessed else self._need()
        return f"{source.rstrip()}\n\n\n# {need}\n" if need else source

    def to_spreadsheet(
        self,
        header: Sequence[str],
        row: int = 2,
        *,
        preprocessed: bool = False,
        probability_of: str | None = None,
        score: str | bool | None = None,
        branch: bool = False,
    ) -> str:
        """One cell's formula for a `row` of a sheet whose columns are named by `header`."""
        exported = self._exported(preprocessed)
        return to_spreadsheet(*exported, header, row, probability_of, score, branch)

    def to_json(self) -> str:
        """The model for `from_json`, without the labels that it does not need."""
        self._check_exportable("Save the model with Save Model or pickle instead.")
        return write_json(self._stored())

    def export(self, suffix: str, **options: Any) -> str:
        """The content of a .txt, .sql, .py or .json file. `options` are those of its method."""
        methods: dict[str, Callable[..., str]] = {
            ".txt": self.to_text,
            ".sql": self.to_sql,
            ".py": self.to_python,
            ".json": self.to_json,
        }
        if suffix.lower() not in methods:
            raise ValueError(f"The name of the file must end in one of {', '.join(methods)}.")
        return methods[suffix.lower()](**options).rstrip("\n") + "\n"

    def save(self, path: str | os.PathLike, **options: Any) -> None:
        """Write the export that the suffix names. A failure leaves an existing file intact."""
        write_whole(path, self.export(Path(path).suffix, **options))

    def _stored(self) -> Stored:
        withholding = Withholding(self)
        columns = [*map(withholding.column, self.columns)]
        return Stored(self.name, columns, self.target, self.rules, withholding.history())

    def _exported(self, preprocessed: bool) -> tuple[DecisionList, list[Attribute]]:
        """With the labels of a stored model, so that storing changes no export."""
        if not preprocessed:
            self._check_exportable(
                "In a script, preprocessed=True exports for a table that has it."
            )
        columns = self.used_columns if preprocessed else self.origins
        attributes = [column.attribute for column in map(Withholding(self).column, columns)]
        return self.rules if preprocessed else self.restated, [*map(_with_numerals, attributes)]

    def _check_exportable(self, advice: str) -> None:
        for column in self.origins:
            if not (column.is_given or column.is_handmade):
                raise ValueError(
                    f"The model uses the derived column '{column.name}', which the "
                    f"export cannot compute from the original data. {advice}"
                )

    def _need(self) -> str:
        names = [name_text(each.name) for each in self.origins if each.is_handmade]
        plural = "s" * (len(names) > 1)
        return f"Needs the derived column{plural} {', '.join(names)}." if names else ""


def _with_numerals(attribute: Attribute) -> Attribute:
    """Without the stand-ins for numerals, which would make a column of them seem to hold text."""
    if attribute.labels is None:
        return attribute
    labels = (each for each in attribute.labels if not (is_stand_in(each) and is_numeral(each)))
    return attribute._replace(labels=tuple(labels))
