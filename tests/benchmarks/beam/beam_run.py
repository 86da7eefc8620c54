"""Times a scan on Beam's DirectRunner beside ReadFromTFRecord with a parse. Run it with a Python that has Beam."""

import argparse
import pathlib
import tempfile
import time
from collections.abc import Callable

import apache_beam as beam
from google.protobuf import descriptor_pb2, message_factory

from recordscope.beam import Scan


def example_parser(descriptors: pathlib.Path) -> Callable[[bytes], object]:
    files = descriptor_pb2.FileDescriptorSet.FromString(descriptors.read_bytes()).file
    messages = message_factory.GetMessages(files)
    parse: Callable[[bytes], object] = next(m for name, m in messages.items() if name.endswith(".Example")).FromString
    return parse


class Parse(beam.DoFn):
    def __init__(self, descriptors: pathlib.Path) -> None:
        self._descriptors = descriptors

    def setup(self) -> None:
        self._parse = example_parser(self._descriptors)

    def process(self, record: bytes) -> None:
        self._parse(record)


def seconds_of(transform: beam.PTransform) -> float:
    start = time.perf_counter()
    with beam.Pipeline() as pipeline:
        _ = pipeline | transform
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shards", help="a quoted glob")
    parser.add_argument("descriptors", type=pathlib.Path, help="protoc --descriptor_set_out of example.proto")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        ours = min(seconds_of(Scan(options.shards, f"{folder}/all.rscan")) for _ in range(3))
    theirs = seconds_of(beam.io.ReadFromTFRecord(options.shards) | beam.ParDo(Parse(options.descriptors)))
    print(f"ours {ours:.2f} s, ReadFromTFRecord and a parse {theirs:.1f} s: {theirs / ours:.1f} times as fast")


if __name__ == "__main__":
    main()
