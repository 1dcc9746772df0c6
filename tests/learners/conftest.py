import pytest

from orangecontrib.deeprules import ClassicDeepRuleLearner, DeepRuleLearner


@pytest.fixture(params=[DeepRuleLearner, ClassicDeepRuleLearner], ids=["default", "classic"])
def learner_type(request):
    return request.param
