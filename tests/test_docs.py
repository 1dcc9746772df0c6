"""The examples in the docs run as they are written."""

import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parent.parent / "docs"


@pytest.mark.parametrize("page", ["scripting", "exports", "formats", "published-method"])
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
