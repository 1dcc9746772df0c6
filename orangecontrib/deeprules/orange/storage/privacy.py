"""Keeping the training rows out of pickles, where Orange's variables would carry them in."""

import io
import pickle
from collections.abc import Collection
from typing import Any

from Orange.base import Model
from Orange.data import Domain, Table, Variable

from ..lineage.derived import lineage

# Where Orange's models keep rows that they do not predict with, and scikit-learn's those they do.
_SPARE_ROWS = ("instances", "original_data")
_NEEDED_ROWS = frozenset(["_fit_X", "support_vectors_"])


class RowsKeptError(OSError):
    """An OSError, as Save Model shows only those as a message."""


def without_rows(domains: list[Domain], used: Collection[Variable]) -> list[Domain]:
    """The domains without what may tell of the training rows.

    That is the labels of meta columns, whatever unused columns are computed by, and the rows of
    models that compute the other columns.
    """
    domains = [_pruned(domain, used) for domain in domains]
    kept = [*used, *(target for domain in domains for target in domain.class_vars)]
    if not (computed := list(filter(_is_computed, kept))):
        return domains
    # One copy of all, as two variables are equal only if their models are one object.
    file = io.BytesIO()
    _Pickler(file, [variable.name for variable in computed]).dump(domains)
    return _Unpickler(io.BytesIO(file.getvalue())).load()


def _is_computed(variable: Variable) -> bool:
    """Whether it comes from more than the simple steps, which hold a few numbers each."""
    return lineage(variable)[-1].compute_value is not None


def _pruned(domain: Domain, used: Collection[Variable]) -> Domain:
    def bare(variable: Variable) -> Variable:
        is_spare = _is_computed(variable) and variable not in used
        return variable.copy(compute_value=None) if is_spare else variable

    metas = [
        type(meta)(meta.name) if meta.is_discrete and meta not in used else bare(meta)
        for meta in domain.metas
    ]
    return Domain(map(bare, domain.attributes), domain.class_vars, metas)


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
