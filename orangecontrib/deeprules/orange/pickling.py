"""Keeping training rows and labels out of pickles, where Orange's variables would carry them in."""

import io
import pickle
from collections.abc import Sequence
from typing import Any

from Orange.base import Model
from Orange.data import Domain, Table, Variable

from ..core.model.privacy import Withholding
from ..logic.lineage.column import Column
from .encoding import columns_of, variables_of

# Where Orange's models keep rows that they do not predict with, and scikit-learn's those they do.
_SPARE_ROWS = ("instances", "original_data")
_NEEDED_ROWS = frozenset(["_fit_X", "support_vectors_"])


class RowsKeptError(OSError):
    """An OSError, as Save Model shows only those as a message."""


def stored_domains(
    domains: list[Domain], used: Sequence[Column], withholding: Withholding
) -> list[Domain]:
    """The domains without what may tell of the training rows.

    That is the labels that the `used` columns do not need, whatever the other columns are computed
    by, and the rows of models that compute the used ones.
    """
    needed = {each.native for column in used for each in column.lineage}
    computed = [column.name for column in used if not column.origin.is_given]

    def stored(column: Column) -> Column:
        if column.origin.is_given:
            return withholding.column(column)
        if column.native in needed:
            return column
        return Column(column.attribute._replace(labels=column.labels and ()), clock=column.clock)

    variables = [
        v for domain in domains for v in (*domain.attributes, *domain.metas) if v.is_primitive()
    ]
    kept = variables_of(map(stored, columns_of(variables)))
    swaps = dict(zip(map(id, variables), kept, strict=True))

    def swapped(some: Sequence[Variable]) -> list[Variable]:
        return [swaps.get(id(each)) or type(each)(each.name) for each in some]

    domains = [Domain(swapped(d.attributes), d.class_vars, swapped(d.metas)) for d in domains]
    computed += [t.name for d in domains for t in columns_of(d.class_vars) if not t.origin.is_given]
    if not computed:
        return domains
    # One copy of all, as two variables are equal only if their models are one object.
    file = io.BytesIO()
    _Pickler(file, computed).dump(domains)
    return _Unpickler(io.BytesIO(file.getvalue())).load()


def restored(domain: Domain) -> Domain:
    """A stored domain, whose variables know again that labels are withheld."""
    attributes = variables_of(columns_of(domain.attributes))
    return Domain(attributes, domain.class_vars, domain.metas)


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, columns: list[str]) -> None:
        super().__init__(file)
        self._columns = columns
        self._spare: set[int] = set()

    def persistent_id(self, value: Any) -> str | None:
        if isinstance(value, Model):
            self._spare.update(id(getattr(value, name, None)) for name in _SPARE_ROWS)
        if isinstance(value, Table) and id(value) in self._spare:
            return "rows"
        if isinstance(value, Table) or not _NEEDED_ROWS.isdisjoint(getattr(value, "__dict__", ())):
            names = ", ".join(f"'{name}'" for name in self._columns[:5])
            raise RowsKeptError(
                "The model is not saved, as it would hold training rows: a method that keeps them, "
                f"such as kNN or SVM, computes one of its columns ({names}). Use another method."
            )
        return None


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, _: Any) -> None:
        return None
