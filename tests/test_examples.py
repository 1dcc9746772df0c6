"""The example workflows, as Orange's Examples dialog opens them."""

import base64
import pickletools
from xml.etree import ElementTree

import numpy as np
import pytest
from Orange.canvas.config import Config
from Orange.evaluation import CA
from orangecanvas.application import examples
from orangecanvas.scheme.readwrite import PickleFallback
from workflows import Workflow

from orangecontrib.deeprules import ClassicDeepRuleLearner

pytestmark = pytest.mark.usefixtures("compiled_kernels")

EXAMPLES = {
    example.resource: example
    for example in examples.workflows(Config())
    if example.package.__name__ == "orangecontrib.deeprules.tutorials"
}


def content(name):
    with EXAMPLES[name].stream() as stream:
        return stream.read()


@pytest.fixture
def run():
    with Workflow() as workflow:

        def run_example(name):
            # This is how the canvas loads what it opens without a security warning.
            workflow.load(content(name), pickle_fallback=PickleFallback.RESTRICTED)
            workflow.settle()
            assert workflow.messages() == []
            return workflow

        yield run_example


def accuracies(workflow):
    slots = workflow["Test and Score"].learners.values()
    return {slot.learner.name: CA(slot.results.value)[0] for slot in slots}


@pytest.mark.parametrize("name", EXAMPLES)
def test_is_annotated_and_holds_nothing_of_a_machine(name):
    root = ElementTree.fromstring(content(name))
    assert root.get("title").startswith("Deep Rules") and root.get("description")
    assert len(root.findall("annotations/text")) >= 3
    widgets = {node.get("id"): node.get("name") for node in root.iter("node")}
    for properties in root.iter("properties"):
        # Orange has no literal way to store a file's name or the matrix's selection.
        if properties.get("format") != "literal":
            operations = pickletools.genops(base64.b64decode(properties.text))
            texts = [argument for _, argument, _ in operations if isinstance(argument, str)]
            expected = {"File": "sample-datasets", "Confusion Matrix": "selection"}
            assert expected[widgets[properties.get("node_id")]] in texts
            assert not any("/" in text or "\\" in text for text in texts)


def test_first_steps(run):
    workflow = run("10-first-steps.ows")
    model = workflow["Deep Rules"].model
    assert len(model.instances) == 303 and 1 <= model.n_conditions <= 20
    assert workflow["Deep Rule Viewer"].model is model
    assert accuracies(workflow)["Deep Rules"] > 0.72


def test_published_experiment(run):
    workflow = run("20-published-experiment.ows")
    published = workflow["Published Method"]
    assert published.learner.params == ClassicDeepRuleLearner().params
    assert len(published.data) == 11_880
    assert workflow["Published Formula"].model is published.model
    assert workflow["Default Formula"].model.n_conditions < published.model.n_conditions
    assert min(accuracies(workflow).values()) > 0.85


def test_against_cn2_and_tree(run):
    workflow = run("30-against-cn2-and-tree.ows")
    assert set(accuracies(workflow)) == {"Deep Rules", "CN2 Rule Induction", "Tree"}
    rules = workflow["CN2 Rule Viewer"].classifier.rule_list
    assert workflow["Deep Rule Viewer"].model.n_conditions < len(rules)


def test_explaining_errors(run):
    workflow = run("40-explaining-errors.ows")
    model, test_rows = workflow["Deep Rules"].model, workflow["Test Rows"].data
    assert len(model.instances) + len(test_rows) == 303
    wrong = test_rows.ids[model(test_rows) != test_rows.Y]
    assert len(wrong) and workflow["Errors"].picture.trace.row == 0
    np.testing.assert_array_equal(workflow["Errors"].data.ids, wrong)
