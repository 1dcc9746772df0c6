import os

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if hasattr(os, "geteuid") and os.geteuid() == 0:
    # Reports are shown by Chromium, which ends the process if root starts it in its sandbox.
    os.environ.setdefault("QTWEBENGINE_DISABLE_SANDBOX", "1")

settings.register_profile(
    "repeatable", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("repeatable")


@pytest.fixture(scope="session")
def compiled_kernels():
    """For widget tests that fit: Orange waits five seconds, and compiling takes longer."""
    from Orange.data import Table

    from orangecontrib.deeprules import ClassicDeepRuleLearner, DeepRuleLearner

    iris = Table("iris")
    DeepRuleLearner()(iris)
    for coverage in ("bitset", "nlist"):
        ClassicDeepRuleLearner(generations=2, coverage=coverage)(iris)
