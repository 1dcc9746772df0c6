"""Orange's tables as frames."""

import scipy.sparse as sp
from Orange.data import Table, Variable

from ..logic.frame import Attribute, Frame
from ..logic.text import EPOCH


def attribute(variable: Variable) -> Attribute:
    labels = tuple(variable.values) if variable.is_discrete else None
    return Attribute(variable.name, labels, variable.is_time)


def utc_offset(variable: Variable) -> int:
    """By how many seconds the times that Orange shows for a column are ahead of UTC."""
    if not variable.is_time:
        return 0
    return int(variable.timezone.utcoffset(EPOCH).total_seconds())


def by_column(matrix: sp.spmatrix) -> sp.csc_matrix:
    """A copy of a sparse matrix, with each column's rows in order and stored once."""
    matrix = sp.csc_matrix(matrix, dtype=float, copy=True)
    matrix.sum_duplicates()
    return matrix


def to_frame(table: Table) -> Frame:
    """A table's attributes. A dense table is not copied, and a sparse one stays sparse."""
    matrix = by_column(table.X) if sp.issparse(table.X) else table.X
    return Frame([attribute(variable) for variable in table.domain.attributes], matrix)
