"""Imports point one way: widgets -> scripting API -> search -> logic."""

import ast
import subprocess
import sys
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


def is_allowed(layer, name):
    if within(name, ["PyQt5", "PyQt6"]):
        return False
    if within(name, ["numba"]):
        return layer == "search"
    if within(name, [*QT, f"{PACKAGE}.widgets"]):
        return layer == "widgets"
    if layer in ("logic", "search") and within(name, ["Orange", PACKAGE]):
        return within(name, [f"{PACKAGE}.logic", f"{PACKAGE}.{layer}"])
    return True


def test_imports_point_one_way():
    found = [
        (path.relative_to(ROOT), name) for path in ROOT.rglob("*.py") for name in imports(path)
    ]
    assert {"logic", "search", "widgets"} <= {path.parts[0] for path, _ in found}
    assert [(path, name) for path, name in found if not is_allowed(path.parts[0], name)] == []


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
assert len(widgets) == 3
""")
    assert "numba" not in modules


def test_the_model_needs_no_search():
    modules = modules_after(f"from {PACKAGE} import DeepRuleClassifier")
    assert f"{PACKAGE}.logic.rules" in modules
    assert not [module for module in modules if within(module, ["numba", f"{PACKAGE}.search"])]
