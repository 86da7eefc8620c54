"""Scans a dataset on Apache Beam: python -m recordscope.beam PATH… --output FILE.rscan [Beam's options]"""

import argparse
import difflib
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence

from recordscope._program import Path, Paths, RecordscopeError, names, options

try:
    import apache_beam as beam
except ImportError as error:
    raise ImportError("recordscope.beam needs Apache Beam: pip install 'recordscope[beam]'") from error

from apache_beam.options.pipeline_options import PipelineOptions

from recordscope import _shards

_BYTES_IN_PARTITION = 64 << 30
_PARTITIONS_OF_UNKNOWN_SIZE = 16


class MergeScans(beam.CombineFn):
    """Joins scans into a few, which one more merge makes one."""

    def create_accumulator(self) -> list[bytes]:
        return []

    def add_input(self, scans: list[bytes], scan: bytes) -> list[bytes]:
        return _shards.merged_if_many([*scans, scan])

    def merge_accumulators(self, accumulators: Iterable[list[bytes]]) -> list[bytes]:
        scans: list[bytes] = []
        for more in accumulators:
            scans = _shards.merged_if_many(scans + more)
        return scans

    def extract_output(self, scans: list[bytes]) -> list[bytes]:
        return scans


def _scan(shard: _shards.Shard, settings: _shards.Settings) -> Iterator[object]:
    scan, fingerprints = _shards.scan_shard(shard, settings)
    yield scan
    for partition, part in enumerate(fingerprints):
        yield beam.pvalue.TaggedOutput("fingerprints", (partition, part))


def _named_shard(path: str) -> _shards.Shard:
    return _shards.Shard(_whole(path))


def _whole(path: Path) -> str:
    name = names(path)[0]
    return name if "://" in name else os.path.abspath(name)


def _finish(scans: list[bytes], repeats: Iterable[bytes], output: str | None) -> bytes:
    if not scans:
        raise RecordscopeError("there is no file to scan")
    scan = _shards.merge(part for parts in (scans, repeats) for part in parts)
    if output is not None:
        _shards.write_file(output, scan)
    return scan


class Scan(beam.PTransform):
    """Checks and profiles files of records. It gives one element, the saved scan, and writes that to `output`.

    Apply it to a pipeline with `paths`, or with none to a collection of paths, such as `WriteToTFRecord` gives. The
    other keywords are the options of `recordscope scan`. Without `repeats`, no fingerprints are shuffled, and repeats
    across files are not judged.
    """

    def __init__(
        self,
        paths: Paths = (),
        output: Path | None = None,
        *,
        where: str | None = None,
        head: int | None = None,
        views: Mapping[str, str] | None = None,
        spec: Path | None = None,
        labels: Path | None = None,
        ignore: Iterable[str] = (),
        repeats: bool = True,
        partitions: int | None = None,
    ) -> None:
        super().__init__()
        self._output = None if output is None else _whole(output)
        if self._output is not None and not self._output.lower().endswith(".rscan"):
            raise RecordscopeError(f"{output} must end in .rscan")
        self._shards = _shards.list_shards(names(paths))
        if partitions is None:
            size = sum(shard.size for shard in self._shards)
            partitions = 1 + size // _BYTES_IN_PARTITION if self._shards else _PARTITIONS_OF_UNKNOWN_SIZE
        files = [(option, _whole(path)) for option, path in (("spec", spec), ("labels", labels)) if path is not None]
        self._settings = _shards.Settings(
            tuple(options(where=where, head=head, views=views, ignore=ignore)),
            tuple((option, os.path.basename(path), _shards.read_file(path)) for option, path in files),
            partitions if repeats else 0,
        )

    def try_options(self) -> None:
        """Raises what every worker would. It needs the program on this machine too."""
        with tempfile.NamedTemporaryFile() as empty:
            _shards.scan_shard(_shards.Shard(empty.name), self._settings)

    def expand(self, paths: beam.PCollection[str]) -> beam.PCollection[bytes]:
        if bool(self._shards) == isinstance(paths, beam.PCollection):
            raise RecordscopeError("Scan takes its paths either as an argument or from a collection")
        if self._shards:
            shards = paths | "List" >> beam.Create(self._shards)
        else:
            shards = paths | "Name" >> beam.Map(_named_shard) | "Spread" >> beam.Reshuffle()
        parts = shards | "Scan" >> beam.FlatMap(_scan, self._settings).with_outputs("fingerprints", main="scans")
        repeats = parts.fingerprints | beam.GroupByKey() | beam.Values() | "FindRepeats" >> beam.Map(_shards.merge)
        scans = parts.scans | "Merge" >> beam.CombineGlobally(MergeScans())
        return scans | "Finish" >> beam.Map(_finish, beam.pvalue.AsIter(repeats), self._output)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m recordscope.beam",
        description="Scans a dataset on Apache Beam. Other options are Beam's; write them as --option=value.",
        allow_abbrev=False,
    )
    parser.add_argument("paths", metavar="PATH", nargs="+", help="files, folders, quoted globs or name@N")
    parser.add_argument("-o", "--output", metavar="FILE.rscan", required=True, help="the scan to write")
    parser.add_argument("--where", metavar="EXPR", help="only records that match")
    parser.add_argument("--head", metavar="N", type=int, help="only the first N records of each file")
    parser.add_argument("--as", metavar="KEY=VIEW", dest="views", action="append", default=[], help="read a feature so")
    parser.add_argument("--spec", metavar="FILE", help="try a parse spec")
    # Beam has a --labels of its own.
    parser.add_argument("--label-file", metavar="FILE", dest="labels", help="a label-map pbtxt, or one name a line")
    parser.add_argument("--ignore", metavar="RULE[:KEY]", action="append", default=[], help="silence a rule")
    parser.add_argument("--no-repeats", dest="repeats", action="store_false", help="do not judge repeats across files")
    parser.add_argument(
        "--partitions", metavar="N", type=int, help="how many groups the fingerprints are shuffled into"
    )
    ours, beams = parser.parse_known_args(arguments)
    for word in beams:
        # Beam would only log these, and go on.
        name = word.partition("=")[0]
        if name == "--fingerprints":
            parser.error("a scan on Beam keeps no fingerprints; it has judged the repeats itself")
        if near := difflib.get_close_matches(name, parser.format_usage().replace("[", " ").split(), 1, 0.85):
            parser.error(f"there is no option {name}; did you mean {near[0]}?")
    ours.views = dict(view.rpartition("=")[::2] for view in ours.views)
    try:
        scan = Scan(**vars(ours))
        if shutil.which(os.environ.get("RECORDSCOPE_PROGRAM", "recordscope")):
            scan.try_options()
        with beam.Pipeline(options=PipelineOptions(beams)) as pipeline:
            _ = pipeline | scan
    except (RecordscopeError, OSError) as error:
        print(f"recordscope: {error}", file=sys.stderr)
        return 2
    print(f"Wrote {ours.output}")
    return 0


if __name__ == "__main__":
    # Workers know this module by its name, and not as __main__.
    from recordscope.beam import main as imported_main

    sys.exit(imported_main())
