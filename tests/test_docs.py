"""The examples in the docs and in docstrings run as they are written."""

import doctest
import re
from importlib import import_module
from pathlib import Path

import pytest

import orangecontrib.deeprules

DOCS = Path(__file__).parent.parent / "docs"
ROOT = Path(orangecontrib.deeprules.__file__).parent
MODULES_WITH_EXAMPLES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(ROOT.rglob("*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
]
PAGES = [path.stem for path in sorted(DOCS.glob("*.md")) if "```python" in path.read_text("utf-8")]


@pytest.mark.parametrize("page", PAGES)
def test_a_pages_examples_run_in_order(page, tmp_path, monkeypatch):
    path = DOCS / f"{page}.md"
    text = path.read_text(encoding="utf-8")
    examples = list(re.finditer(r"^```python\n(.*?)^```$", text, re.DOTALL | re.MULTILINE))
    assert examples
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in examples:
        # Blank lines make a traceback point into the page.
        source = "\n" * text.count("\n", 0, example.start(1)) + example[1]
        exec(compile(source, path, "exec"), names)


@pytest.mark.parametrize("name", MODULES_WITH_EXAMPLES)
def test_a_modules_examples_run(name):
    module = import_module(f"orangecontrib.deeprules.{name}")
    tests = doctest.DocTestFinder().find(module)
    # A class that pickles name by its public path seems to belong to another module.
    for public in orangecontrib.deeprules.__all__:
        value = vars(module).get(public)
        if f"class {public}(" in Path(module.__file__).read_text("utf-8"):
            tests += doctest.DocTestFinder().find(value, module=False, globs=dict(vars(module)))
    results = [doctest.DocTestRunner().run(test) for test in tests]
    assert sum(each.attempted for each in results) and not any(each.failed for each in results)


@pytest.mark.parametrize("name", sorted({*orangecontrib.deeprules.__all__} - {"ConceptValue"}))
def test_each_public_name_has_an_example(name):
    assert ">>> " in getattr(orangecontrib.deeprules, name).__doc__


def test_the_architecture_page_names_every_module():
    text = (DOCS / "architecture.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (?:`(.+?)/`|\(top\)) \|.*\|(.*)\|$", text, re.MULTILINE)
    named = {Path(folder, name) for folder, names in rows for name in re.findall(r"\w+", names)}
    modules = {path.relative_to(ROOT).with_suffix("") for path in ROOT.rglob("*.py")}
    assert named == {module for module in modules if module.name != "__init__"}
