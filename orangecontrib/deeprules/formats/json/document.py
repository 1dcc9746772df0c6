"""A whole model as one plain record, and as JSON text."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from ...logic.history import Generation
from ...logic.lineage.column import Column
from ...logic.rules import DecisionList
from .columns import read_columns, write_columns
from .fields import damaged, field
from .plain import from_plain, to_plain
from .versions import VERSION, check_version

FORMAT = "orange3-deeprules"
MAX_JSON_LENGTH = 20_000_000


class Stored(NamedTuple):
    name: str
    columns: Sequence[Column]
    target: str
    rules: DecisionList
    history: tuple[Generation, ...]


def to_document(model: Stored, limited: bool) -> dict[str, Any]:
    """If `limited`, refuses a model that is past the limits of JSON."""
    return {
        "format": FORMAT,
        "version": VERSION,
        "name": model.name,
        **write_columns(model.columns, model.target, limited),
        **to_plain(model.rules, model.history, limited),
    }


def from_document(document: Any, limited: bool) -> Stored:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ValueError("This JSON is not a Deep Rules model.")
    check_version(document)
    columns, target = read_columns(document)
    rules, history = from_plain(document, [column.attribute for column in columns], limited)
    return Stored(field(document, "name", str), columns, target, rules, history)


def write_json(model: Stored) -> str:
    document = to_document(model, limited=True)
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
        document = json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text)
    except RecursionError:
        raise damaged("its JSON is nested too deeply") from None
    except ValueError as error:
        raise damaged(f"it is not JSON ({error})") from None
    return from_document(document, limited=True)


def _check_length(text: str | bytes) -> None:
    if len(text) > MAX_JSON_LENGTH:
        raise ValueError(
            f"The model's JSON is longer than the limit of {MAX_JSON_LENGTH:,} characters."
        )
