"""The default learner, as scikit-learn sees it."""

import copy
import warnings
from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, column_or_1d

from .core.data.labels import respelled
from .core.data.learning import LearningSet
from .core.data.misread import notice
from .core.data.tables import as_rows, column_names
from .core.fit.method import DefaultMethod, ignore
from .core.fit.task import Task
from .core.frontier import Frontier, frontier
from .core.importance import column_importances
from .core.model.model import RuleModel
from .core.resampling import Prepare
from .core.stability import Stability, stability
from .logic.history import Report
from .search.examples import Examples


class DeepRuleEstimator(DefaultMethod, ClassifierMixin, BaseEstimator):
    """A classifier with the parameters of `DeepRuleLearner`, but for `preprocessors`.

    X is a pandas frame, an array or a sparse matrix. Rows whose class is blank are ignored.

    Attributes
    ----------
    model_ : RuleModel
        It prints, explains and exports.
    classes_ : ndarray
        The labels of y, sorted, which is the order of `predict_proba`.
    feature_importances_ : ndarray
        How far the probabilities move when each column is shuffled, as shares of the sum.

    Examples
    --------
    >>> people = pd.DataFrame({"age": range(20, 80), "smokes": [True, False] * 30})
    >>> estimator = DeepRuleEstimator().fit(people, (people.age >= 50) & people.smokes)
    >>> estimator.predict(pd.DataFrame({"age": [70, 70], "smokes": [True, False]})).tolist()
    [True, False]
    >>> estimator.model_.n_conditions
    2
    """

    # Pickles name the class by its public path.
    __module__ = "orangecontrib.deeprules"

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> "DeepRuleEstimator":
        labels = _labels(y)
        method, task = self._task(X, labels, sample_weight)
        data = task.data
        labelled = (
            (c.name, c.labels) for c in data.columns if c.labels and c.name not in data.ordered
        )
        if message := notice([], labelled):
            warnings.warn(message, stacklevel=2)
        self.model_ = RuleModel(data.columns, data.target, *task.run(method._search, ignore))

        self.classes_ = _sorted_classes(labels)
        self._class_order = np.array([*map(data.classes.index, _texts(self.classes_, data))])
        self.n_features_in_ = len(data.columns)
        self.__dict__.pop("feature_names_in_", None)
        if hasattr(X, "columns") and all(isinstance(name, str) for name in X.columns):
            self.feature_names_in_ = np.array(list(X.columns), object)
        moves = column_importances(self.model_.rules, data)
        self.feature_importances_ = moves / moves.sum() if moves.any() else moves
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Each row's class. With a goal, that is a decision, and need not be the most probable."""
        branches = self.apply(X)
        positions = np.full(len(self.model_.classes), -1)
        positions[self._class_order] = np.arange(len(self.classes_))
        positions = positions[self.model_.rules.outcomes]
        return self.classes_[positions].take(branches)

    def predict_proba(self, X: Any) -> np.ndarray:
        branches = self.apply(X)
        return self.model_.rules.shares[:, self._class_order].take(branches, axis=0)

    def apply(self, X: Any) -> np.ndarray:
        """The position of each row's branch in the decision list, from 0."""
        check_is_fitted(self)
        rows = as_rows(X)
        names = column_names(rows)
        if names and (hasattr(self, "feature_names_in_") or self.model_.columns[0].name in names):
            return self.model_.branches(rows)
        if rows.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {rows.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )
        return self.model_.branches(rows.set_axis(range(len(names)), axis=1) if names else rows)

    def frontier(
        self, X: Any, y: Any, sample_weight: Any = None, report: Report = ignore
    ) -> Frontier:
        """Models from one condition to well past the default, with cross-validated figures."""
        return frontier(*self._resampling(X, y, sample_weight), report)

    def stability(
        self, X: Any, y: Any, sample_weight: Any = None, report: Report = ignore
    ) -> Stability:
        """How often each condition returns when the model is learned from subsamples."""
        return stability(*self._resampling(X, y, sample_weight), report)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        tags.input_tags.string = tags.input_tags.categorical = True
        return tags

    def _task(self, X: Any, y: pd.Series, weights: Any) -> tuple[DefaultMethod, Task]:
        """The task, and the parameters with the class as text and the seed as a number."""
        method = copy.copy(self)
        if isinstance(self.random_state, np.random.RandomState):
            method.random_state = self.random_state.randint(2**31 - 1)
        method._check_parameters()
        data = LearningSet.of(X, y, weights)
        if not data.columns:
            raise ValueError(
                f"Found 0 feature(s) (shape=({len(y)}, 0)) while a minimum of 1 is required."
            )
        if self.target_class is not None:
            (method.target_class,) = _texts([self.target_class], data)
        return method, Task(data)

    def _resampling(self, X: Any, y: Any, weights: Any) -> tuple[Examples, Prepare]:
        method, task = self._task(X, _labels(y), weights)
        as_model = partial(RuleModel, task.data.columns, task.data.target)
        return task.examples, method._unprocessed(task, as_model)


def _labels(y: Any) -> pd.Series:
    if y is None:
        raise ValueError("DeepRuleEstimator requires y to be passed, but the target y is None.")
    name = y.columns[0] if isinstance(y, pd.DataFrame) and y.shape[1] == 1 else None
    if isinstance(y, list | tuple) and np.ndim(y) == 1 or isinstance(y, pd.Categorical):
        y = pd.Series(y)
    labels = y if isinstance(y, pd.Series) else pd.Series(column_or_1d(y, warn=True), name=name)
    if labels.dtype.kind == "f":
        numbers = labels.dropna().to_numpy(float)
        if np.isinf(numbers).any() or (numbers != numbers.round()).any():
            raise ValueError("Unknown label type: continuous. Rules need classes, not quantities.")
    return labels


def _texts(labels: Iterable, data: LearningSet) -> list[str]:
    """Labels of y as the model spells them."""
    texts = [*map(str, pd.Series(list(labels)).tolist())]
    return [own or text for own, text in zip(respelled(texts, data.classes), texts, strict=True)]


def _sorted_classes(labels: pd.Series) -> np.ndarray:
    """Labels that cannot be compared with each other go by their text."""
    present = np.asarray(labels.dropna().drop_duplicates())
    is_mixed = pd.api.types.infer_dtype(present).startswith("mixed")
    return present[np.argsort([*map(str, present)] if is_mixed else present)]
