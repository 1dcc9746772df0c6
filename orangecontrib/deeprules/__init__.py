"""Deep Rules for Orange: short formulas of nested ANDs and ORs, learned from tables."""

from importlib import import_module
from typing import Any

# Loaded on first use, so the canvas starts without the search, and the estimator without Orange.
_MODULES = {
    "ClassicDeepRuleLearner": ".orange.learners.classic",
    "ConceptValue": ".orange.concepts",
    "DeepRuleClassifier": ".orange.classifier",
    "DeepRuleEstimator": ".sklearn",
    "DeepRuleLearner": ".orange.learners.default",
    "RuleModel": ".core.model.model",
    "WrittenRuleLearner": ".orange.learners.written",
    "poker_pairs": ".orange.poker",
    "poker_preset": ".orange.poker",
    "with_concepts": ".orange.concepts",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name], __name__), name)


def __dir__() -> list[str]:
    return __all__
