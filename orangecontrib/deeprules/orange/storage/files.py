"""Models as JSON text, and files that are written whole or not at all."""

import json
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from Orange.data import Domain

from ...formats.json.fields import damaged, field
from ...formats.json.plain import from_plain, to_plain
from ...formats.json.versions import VERSION, check_version
from ...logic.history import Generation
from ...logic.rules import DecisionList
from ..encoding import attribute
from .domain import read_domain, write_domain

FORMAT = "orange3-deeprules"
MAX_JSON_LENGTH = 20_000_000


class Stored(NamedTuple):
    name: str
    domain: Domain
    rules: DecisionList
    history: tuple[Generation, ...]


def write_json(model: Stored) -> str:
    document = {
        "format": FORMAT,
        "version": VERSION,
        "name": model.name,
        **write_domain(model.domain),
        **to_plain(model.rules, model.history, limited=True),
    }
    entries = (f" {json.dumps(key)}: {_by_line(value)}" for key, value in document.items())
    text = "{\n" + ",\n".join(entries) + "\n}\n"
    _check_length(text)
    return text


def _by_line(value: Any) -> str:
    """A list of records takes a line for each, so that the file can be read and compared."""
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[\n  " + ",\n  ".join(json.dumps(each, allow_nan=False) for each in value) + "\n ]"
    return json.dumps(value)


def read_json(text: str | bytes) -> Stored:
    _check_length(text)
    try:
        document = json.loads(text)
    except RecursionError:
        raise damaged("its JSON is nested too deeply") from None
    except ValueError as error:
        raise damaged(f"it is not JSON ({error})") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ValueError("This JSON is not a Deep Rules model.")
    check_version(document)
    domain = read_domain(document)
    attributes = [attribute(variable) for variable in domain.attributes]
    rules, history = from_plain(document, attributes, limited=True)
    return Stored(field(document, "name", str), domain, rules, history)


def _check_length(text: str | bytes) -> None:
    if len(text) > MAX_JSON_LENGTH:
        raise ValueError(
            f"The model's JSON is longer than the limit of {MAX_JSON_LENGTH:,} characters."
        )


def write_whole(path: str | os.PathLike, text: str) -> None:
    """Write a text file. If that fails, a file that was there stays as it was."""
    try:
        _replace(Path(path).resolve(), text.encode())
    except OSError as error:
        # It would name the draft, of which the user knows nothing.
        raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from None


def _replace(target: Path, content: bytes) -> None:
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        draft = Path(folder, target.name)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
