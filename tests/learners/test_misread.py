"""Columns that Orange's reader takes for text."""

import pytest
from Orange.data import Table

from orangecontrib.deeprules import DeepRuleLearner
from orangecontrib.deeprules.orange.learners.misread import misread_notice


def read(folder, cells, name="amount"):
    rows = [f'"{cell}",{index},{"ab"[index % 2]}' for index, cell in enumerate(cells)]
    (folder / "table.csv").write_text("\n".join([f"{name},x,c#y", *rows]), encoding="utf-8")
    return Table(str(folder / "table.csv"))


@pytest.mark.parametrize(
    ("cells", "culprit"),
    [
        ([f"{index},5" for index in range(300)], "0,5"),
        ([f"${index}" for index in range(300)], r"\$0"),
        ([f"31/12/{1700 + index}" for index in range(300)], "31/12/1700"),
        ([*(f"{index}.5" for index in range(299)), "unknown"], "unknown"),
    ],
)
def test_the_learner_names_the_column_and_the_cell(tmp_path, cells, culprit):
    with pytest.warns(UserWarning, match=f"not used: 'amount' .which holds '{culprit}'"):
        DeepRuleLearner()(read(tmp_path, cells))


def test_names_and_identifiers_pass_in_silence(tmp_path):
    identifiers = read(tmp_path, range(300), "mS#id")
    assert identifiers.domain["id"].is_string and misread_notice(identifiers) is None
    assert misread_notice(Table("zoo")) is None
