"""The functions that exported source calls, as text."""

from ...logic.grades import LEAD
from ..writing.columns import BLANKS

#: Each one comes before those that it calls.
HELPERS = {
    "_label": '''
def _label(row, name, typical=None, stored=(), kept=(), trim=True):
    """A label, or `typical` for a blank.

    `stored` has labels that a reader turns into numbers or truth values. Those `kept` are labels
    here, though they mark a blank elsewhere.
    """
    value = _cell(row, name, kept, trim)
    if value is None:
        return typical
    if isinstance(value, str):
        return value
    return stored[value] if value in stored else str(value).removesuffix(".0")
''',
    "_number": '''
def _number(row, name, typical=math.nan):
    """A number, or `typical` for a blank. Every comparison of NaN is false."""
    value = _cell(row, name)
    try:
        number = math.nan if value is None else float(value)
    except (TypeError, ValueError):
        raise ValueError(f"The column {name!r} holds {value!r}, which is no number.") from None
    return typical if math.isnan(number) else number
''',
    "_time": '''
def _time(row, name, typical=math.nan):
    """A time in seconds since 1970, or `typical` for a blank."""
    value = _cell(row, name)
    try:
        return typical if value is None else _seconds(value)
    except ValueError:
        raise ValueError(f"The column {name!r} holds {value!r}, which is no ISO time.") from None
''',
    "_seconds": r'''
def _seconds(value):
    """Seconds since 1970. A time without a zone is in UTC."""
    if isinstance(value, numbers.Number):
        return float(value)
    text = re.sub(r"^(?=\d\d:)", "1970-01-01 ", str(value))  # A time without a date.
    text = re.sub(r"^\d{4}-\d\d$", r"\g<0>-01", text)  # A month.
    # Before Python 3.11, fromisoformat takes no Z, +01 or +0100, and no fraction of any length.
    text = re.sub(r"(:[\d.]+) ?([-+]\d\d)(\d\d)?$", lambda m: f"{m[1]}{m[2]}:{m[3] or '00'}", text)
    text = re.sub(r"\.\d+", lambda digits: f"{digits[0]:0<7.7}", text)
    time = datetime.datetime.fromisoformat(text.replace("Z", "+00:00"))
    return time.replace(tzinfo=time.tzinfo or datetime.timezone.utc).timestamp()
''',
    "_cell": f'''
def _cell(row, name, kept=(), trim=True):
    """A value as Orange reads it from a file, or None for a blank."""
    try:
        value = row[name]
    except KeyError:
        padded = [key for key in row.keys() if str(key).strip() == name]
        if not padded:
            raise
        value = row[padded[0]]
    if isinstance(value, str):
        value = value.strip() if trim else value
        return None if value in {BLANKS!r} and value not in kept else value
    try:
        return None if value != value else value
    except TypeError:  # pandas' NA, whose comparisons are neither true nor false.
        return None
''',
    "_same": """
def _same(label, other):
    return None not in (label, other) and label == other
""",
    "_differ": """
def _differ(label, other):
    return None not in (label, other) and label != other
""",
    "_kept_first": f'''
def _kept_first(estimates, label):
    """The probabilities, with the predicted class's raised until it is the highest."""
    rivals = [share for other, share in estimates.items() if other != label]
    if max(rivals, default=0) * {LEAD} > estimates[label]:
        estimates[label] = max(estimates.values()) * {LEAD}
    return {{each: share / sum(estimates.values()) for each, share in estimates.items()}}
''',
}

#: What each helper needs: other helpers, and modules.
NEEDS = {
    "_label": ("_cell",),
    "_number": ("_cell", "math"),
    "_time": ("_cell", "_seconds", "math"),
    "_seconds": ("datetime", "numbers", "re"),
}
