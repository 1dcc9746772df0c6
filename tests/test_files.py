"""From a file that Orange opens to a model, and back to the file's own values."""

import csv
import io
import pickle
import sqlite3
from contextlib import closing

import duckdb
import pandas as pd
import pytest
from exported import ENGINES, run_python, run_sql
from Orange.data import Table

from orangecontrib.deeprules import ClassicDeepRuleLearner, DeepRuleClassifier, DeepRuleLearner

HOURS = range(120)
CITIES = ["Köln", "New York", "O'Hare", None]


def sheet(zone=""):
    return pd.DataFrame(
        {
            "T#seen": [f"2020-01-0{1 + hour // 24} {hour % 24:02}:00:00{zone}" for hour in HOURS],
            "city": [CITIES[hour % 4] for hour in HOURS],
            "c#risk": ["yes" if hour >= 60 and hour % 4 == 0 else "no" for hour in HOURS],
        }
    )


@pytest.mark.parametrize("learner", [DeepRuleLearner(), ClassicDeepRuleLearner()], ids=repr)
@pytest.mark.parametrize("name", ["data.csv", "data.xlsx"])
def test_a_file_goes_through_to_a_model(learner, name, tmp_path):
    frame, path = sheet(), tmp_path / name
    (frame.to_csv if path.suffix == ".csv" else frame.to_excel)(path, index=False)
    data = Table(str(path))
    assert learner(data).predict_labels(data).tolist() == frame["c#risk"].tolist()


@pytest.mark.parametrize("zone", ["", "Z", "+0530", "-0800"])
def test_exports_are_right_on_the_files_own_times(zone, tmp_path):
    path = tmp_path / "data.csv"
    sheet(zone).to_csv(path, index=False)
    data = Table(str(path))
    model = DeepRuleLearner()(data)
    with path.open(encoding="utf-8", newline="") as file:
        rows = [{"seen": seen, "city": city or None} for seen, city, _ in csv.reader(file)][1:]
    labels = model.predict_labels(data).tolist()
    assert set(labels) == {"no", "yes"}
    assert run_python(model.to_python(), rows) == labels
    for engine in ENGINES:
        assert run_sql(engine, model.to_sql(), rows) == labels
    assert ("seen is given in UTC" in str(model)) == (zone not in ("", "Z"))
    for twin in DeepRuleClassifier.from_json(model.to_json()), pickle.loads(pickle.dumps(model)):
        assert str(twin) == str(model)


#: A column's cells in rows of one class, and in rows of the other.
SPELLINGS = [
    (["TRUE"], ["FALSE"]),
    (["true"], ["false", ""]),
    (["yes"], ["no"]),
    ([" a"], [" b", " ?"]),
    (["?", ""], ["b", "c"]),
    (["NA"], ["b"]),
    (["1.0"], ["0.0", ""]),
    (["1"], ["0", "?"]),
    (["9", "8.5", "?"], ["10", "100", "25.5"]),
    (["9", "8.5", " 7"], ["10", "100", ""]),
    ([" 2020-01-05", " 2020-01-07"], [" 2020-03-01", " ?"]),
]


@pytest.mark.parametrize(("first", "second"), SPELLINGS, ids=repr)
def test_exports_agree_with_the_model_on_its_own_file(first, second, tmp_path):
    lines = [f"p,{cell}" for cell in first] + [f"q,{cell}" for cell in second]
    text, path = "\n".join(["c#y,a", *lines * 30]), tmp_path / "data.csv"
    path.write_text(text)
    data = Table(str(path))
    model = DeepRuleLearner()(data)
    labels = model.predict_labels(data).tolist()
    assert set(labels) == {"p", "q"}
    frame, as_text = pd.read_csv(path), [*csv.DictReader(io.StringIO(text))]
    for rows in frame.to_dict("records"), as_text:
        assert run_python(model.to_python(), rows) == labels
    for sql in model.to_sql(), model.to_sql(dialect="sqlite"):
        assert run_sql("sqlite", sql, as_text) == labels
        with closing(sqlite3.connect(":memory:")) as database:
            frame.to_sql("t", database)
            assert [label for (label,) in database.execute(f"SELECT {sql} FROM t")] == labels
    for sql in model.to_sql(), model.to_sql(dialect="duckdb"):
        query = f"SELECT {sql} FROM read_csv(?, header = true, nullstr = ['', '?', ' ?'])"
        assert [label for (label,) in duckdb.execute(query, [str(path)]).fetchall()] == labels
