import math
import os
import pathlib
import subprocess
import sys
from typing import Any

import apache_beam as beam
import pytest
from apache_beam.io.filesystem import FileMetadata
from apache_beam.io.localfilesystem import LocalFileSystem
from example_files import example, write

import recordscope
from recordscope._program import program
from recordscope.beam import Scan, main


class FarFileSystem(LocalFileSystem):
    """A file system that Beam reaches and the program does not: far:///tmp/a is /tmp/a."""

    @classmethod
    def scheme(cls) -> str:
        return "far"

    def _path_open(self, path: str, *rest: object) -> object:
        if "forbidden" in path:
            raise PermissionError("403 Forbidden")
        return super()._path_open(path.removeprefix("far://"), *rest)

    def create(self, path: str, *rest: object) -> object:
        return self._path_open(path, "wb", *rest)

    def split(self, path: str) -> tuple[str, str]:
        return path.rpartition("/")[::2]

    def exists(self, path: str) -> bool:
        return os.path.exists(path.removeprefix("far://"))

    def metadata(self, path: str) -> FileMetadata:
        local = path.removeprefix("far://")
        return FileMetadata(path, 0 if os.path.isdir(local) else os.path.getsize(local))

    def _list(self, prefix: str) -> list[FileMetadata]:
        files = pathlib.Path(prefix.removeprefix("far://")).rglob("*")
        return [self.metadata(f"far://{file}") for file in files if file.is_file()]

    def rename(self, sources: list[str], targets: list[str]) -> None:
        os.rename(sources[0].removeprefix("far://"), targets[0].removeprefix("far://"))


def person(number: int) -> dict[str, list[Any]]:
    features: dict[str, list[Any]] = {"id": [number], "age": [math.nan if number == 130 else 30.0]}
    return features if number in (7, 151) else features | {"country": [b"US"]}


@pytest.fixture
def shards(tmp_path: pathlib.Path) -> pathlib.Path:
    """With a repeat across files, a cut file, a stray file and a sidecar."""
    folder = tmp_path / "data set"
    for shard in range(4):
        numbers = [*range(shard * 60, shard * 60 + 60), *([3, 70] if shard == 3 else [])]
        last = write(folder / f"part-0000{shard}-of-00004", map(person, numbers))
    last.write_bytes(last.read_bytes() + last.read_bytes()[:20])
    (folder / "README.md").write_text("About this data")
    (folder / "info.json").write_text("{}")
    return folder


def findings_of(path: pathlib.Path, **options: object) -> list[object]:
    return [each.json for each in recordscope.check(path, **options)]  # type: ignore[arg-type]


def test_beam_finds_what_check_finds(shards: pathlib.Path, tmp_path: pathlib.Path) -> None:
    spec = tmp_path / "spec.py"
    spec.write_text("{'country': tf.io.FixedLenFeature([], tf.string)}")
    words = [shards, "--output", "all.rscan", "--partitions=3", "--spec", spec, "--direct_num_workers=1"]
    subprocess.run([sys.executable, "-m", "recordscope.beam", *map(str, words)], cwd=tmp_path, check=True)
    assert findings_of(tmp_path / "all.rscan") == findings_of(shards, spec=spec)
    by_rule = {each.rule: each.records for each in recordscope.check(tmp_path / "all.rscan")}
    assert by_rule["duplicate"] == [240, 241] and by_rule["spec-mismatch"] == [7, 151] and "truncated" in by_rule


def test_it_follows_a_writer_of_many_shards(tmp_path: pathlib.Path) -> None:
    records = [example(person(number)) for number in [*range(400), 5]]
    with beam.Pipeline() as pipeline:
        paths = pipeline | beam.Create(records) | beam.io.WriteToTFRecord(str(tmp_path / "set/part"), num_shards=40)
        paths | Scan(output=tmp_path / "all.rscan", partitions=2)
    assert findings_of(tmp_path / "all.rscan") == findings_of(tmp_path / "set")


def test_files_may_lie_where_only_beam_reaches(shards: pathlib.Path, tmp_path: pathlib.Path) -> None:
    write(shards / "forbidden.tfrecord", [person(0)])
    assert main([f"far://{shards}", f"--output=far://{tmp_path}/all.rscan", "--no-repeats"]) == 0
    by_rule = {each.rule: each for each in recordscope.check(tmp_path / "all.rscan")}
    assert by_rule["unreadable-file"].file == f"far://{shards}/forbidden.tfrecord"
    assert "403" in by_rule["unreadable-file"].message
    assert by_rule["missing-feature"].records == [7, 151]
    assert "Repeats across files were not judged" in by_rule["not-judged"].message


def test_a_crash_is_tried_again_and_then_told(
    shards: pathlib.Path, tmp_path: pathlib.Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    crashing = tmp_path / "crashing"
    crashing.write_text(f"""#!/bin/sh
case "$*" in
  *--unreadable*) ;;
  scan*part-00001*) mkdir {tmp_path}/crashed && kill -KILL $$ ;;
  scan*part-00002*) kill -KILL $$ ;;
esac
exec {program()} "$@"
""")
    crashing.chmod(0o755)
    monkeypatch.setenv("RECORDSCOPE_PROGRAM", str(crashing))
    assert main([f"{shards}/part@4", "-o", f"{tmp_path}/all.rscan"]) == 0
    findings = recordscope.check(tmp_path / "all.rscan")
    assert (tmp_path / "crashed").exists() and findings.records == 182
    assert [each.file for each in findings if "crashed 3 times" in each.message] == [f"{shards}/part-00002-of-00004"]


def test_slips_end_with_their_cause(shards: pathlib.Path, capsys: pytest.CaptureFixture[str]) -> None:
    output = f"--output={shards.parent}/a.rscan"
    for words, cause in [
        ([f"{shards}/absent-*", output], "no file of records matches"),
        ([str(shards), f"--output={shards}/part-00000-of-00004"], "must end in .rscan"),
        ([str(shards), output, "--ignore=no-such-rule"], "no-such-rule"),
    ]:
        assert main(words) == 2
        assert cause in capsys.readouterr().err
