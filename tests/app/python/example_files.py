"""Writes Examples for the tests."""

import pathlib
import struct
from collections.abc import Iterable, Mapping
from typing import Any

from apache_beam.io.tfrecordio import _TFRecordUtil


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _sized(field: int, content: bytes) -> bytes:
    return bytes([field << 3 | 2]) + _varint(len(content)) + content


def _feature(values: list[Any]) -> bytes:
    if values and isinstance(values[0], bytes):
        return _sized(1, b"".join(_sized(1, value) for value in values))
    if values and isinstance(values[0], float):
        return _sized(2, _sized(1, struct.pack(f"<{len(values)}f", *values)))
    return _sized(3, _sized(1, b"".join(_varint(value % 2**64) for value in values)))


def example(features: Mapping[str, list[Any]]) -> bytes:
    entries = (_sized(1, _sized(1, key.encode()) + _sized(2, _feature(values))) for key, values in features.items())
    return _sized(1, b"".join(entries))


def write(path: pathlib.Path, records: Iterable[Mapping[str, list[Any]]]) -> pathlib.Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        for features in records:
            _TFRecordUtil.write_record(file, example(features))
    return path
