"""Finds and runs the program."""

import json
import os
import shutil
import subprocess
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

Path = str | os.PathLike[str]
Paths = Path | Iterable[Path]

_PREFIX = "recordscope: "


class RecordscopeError(Exception):
    """The program could not do the job. `status` is its exit status, which is negative for a signal."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class RecordscopeWarning(UserWarning):
    """Something that bears on a result, such as damage in the files that were read."""


def program() -> str:
    named = os.environ.get("RECORDSCOPE_PROGRAM")
    found = shutil.which(named or "recordscope")
    if found is not None:
        return found
    if named:
        raise RecordscopeError(f"RECORDSCOPE_PROGRAM names {named}, which is not a program")
    raise RecordscopeError("the recordscope program is not on PATH; install it, or name it in RECORDSCOPE_PROGRAM")


def names(paths: Paths) -> list[str]:
    """No shell comes between, so `~` is expanded here."""
    listed = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    return [os.path.expanduser(path) for path in listed]


def options(**values: object) -> list[str]:
    """`where="x"` is `--where=x`. None is left out, a list repeats its option, and a dict gives KEY=VALUE."""
    words: list[str] = []
    for name, value in values.items():
        option = "--as" if name == "views" else "--" + name.replace("_", "-")
        if isinstance(value, Mapping):
            words += [f"{option}={key}={each}" for key, each in value.items()]
        elif isinstance(value, os.PathLike):
            words.append(f"{option}={os.path.expanduser(value)}")
        elif isinstance(value, Iterable) and not isinstance(value, str):
            words += [f"{option}={each}" for each in value]
        elif value is not None:
            words.append(f"{option}={value}")
    return words


def run(command: str, paths: Paths, words: Sequence[str], *, text: str = "", quiet: bool = False) -> dict[str, Any]:
    """Gives the JSON that the command prints. `text` is its standard input."""
    done = subprocess.run(
        [program(), command, "--json", *words, "--", *names(paths)],
        input=text,
        capture_output=True,
        encoding="utf-8",
        errors="backslashreplace",
    )
    messages = [each.strip() for each in ("\n" + done.stderr).split("\n" + _PREFIX) if each.strip()]
    if done.returncode not in (0, 1):
        ending = f"recordscope ended with status {done.returncode}"
        raise RecordscopeError(messages[-1] if messages and done.returncode == 2 else ending, done.returncode)
    for message in [] if quiet else messages:
        if message.startswith("warning: "):
            warnings.warn(message.removeprefix("warning: "), RecordscopeWarning, stacklevel=3)
    result: dict[str, Any] = json.loads(done.stdout)
    return result
