"""Writes the benchmark's datasets into a folder, with TensorFlow's own writer. Those that are there are kept."""

import gzip
import io
import shutil
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import tensorflow as tf
from PIL import Image

Row = dict[str, tf.train.Feature]
RNG = np.random.default_rng(7)


def ints(*values: int) -> tf.train.Feature:
    return tf.train.Feature(int64_list=tf.train.Int64List(value=values))


def floats(*values: float) -> tf.train.Feature:
    return tf.train.Feature(float_list=tf.train.FloatList(value=values))


def strings(*values: bytes) -> tf.train.Feature:
    return tf.train.Feature(bytes_list=tf.train.BytesList(value=values))


def varint(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + varint(number >> 7)


def field(number: int, payload: bytes) -> bytes:
    return bytes([number << 3 | 2]) + varint(len(payload)) + payload


def write(path: Path, rows: Iterable[Row], count: int) -> None:
    """Cycles through the rows, and adds an `id` so that no two records are equal."""
    pool = [tf.train.Features(feature=row).SerializeToString() for row in rows]
    key = field(1, b"id")
    with tf.io.TFRecordWriter(str(path)) as writer:
        for index in range(count):
            # Joining bytes is many times as fast as building each message.
            entry = field(1, key + field(2, field(3, field(1, varint(index)))))
            writer.write(field(1, pool[index % len(pool)] + entry))


def digits(path: Path) -> None:
    def row() -> Row:
        pixels = (RNG.random((28, 28)) > 0.8) * RNG.integers(0, 256, (28, 28))
        image = strings(tf.io.serialize_tensor(pixels.astype(np.uint8)).numpy())
        return {"height": ints(28), "width": ints(28), "label": ints(RNG.integers(10)), "raw_image": image}

    write(path, [row() for _ in range(5000)], 1_000_000)


def clicks(path: Path) -> None:
    def row() -> Row:
        full = {f"num_{i}": floats(RNG.lognormal(i / 4, 1)) for i in range(13)}
        full |= {f"cat_{i}": strings(b"%08x" % (int(RNG.zipf(1.1 + i / 20)) * 2654435761 % 2**32)) for i in range(26)}
        return {key: value for key, value in full.items() if RNG.random() > 0.05} | {"label": ints(RNG.integers(2))}

    write(path, [row() for _ in range(50_000)], 1_000_000)


def gzipped_clicks(path: Path) -> None:
    with path.with_name("clicks.tfrecord").open("rb") as source, gzip.open(path, "wb", 6) as target:
        shutil.copyfileobj(source, target, 1 << 20)


def photos(path: Path) -> None:
    def row() -> Row:
        coarse = Image.fromarray(RNG.integers(0, 256, (60, 80, 3), np.uint8))
        jpeg = io.BytesIO()
        coarse.resize((640, 480), Image.BICUBIC).save(jpeg, "JPEG", quality=85)
        boxes = int(RNG.integers(1, 8))
        features = {
            "image/encoded": strings(jpeg.getvalue()),
            "image/format": strings(b"jpeg"),
            "image/height": ints(480),
            "image/width": ints(640),
            "image/object/class/label": ints(*RNG.integers(1, 80, boxes)),
        }
        for axis in "xy":
            low = RNG.random(boxes) / 2
            features[f"image/object/bbox/{axis}min"] = floats(*low)
            features[f"image/object/bbox/{axis}max"] = floats(*(low + 0.1 + RNG.random(boxes) / 3))
        return features

    def commented(base: Row, index: int) -> Row:
        """A JPEG comment makes each picture's bytes its own."""
        jpeg = base["image/encoded"].bytes_list.value[0]
        return base | {"image/encoded": strings(jpeg[:2] + b"\xff\xfe\x00\x07%05d" % index + jpeg[2:])}

    pool = [row() for _ in range(200)]
    write(path, (commented(pool[index % len(pool)], index) for index in range(10_000)), 10_000)


def tiny(path: Path) -> None:
    write(path, [{"label": ints(label)} for label in range(10)], 10_000_000)


WORKLOADS: dict[str, Callable[[Path], None]] = {
    "digits.tfrecord": digits,
    "clicks.tfrecord": clicks,
    "clicks.tfrecord.gz": gzipped_clicks,
    "photos.tfrecord": photos,
    "tiny10m.tfrecord": tiny,
}


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for name, make in WORKLOADS.items():
        if not (folder / name).exists():
            partial = folder / f"partial-{name}"
            make(partial)
            partial.rename(folder / name)


if __name__ == "__main__":
    main()
