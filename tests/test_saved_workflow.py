"""A workflow that version 1.0 saved must open whole in every release. Never save it anew."""

import ast
from pathlib import Path
from xml.etree import ElementTree

import pytest
from workflows import Workflow

from orangecontrib.deeprules import ClassicDeepRuleLearner, DeepRuleLearner

pytestmark = pytest.mark.usefixtures("compiled_kernels")

SAVED = (Path(__file__).parent / "samples" / "workflow-1.ows").read_bytes()


@pytest.fixture
def workflow():
    with Workflow() as workflow:
        workflow.load(SAVED)
        workflow.settle()
        yield workflow


def settings(content):
    nodes = ElementTree.fromstring(content).iter("properties")
    return [ast.literal_eval(node.text) for node in nodes]


def test_every_setting_takes_effect(workflow):
    assert workflow.messages() == []
    data = workflow.received("Deep Rules", "Data")
    assert data.X.shape == (500, 6)
    assert [len(data.domain[name].values) for name in ("rank1", "suit1")] == [5, 3]

    learner = workflow["Deep Rules"]
    common = {"target_class": "yes", "random_state": 3}
    published = ClassicDeepRuleLearner(
        5, 30, 4, 2, 2, 0.9, "relative-cost", 2.5, "nlist", cost=0.3, **common
    )
    assert learner.learner.params == published.params and learner.model.name == "Pairs"

    viewer = workflow["Deep Rule Viewer"]
    assert {node.path for node in viewer.drawing.selected} == {"B1.1.2", "B2"}
    assert (viewer.picture.target, viewer.picture.trace.row, viewer.depth_limit) == (0, 4, 2)

    learner.controls.method.buttons[0].click()
    switches = dict.fromkeys(["negation", "at_least", "compare_columns"], False)
    default = DeepRuleLearner(12, 3, simplicity=7, effort=2, **switches, **common)
    assert learner.learner.params == default.params


def test_saving_again_keeps_every_setting_and_keeps_it_literal(workflow):
    for old, new in zip(settings(SAVED), settings(workflow.save()), strict=True):
        del old["__version__"]
        assert old == {name: new[name] for name in old}
