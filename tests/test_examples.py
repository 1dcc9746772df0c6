"""The example workflows, as Orange's Examples dialog opens them."""

import ast
import base64
import pickletools
from xml.etree import ElementTree

import numpy as np
import pytest
from Orange.canvas.config import Config
from Orange.evaluation import CA, Precision, Recall
from orangecanvas.application import examples
from orangecanvas.scheme.readwrite import PickleFallback
from workflows import Workflow

from orangecontrib.deeprules import ClassicDeepRuleLearner, DeepRuleLearner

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


@pytest.mark.parametrize("name", EXAMPLES)
def test_notes_fit_the_canvas_of_a_laptop(name):
    """Orange's window opens with this much of the canvas on a screen of 1280 × 800."""
    for note in ElementTree.fromstring(content(name)).findall("annotations/text"):
        left, top, width, height = ast.literal_eval(note.get("rect"))
        assert left >= 0 and top >= 0 and left + width <= 560 and top + height <= 500


def test_the_first_example_opens_without_a_warning_about_deferred(run, recwarn):
    run("10-first-steps.ows")
    assert not [each for each in recwarn if "deferred" in str(each.message)]


def test_first_steps(run):
    workflow = run("10-first-steps.ows")
    model = workflow["Deep Rules"].model
    assert len(model.instances) == 303 and 1 <= model.n_conditions <= 20
    assert workflow["Deep Rules"].learner.params == DeepRuleLearner().params
    assert workflow["Deep Rule Viewer"].model is model
    assert accuracies(workflow)["Deep Rules"] > 0.72


def test_published_experiment(run):
    workflow = run("20-published-experiment.ows")
    published = workflow["Published Method"]
    assert published.learner.params == ClassicDeepRuleLearner().params
    assert len(published.data) == 11_880
    assert workflow["Published Formula"].model is published.model
    assert workflow["Default Formula"].model.n_conditions < published.model.n_conditions
    # The figures that the notes state.
    assert (
        published.model.n_conditions == 2 * 36
        and published.model.confusion(published.data).accuracy == 1
    )
    assert accuracies(workflow) == {
        "Published Method": pytest.approx(0.92, abs=0.005),
        "Default Search": 1,
    }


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


def test_hidden_interaction(run):
    workflow = run("50-hidden-interaction.ows")
    assert workflow["Deep Rules"].learner.params == DeepRuleLearner(compare_columns=False).params
    found = accuracies(workflow)
    assert found.pop("Deep Rules") == 1 and len(found) == 2 and max(found.values()) < 0.67


def test_rare_class(run):
    workflow = run("60-rare-class.ows")
    widget = workflow["Given Recall"]
    assert widget.model.n_conditions <= widget.learner.max_conditions == 4
    assert widget.panel.sizes.current.model.rules == widget.model.rules
    assert workflow["Deep Rule Viewer"].model is widget.model
    aimed, plain = (slot.results.value for slot in workflow["Test and Score"].learners.values())
    assert Recall(plain, target=1)[0] < widget.min_recall <= Recall(aimed, target=1)[0]
    assert Recall(plain, target=1)[0] < 0.5
    assert Precision(plain, target=1)[0] > Precision(aimed, target=1)[0] > 0.5
