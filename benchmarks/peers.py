"""Our learner and its peers behind one interface, and cross-validation over fixed folds."""

import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from Orange.classification import Learner
from Orange.data import Table
from Orange.tree import Node, TreeModel
from scipy.stats import gmean
from sklearn.base import ClassifierMixin
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from orangecontrib.deeprules.logic.formula import count_conditions, depth
from orangecontrib.deeprules.orange.learners.training import to_examples
from orangecontrib.deeprules.search.default.learn import learn
from orangecontrib.deeprules.search.default.settings import Settings

WEKA = "/usr/share/java/weka.jar"


class Fit(NamedTuple):
    probabilities: np.ndarray
    conditions: float
    seconds: float
    depth: float = np.nan


class Score(NamedTuple):
    accuracy: float  #: In percent.
    auc: float
    conditions: float
    seconds: float
    log_loss: float
    depth: float


#: Learns from the first table, and predicts the second.
Peer = Callable[[Table, Table], Fit]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _inner_nodes(node: Node | None) -> int:
    return 1 + sum(map(_inner_nodes, node.children)) if node and node.children else 0


def orange_peer(learner: Learner) -> Peer:
    def fit(train: Table, test: Table) -> Fit:
        start = time.perf_counter()
        model = learner(train)
        seconds = time.perf_counter() - start
        size = _inner_nodes(model.root) if isinstance(model, TreeModel) else model.n_conditions
        depth = np.nan if isinstance(model, TreeModel) else model.depth
        return Fit(model(test, model.Probs), size, seconds, depth)

    return fit


def search_peer(settings: Settings) -> Peer:
    """The default search, with settings that the learner does not offer."""

    def fit(train: Table, test: Table) -> Fit:
        start = time.perf_counter()
        rules = learn(to_examples(train), settings, lambda _: None)
        seconds = time.perf_counter() - start
        probabilities = rules.probabilities(rules.truth(to_examples(test).frame))
        return Fit(
            probabilities, count_conditions(*rules.formulas), seconds, depth(*rules.formulas)
        )

    return fit


def sklearn_peer(classifier: ClassifierMixin) -> Peer:
    """Behind one column for each label, imputed means and standardising."""

    def fit(train: Table, test: Table) -> Fit:
        is_label = [each.is_discrete for each in train.domain.attributes]
        labels = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
        columns = make_column_transformer((labels, is_label), remainder=SimpleImputer())
        model = make_pipeline(columns, StandardScaler(), classifier)
        spent = seconds(lambda: model.fit(train.X, train.Y))
        probabilities = np.zeros((len(test), len(train.domain.class_var.values)))
        probabilities[:, model.classes_.astype(int)] = model.predict_proba(test.X)
        return Fit(probabilities, np.nan, spent)

    return fit


def _write_arff(data: Table, path: Path) -> None:
    lines = ["@relation data"]
    for index, variable in enumerate(data.domain.variables):
        codes = ",".join(map(str, range(len(variable.values)))) if variable.is_discrete else ""
        lines.append(f"@attribute a{index} " + (f"{{{codes}}}" if codes else "numeric"))
    rows = np.column_stack([data.X, data.Y]).tolist()
    body = "\n".join(",".join(f"{value:.15g}" for value in row) for row in rows)
    path.write_text("\n".join([*lines, "@data", body.replace("nan", "?")]))


@contextmanager
def jrip_peer() -> Iterator[Peer]:
    """JRip with its defaults. It needs Debian's `weka` and `default-jdk-headless`."""
    command = ["java", "-cp", WEKA, str(Path(__file__).with_name("JRipServer.java"))]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, text=True, **pipes) as java,
    ):

        def fit(train: Table, test: Table) -> Fit:
            paths = Path(folder, "train.arff"), Path(folder, "test.arff")
            _write_arff(train, paths[0])
            _write_arff(test, paths[1])
            print(*paths, sep="\t", file=java.stdin, flush=True)
            seconds, conditions = map(float, java.stdout.readline().split())
            probabilities = np.array(java.stdout.readline().split(), float)
            return Fit(probabilities.reshape(len(test), -1), conditions, seconds)

        yield fit


def score(peer: Peer, train: Table, test: Table) -> Score:
    """AUC is each class's against the rest, weighted by the classes' sizes."""
    probabilities, conditions, seconds, depth = peer(train, test)
    present, sizes = np.unique(test.Y.astype(int), return_counts=True)
    aucs = [roc_auc_score(c == test.Y, probabilities[:, c]) for c in present if len(present) > 1]
    auc = np.average(aucs, weights=sizes) if aucs else np.nan
    accuracy = 100 * np.mean(probabilities.argmax(axis=1) == test.Y)
    own = probabilities[np.arange(len(test)), test.Y.astype(int)]
    return Score(accuracy, auc, conditions, seconds, -np.log(own.clip(1e-15)).mean(), depth)


def folds(data: Table) -> Iterator[tuple[Table, Table]]:
    """Training and test rows by the meta column `fold`."""
    fold = data.get_column("fold")
    for number in np.unique(fold):
        yield data[fold != number].copy(), data[fold == number].copy()


def cross_validate(peers: Peer | Sequence[Peer], data: Table) -> Score:
    """The mean over the folds, and over the peers if there are several, as for several seeds."""
    peers = peers if isinstance(peers, Sequence) else [peers]
    return Score(*np.mean([score(peer, *split) for split in folds(data) for peer in peers], axis=0))


def summarise(scores: Iterable[Score]) -> Score:
    """Over tables: the geometric mean of sizes and of times, and the mean of the rest."""
    columns = Score(*np.array(list(scores)).T)
    # A constant model counts as one condition, or it would make the whole mean zero.
    sizes = gmean(np.maximum(columns.conditions, 1))
    return Score(*map(np.mean, columns))._replace(conditions=sizes, seconds=gmean(columns.seconds))


def print_row(*cells: object) -> None:
    """One line of a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*titles: str) -> None:
    print()
    print_row(*titles)
    print_row("---", *["--:"] * (len(titles) - 1))
