"""Workflows that a release saved must open whole in every later one. Never save them anew."""

import ast
from pathlib import Path
from xml.etree import ElementTree

import pytest
from workflows import Workflow

from orangecontrib.deeprules import ClassicDeepRuleLearner, DeepRuleLearner

pytestmark = pytest.mark.usefixtures("compiled_kernels")

SAMPLES = Path(__file__).parent / "samples"


@pytest.fixture
def saved(version):
    return (SAMPLES / f"workflow-{version}.ows").read_bytes()


@pytest.fixture
def workflow(saved):
    with Workflow() as workflow:
        workflow.load(saved)
        workflow.settle()
        yield workflow


def settings(content):
    nodes = ElementTree.fromstring(content).iter("properties")
    return [ast.literal_eval(node.text) for node in nodes]


@pytest.mark.parametrize("version", [1])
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


@pytest.mark.parametrize("version", [2])
def test_goals_a_picked_size_and_edits_take_effect(workflow):
    assert workflow.messages() == []
    learner = workflow["Deep Rules"]
    columns = {"directions": {"suit1": "down"}, "ordered": ["suit1", "suit2"]}
    expected = DeepRuleLearner(2, target_class="yes", simplicity=1, miss_cost=1.5, **columns)
    assert learner.learner.params == expected.params
    assert learner.panel.sizes.current.model.rules == learner.model.rules
    assert learner.panel.sizes.measure_combo.currentText() == "Accuracy"

    viewer = workflow["Deep Rule Viewer"]
    assert viewer.model.n_conditions == 4 and viewer.model.confusion(learner.data).accuracy == 1
    assert {node.path for node in viewer.drawing.selected} == {"S1.1"}
    assert viewer.picture.trace.row == 4
    assert workflow["Deep Rule Editor"].locks == ["rank1 = rank3"]


@pytest.mark.parametrize("version", [1, 2])
def test_saving_again_keeps_every_setting_and_keeps_it_literal(workflow, saved):
    for old, new in zip(settings(saved), settings(workflow.save()), strict=True):
        del old["__version__"]
        assert old == {name: new[name] for name in old}
