"""Imports point one way: widgets -> orange or sklearn -> core -> search, formats -> logic."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import orangecontrib.deeprules

PACKAGE = "orangecontrib.deeprules"
ROOT = Path(orangecontrib.deeprules.__file__).parent
QT = {"AnyQt", "pyqtgraph", "orangewidget", "orangecanvas", "Orange.widgets"}


def imports(path):
    """The full name of everything that a file imports, in functions too."""
    package = ".".join([PACKAGE, *path.parent.relative_to(ROOT).parts])
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def within(name, packages):
    return any(f"{name}.".startswith(f"{package}.") for package in packages)


#: For each layer, the others that it may import.
BELOW = {
    "logic": [],
    "formats": ["logic"],
    "search": ["logic"],
    "core": ["logic", "formats", "search"],
    "sklearn": ["logic", "search", "core"],
    "orange": ["logic", "formats", "search", "core"],
    "widgets": ["logic", "formats", "search", "core", "orange"],
}


def is_allowed(layer, name):
    if within(name, ["PyQt5", "PyQt6"]):
        return False
    if within(name, ["numba"]):
        return layer == "search"
    if within(name, ["sklearn"]):
        return layer == "sklearn"
    if within(name, QT):
        return layer == "widgets"
    if within(name, ["Orange"]):
        return layer in ("orange", "widgets")
    if within(name, [PACKAGE]):
        return within(name, [f"{PACKAGE}.{each}" for each in (layer, *BELOW[layer])])
    return True


def module_name(path):
    return ".".join([PACKAGE, *path.relative_to(ROOT).with_suffix("").parts]).removesuffix(
        ".__init__"
    )


def test_imports_point_one_way():
    found = [
        (path.relative_to(ROOT).with_suffix("").parts[0], path.name, name)
        for path in ROOT.rglob("*.py")
        for name in imports(path)
    ]
    assert set(BELOW) <= {layer for layer, _, _ in found}
    assert [each for each in found if not is_allowed(each[0], each[2])] == []


def test_no_modules_import_each_other():
    paths = {module_name(path): path for path in ROOT.rglob("*.py")}
    graph = {
        module: {name if name in paths else name.rpartition(".")[0] for name in imports(path)}
        - {module}
        for module, path in paths.items()
    }
    order = list(TopologicalSorter(graph).static_order())
    assert order.index(f"{PACKAGE}.logic.rules") < order.index(f"{PACKAGE}.sklearn")


def modules_after(code):
    script = f"{code}\nimport sys\nprint(*sys.modules)"
    return subprocess.check_output([sys.executable, "-c", script], text=True).split()


def test_the_canvas_finds_and_opens_the_widgets_without_numba():
    modules = modules_after(f"""
from AnyQt.QtWidgets import QApplication
from orangecanvas.registry import WidgetRegistry
from orangecanvas.utils import name_lookup
from orangewidget.workflow.discovery import WidgetDiscovery

application = QApplication([])
registry = WidgetRegistry()
WidgetDiscovery(registry).process_category_package("{PACKAGE}.widgets")
widgets = [name_lookup(widget.qualified_name)() for widget in registry.widgets()]
assert len(widgets) == {len([*ROOT.glob("widgets/ow*.py")])}
""")
    assert "numba" not in modules


def test_the_model_needs_no_search():
    modules = modules_after(f"from {PACKAGE} import DeepRuleClassifier")
    assert f"{PACKAGE}.logic.rules" in modules
    assert not [module for module in modules if within(module, ["numba", f"{PACKAGE}.search"])]
