"""Records as a pandas DataFrame."""

import base64
import json
import pathlib
import tempfile
import warnings
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from recordscope._program import Paths, RecordscopeError, RecordscopeWarning, names, options, run

if TYPE_CHECKING:
    import pandas

# JSON has only words for these floats.
_NOT_FINITE = ("NaN", "Infinity", "-Infinity")


def read(
    path: Paths, columns: Iterable[str] | None = None, where: str | None = None, *, head: int | None = None
) -> "pandas.DataFrame":
    """A row for each record, indexed by its number, and a column for each key.

    A feature that never has more than one value gives scalars, any other lists, and a feature list lists of lists.
    Strings are `str` if all in the column are text, and otherwise `bytes`. What is absent is missing.
    """
    try:
        import pandas
    except ImportError as error:
        raise ImportError("recordscope.read needs pandas: pip install 'recordscope[pandas]'") from error

    paths = names(path)
    wanted = None if columns is None else [columns] if isinstance(columns, str) else list(columns)
    lines = _exported(paths, wanted, where, head)
    rows = [line for line in lines if "features" in line]
    if len(rows) < len(lines):
        message = f"{len(lines) - len(rows):,} records are not Examples, and were left out"
        warnings.warn(message, RecordscopeWarning, stacklevel=2)
    index = pandas.Index([row["record"] for row in rows], name="record", dtype="int64")
    features = {key for row in rows for key in row["features"]}
    lists = {key for row in rows for key in row.get("feature_lists", ())}

    def column(key: str) -> "pandas.Series":
        part = "feature_lists" if key in lists and key not in features else "features"
        cells = [row.get(part, {}).get(key) for row in rows]

        def is_float(place: int) -> bool:
            shown = run("show", paths, options(record=rows[place]["record"], head=head), quiet=True)[part][key]
            return any(each["type"] == "float" for each in (shown if part == "feature_lists" else [shown]))

        convert = _converter(cells, is_float)
        if part == "feature_lists" or any(cell and len(cell) > 1 for cell in cells):
            return pandas.Series([_converted(cell, convert) for cell in cells], index, dtype=object)
        values = [convert(cell[0]) if cell else None for cell in cells]
        return pandas.Series(values, index, dtype=_dtype_of(values))

    return pandas.DataFrame({key: column(key) for key in wanted or sorted(features | lists)}, index)


def _exported(paths: list[str], columns: list[str] | None, where: str | None, head: int | None) -> list[Any]:
    chosen = options(where=where, head=head)
    with tempfile.TemporaryDirectory(prefix="recordscope-") as folder:
        output = pathlib.Path(folder, "records.jsonl")
        try:
            run("export", paths, [*chosen, *options(column=columns, output=output)])
        except RecordscopeError as error:
            # The program refuses to write no records.
            if "there is no record to write" not in str(error):
                raise
            return []
        with output.open(encoding="utf-8", newline="\n") as file:
            return [json.loads(line) for line in file]


def _values_in(cell: list[Any] | None) -> Iterable[Any]:
    for each in cell or ():
        if each is None or isinstance(each, list):
            yield from _values_in(each)
        else:
            yield each


def _converter(cells: list[Any], is_float: Callable[[int], bool]) -> Callable[[Any], Any]:
    """`is_float` says whether the cell at a place is stored as floats, which tells NaN from the text "NaN"."""
    if any(isinstance(value, dict) for cell in cells for value in _values_in(cell)):
        return _as_bytes
    spelled = (place for place, cell in enumerate(cells) if any(value in _NOT_FINITE for value in _values_in(cell)))
    first = next(spelled, None)
    if first is not None and is_float(first):
        return lambda value: float(value) if value in _NOT_FINITE else value
    return lambda value: value


def _as_bytes(value: object) -> object:
    if isinstance(value, dict):
        return base64.b64decode(value["base64"])
    return value.encode() if isinstance(value, str) else value


def _converted(cell: object, convert: Callable[[Any], Any]) -> object:
    return [_converted(each, convert) for each in cell] if isinstance(cell, list) else convert(cell)


def _dtype_of(values: list[Any]) -> str:
    types = {type(value) for value in values}
    if types - {type(None)} == {int}:
        # pandas would round large integers to make room for NaN.
        return "int64" if len(types) == 1 else "Int64"
    return "float32" if types - {type(None)} == {float} else "object"
