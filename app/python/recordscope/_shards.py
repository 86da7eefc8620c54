"""The work of a Beam worker: scanning one file, and merging scans. Files are reached through Beam's file systems."""

import contextlib
import fnmatch
import glob
import logging
import os
import pathlib
import re
import shutil
import tempfile
import time
import uuid
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from apache_beam.io.filesystem import CompressionTypes
from apache_beam.io.filesystems import FileSystems

from recordscope._program import RecordscopeError, run

_TRIES = 3
# What the program leaves out of a folder or a glob.
_SIDECARS = (
    *(".*", "*.json", "*.pbtxt", "*.txt", "_success", "*.crc", "*.rscan", "*.rprints*", "checkpoint", "*.index"),
    *("*.meta", "*.data-[0-9]*-of-[0-9]*", "saved_model.pb", "fingerprint.pb", "keras_metadata.pb"),
)


@dataclass(frozen=True)
class Shard:
    path: str
    size: int = 0
    # Otherwise it only lay in a folder or matched a glob, and is no fault if it holds no records.
    named: bool = True


@dataclass(frozen=True)
class Settings:
    options: tuple[str, ...]
    # For each option that takes a file: the option, the file's name and its content.
    files: tuple[tuple[str, str, bytes], ...]
    # 0 for no fingerprints.
    partitions: int


def _is_local(path: str) -> bool:
    return FileSystems.get_scheme(path) is None


def _matches(pattern: str) -> dict[str, int]:
    return {each.path: each.size_in_bytes for each in FileSystems.match([pattern])[0].metadata_list}


def _shards_of(name: str) -> Iterator[Shard]:
    name = os.path.abspath(os.path.expanduser(name)) if _is_local(name) else name
    if _is_local(name) and os.path.isfile(name):
        yield Shard(name, os.path.getsize(name))
        return
    pattern = re.sub(r"@(\d+)([^/]*)$", lambda at: f"-*-of-{int(at[1]):05}*{at[2]}", name.rstrip("/"))
    found = {} if os.path.isdir(name) else _matches(pattern)
    # On HDFS a folder matches too, with no size.
    if name in found and (found[name] > 0 or not _matches(pattern + "/**")):
        yield Shard(name, found[name])
        return
    start = len(re.split(r"[*?\[]", pattern + "/")[0].rpartition("/")[0])
    for path, size in (found | _matches(pattern + "/**")).items():
        *folders, file = path[start:].lower().split("/")
        hidden = any(folder.startswith(".") for folder in folders)
        if file and not hidden and not any(fnmatch.fnmatchcase(file, sidecar) for sidecar in _SIDECARS):
            yield Shard(path, size, named=False)


def list_shards(names: Iterable[str]) -> list[Shard]:
    """Each name is a file, a folder, a glob or name@N."""
    shards: dict[str, Shard] = {}
    for name in names:
        found = [shard for shard in _shards_of(name) if not os.path.isdir(shard.path)]
        if not found:
            raise RecordscopeError(f"no file of records matches {name}")
        shards |= {shard.path: shard for shard in found}
    return list(shards.values())


def read_file(path: str) -> bytes:
    with contextlib.closing(FileSystems.open(path, compression_type=CompressionTypes.UNCOMPRESSED)) as file:
        content: bytes = file.read()
    return content


def write_file(path: str, content: bytes) -> None:
    """The file appears only when it is whole."""
    folder, name = FileSystems.split(path)
    temporary = FileSystems.join(folder, f".{name}.{uuid.uuid4().hex}")
    with contextlib.closing(FileSystems.create(temporary, compression_type=CompressionTypes.UNCOMPRESSED)) as file:
        file.write(content)
        if _is_local(path):
            file.flush()
            os.fsync(file.fileno())
    FileSystems.rename([temporary], [path])


def _download(path: str, folder: pathlib.Path) -> str:
    """The features.json beside it comes too, since it says how its values are read."""
    parent, name = FileSystems.split(path)
    folder.mkdir(exist_ok=True)
    source = FileSystems.open(path, compression_type=CompressionTypes.UNCOMPRESSED)
    with contextlib.closing(source), (folder / name).open("wb") as copy:
        shutil.copyfileobj(source, copy, 16 << 20)
    described = FileSystems.join(parent, "features.json")
    if FileSystems.exists(described):
        (folder / "features.json").write_bytes(read_file(described))
    return str(folder / name)


def _as_glob(path: str) -> str:
    """One that matches only this file, so that the program takes it for found and not for named."""
    return re.sub(r"(\w)(\W*)$", r"[\1]\2", glob.escape(path))


def _without_secrets(text: str) -> str:
    """An address may hold a password or a signed query."""
    return re.sub(r"(\w://)(?:[^/@\s]*:[^/@\s]*@)?([^?\s]*)(?:\?\S*)?", r"\1\2", text)


def _scan_once(shard: Shard, words: list[str], folder: pathlib.Path) -> str | None:
    """Gives why it failed, if another try might not."""
    try:
        path = shard.path if _is_local(shard.path) else _download(shard.path, folder / "copy")
        os.stat(path)
    except Exception as error:  # Each of Beam's file systems has errors of its own.
        return f"cannot read {shard.path}: {error}"
    original = [] if path == shard.path else [f"--original={shard.path}"]
    try:
        run("scan", path if shard.named else _as_glob(path), words + original, quiet=True)
    except RecordscopeError as error:
        if error.status in (None, 2):
            raise
        return f"the scan of {shard.path} crashed {_TRIES} times: {error}"
    return None


def scan_shard(shard: Shard, settings: Settings) -> tuple[bytes, list[bytes]]:
    """Gives its scan, and each partition of its fingerprints. A file that cannot be read gets a scan that says so."""
    with tempfile.TemporaryDirectory(prefix="recordscope-") as name:
        folder = pathlib.Path(name)
        output = folder / "part.rscan"
        words = [*settings.options, f"--output={output}", f"--partitions={settings.partitions}"]
        for option, file_name, content in settings.files:
            (folder / option).mkdir()
            (folder / option / file_name).write_bytes(content)
            words.append(f"--{option}={folder / option / file_name}")
        for attempt in range(_TRIES):
            time.sleep(attempt / 2)
            problem = _scan_once(shard, words, folder)
            if problem is None:
                break
            problem = _without_secrets(problem)
            logging.warning("recordscope: try %d of %d: %s", attempt + 1, _TRIES, problem)
        else:
            path = _without_secrets(shard.path)
            run("scan", path, [*words, f"--original={path}", f"--unreadable={problem}"], quiet=True)
        return output.read_bytes(), [file.read_bytes() for file in sorted(folder.glob("part.rprints*"))]


def merge(parts: Iterable[bytes]) -> bytes:
    """Of scans, fingerprints or both. The program tells which is which."""
    with tempfile.TemporaryDirectory(prefix="recordscope-") as name:
        folder = pathlib.Path(name, "parts")
        folder.mkdir()
        for number, part in enumerate(parts):
            (folder / f"{number}.rscan").write_bytes(part)
        output = pathlib.Path(name, "merged.rscan")
        run("merge", folder, [f"--output={output}"], quiet=True)
        return output.read_bytes()


def merged_if_many(scans: Sequence[bytes]) -> list[bytes]:
    """Each merge is a process, so scans are gathered first."""
    return [merge(scans)] if len(scans) > 32 or (len(scans) > 1 and sum(map(len, scans)) > 64 << 20) else list(scans)
