"""Columns that Orange's reader takes for text or for labels."""

import pandas as pd
import pytest
from Orange.data import Table

from orangecontrib.deeprules import DeepRuleEstimator, DeepRuleLearner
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


DAYS = pd.date_range("2020-01-01", periods=60, freq="11D")
DATE_FORMS = "%d/%m/%Y", "%d.%m.%y %H:%M", "%d %b %Y", "%d-%b-%y", "%B %d, %Y", "%b %Y", "%m/%Y"
FIGURES = [
    *(DAYS.strftime(form).tolist() for form in (*DATE_FORMS, "%a, %d %B %Y", "%m/%d/%Y %I:%M %p")),
    ["-", *DAYS.strftime("%Y-%m-%d")],
    ["-", *map(str, range(60))],
    ["0.5", "n/a", *(f"{index / 8}" for index in range(60))],
    *(
        [form.format(index) for index in range(60)]
        for form in ("{},5", "1.0{:02},50", "{} %", "{} €")
    ),
]


@pytest.mark.parametrize("cells", FIGURES, ids=lambda cells: cells[0] + cells[-1])
def test_both_adapters_name_figures_that_became_labels(tmp_path, cells):
    data, message = read(tmp_path, cells * 10), "as labels.*'amount' .which holds"
    assert data.domain["amount"].is_discrete
    with pytest.warns(UserWarning, match=message):
        DeepRuleLearner(effort=1)(data)
    frame = pd.read_csv(tmp_path / "table.csv", keep_default_na=False)
    with pytest.warns(UserWarning, match=message):
        DeepRuleEstimator(effort=1).fit(frame[["amount"]], frame["c#y"])


@pytest.mark.parametrize(
    "labels",
    [
        ["0-9", "10-19", "20-29", "30-39", "40-49"],
        ["jan", "feb", "mar", "apr", "may"],
        ["1st", "2nd", "3rd", "4th", "5th"],
        ["2", "3", "4", "5more"],
        [f"A{index}" for index in range(11, 20)],
    ],
)
def test_true_labels_pass_in_silence(tmp_path, labels):
    assert misread_notice(read(tmp_path, labels * 20)) is None


def test_names_and_identifiers_pass_in_silence(tmp_path):
    identifiers = read(tmp_path, range(300), "mS#id")
    assert identifiers.domain["id"].is_string and misread_notice(identifiers) is None
    assert misread_notice(Table("zoo")) is None
