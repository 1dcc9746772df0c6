"""Our learner and its peers behind one interface, and cross-validation over fixed folds."""

import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from Orange.classification import Learner
from Orange.data import Table
from Orange.tree import Node, TreeModel
from scipy.stats import gmean
from sklearn.metrics import roc_auc_score

WEKA = "/usr/share/java/weka.jar"


class Fit(NamedTuple):
    probabilities: np.ndarray
    conditions: float
    seconds: float


class Score(NamedTuple):
    accuracy: float  #: In percent.
    auc: float
    conditions: float
    seconds: float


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
        return Fit(model(test, model.Probs), size, seconds)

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
    probabilities, conditions, seconds = peer(train, test)
    present, sizes = np.unique(test.Y.astype(int), return_counts=True)
    aucs = [roc_auc_score(c == test.Y, probabilities[:, c]) for c in present if len(present) > 1]
    auc = np.average(aucs, weights=sizes) if aucs else np.nan
    return Score(100 * np.mean(probabilities.argmax(axis=1) == test.Y), auc, conditions, seconds)


def folds(data: Table) -> Iterator[tuple[Table, Table]]:
    """Training and test rows by the meta column `fold`."""
    fold = data.get_column("fold")
    for number in np.unique(fold):
        yield data[fold != number].copy(), data[fold == number].copy()


def cross_validate(peer: Peer, data: Table) -> Score:
    return Score(*np.mean([score(peer, *split) for split in folds(data)], axis=0))


def summarise(scores: Iterable[Score]) -> Score:
    """Over tables: the mean accuracy and AUC, and the geometric mean of sizes and of times."""
    accuracy, auc, conditions, seconds = np.array(list(scores)).T
    # A constant model counts as one condition, or it would make the whole mean zero.
    return Score(accuracy.mean(), auc.mean(), gmean(np.maximum(conditions, 1)), gmean(seconds))


def print_row(*cells: object) -> None:
    """One line of a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*titles: str) -> None:
    print()
    print_row(*titles)
    print_row("---", *["--:"] * (len(titles) - 1))
