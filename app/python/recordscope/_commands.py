"""A function for each subcommand. Keywords are the subcommand's options, and `views` is `--as`."""

import os
import subprocess
import sys
import traceback
from collections.abc import Iterable, Mapping

from recordscope._program import Path, Paths, RecordscopeError, names, options, program, run
from recordscope._results import Evaluation, Findings, Matches, Profile
from recordscope._source import Source

Views = Mapping[str, str] | None


def source_of(paths: Paths, head: int | None, views: Views) -> Source:
    whole = (name if "://" in name else os.path.abspath(name) for name in names(paths))
    return Source(tuple(whole), tuple(options(head=head, views=views)))


def check(
    path: Paths,
    *,
    where: str | None = None,
    head: int | None = None,
    views: Views = None,
    spec: Path | None = None,
    model: Path | None = None,
    labels: Path | None = None,
    function: str | None = None,
    batch: int | None = None,
    ignore: Iterable[str] = (),
) -> Findings:
    """Finds what is wrong with a dataset or a saved scan. `function`, as "FILE.py:NAME", is run by this Python."""
    source = source_of(path, head, views)
    words = options(where=where, spec=spec, model=model, labels=labels, ignore=ignore, run=function, batch=batch)
    words += options(python=sys.executable if function else None)
    return Findings.of(run("check", source.paths, [*source.options, *words]), source)


def stats(path: Paths, *, where: str | None = None, head: int | None = None, views: Views = None) -> Profile:
    """Profiles every feature of a dataset or a saved scan."""
    return Profile.of(run("stats", path, options(where=where, head=head, views=views)))


def compare(
    first: Path, second: Path, *, head: int | None = None, views: Views = None, ignore: Iterable[str] = ()
) -> Findings:
    """Finds leaks and drift. The records of the findings are those of the second."""
    source = source_of(second, head, views)
    return Findings.of(run("compare", [first, second], [*source.options, *options(ignore=ignore)]), source)


def find(path: Paths, where: str, *, head: int | None = None, views: Views = None) -> Matches:
    """The numbers of the records that match a filter, such as "label == 7"."""
    source = source_of(path, head, views)
    json = run("find", source.paths, [*source.options, *options(where=where)])
    return Matches(json["count"], json["records"], "partial" in json, json, source)


def explain(
    path: Paths, error: str | BaseException, *, model: Path | None = None, head: int | None = None, views: Views = None
) -> Findings:
    """Traces an error, as text or as the exception that was caught, to its records and its fix."""
    source = source_of(path, head, views)
    text = error if isinstance(error, str) else "".join(traceback.format_exception(error))
    words = [*source.options, *options(error="-", model=model)]
    return Findings.of(run("explain", source.paths, words, text=text), source)


def evaluate(
    path: Paths,
    model: Path,
    label: str,
    *,
    where: str | None = None,
    head: int | None = None,
    views: Views = None,
    signature: str | None = None,
    output: str | None = None,
    bind: Mapping[str, str] | None = None,
    pixel_range: tuple[float, float] | None = None,
) -> Evaluation:
    """Runs a SavedModel, and scores it against the feature `label`."""
    source = source_of(path, head, views)
    words = options(model=model, label=label, where=where, signature=signature, output=output, bind=bind)
    words += options(pixel_range=pixel_range and f"{pixel_range[0]},{pixel_range[1]}")
    return Evaluation.of(run("evaluate", source.paths, [*source.options, *words]), source)


def window(
    path: Paths = (), *, where: str | None = None, record: int | None = None, model: Path | None = None
) -> "subprocess.Popen[bytes]":
    """Opens the window, on the machine that runs this Python, and returns at once. It outlives this Python."""
    if not any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")):
        raise RecordscopeError("there is no display for the window on this machine")
    words = [program(), *options(where=where, record=record, model=model), "--", *source_of(path, None, None).paths]
    return subprocess.Popen(words, stdin=subprocess.DEVNULL, start_new_session=True)
