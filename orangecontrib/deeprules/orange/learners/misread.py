"""Columns of numbers or dates that Orange read as text or as labels."""

from Orange.data import Table

from ...core.data.misread import notice


def misread_notice(data: Table) -> str | None:
    domain = data.domain
    return notice(
        ((each.name, data.get_column(each)) for each in domain.metas if each.is_string),
        (
            (each.name, each.values)
            for each in domain.attributes
            if each.is_discrete and each.compute_value is None
        ),
    )
