"""Usage: baselines.py JOB FILE [MODEL]

Does a job with a tuned tf.data pipeline, and prints the seconds of the best of three runs. Importing TensorFlow and
loading the model are not timed.
"""

import sys
import tempfile
import timeit
from collections.abc import Callable
from functools import partial

import tensorflow as tf

AUTOTUNE = tf.data.AUTOTUNE
Fixed = tf.io.FixedLenFeature
INT = Fixed([], tf.int64)
BYTES = Fixed([], tf.string)
CLICKS = (
    {f"num_{i}": Fixed([], tf.float32, 0.0) for i in range(13)}
    | {f"cat_{i}": Fixed([], tf.string, "") for i in range(26)}
    | {"label": INT, "id": INT}
)
DIGITS = {"height": INT, "width": INT, "label": INT, "id": INT, "raw_image": BYTES}


def drain(dataset: tf.data.Dataset) -> None:
    dataset.reduce(0, lambda total, _: total + 1)


def count(records: tf.data.Dataset) -> None:
    drain(records.batch(4096))


def last(records: tf.data.Dataset) -> None:
    next(iter(records.skip(999_999)))


def parse(spec: dict[str, tf.io.FixedLenFeature], records: tf.data.Dataset) -> None:
    drain(records.batch(1024).map(lambda batch: tf.io.parse_example(batch, spec), AUTOTUNE).prefetch(2))


def find(records: tf.data.Dataset) -> None:
    def matches(batch: tf.Tensor) -> tf.Tensor:
        row = tf.io.parse_example(batch, {key: CLICKS[key] for key in ("label", "num_0")})
        return tf.math.count_nonzero((row["label"] == 1) & (row["num_0"] > 20))

    drain(records.batch(4096).map(matches, AUTOTUNE).prefetch(2))


def group(records: tf.data.Dataset) -> None:
    wanted = {key: CLICKS[key] for key in ("label", "num_0", "num_1")}

    def totals(batch: tf.Tensor) -> tf.Tensor:
        columns = tf.io.parse_example(batch, wanted)
        return tf.math.bincount(tf.cast(columns["label"], tf.int32), columns["num_0"] * columns["num_1"])

    drain(records.batch(4096).map(totals, AUTOTUNE).prefetch(2))


def shuffle(records: tf.data.Dataset) -> None:
    mixed = records.shuffle(buffer_size=1_000_000, seed=7)
    with tempfile.NamedTemporaryFile() as copy:
        tf.data.experimental.TFRecordWriter(copy.name).write(mixed)


def decode(records: tf.data.Dataset) -> None:
    def pixels(record: tf.Tensor) -> tf.Tensor:
        return tf.io.decode_jpeg(tf.io.parse_single_example(record, {"image/encoded": BYTES})["image/encoded"])

    drain(records.map(pixels, AUTOTUNE))


def predict(records: tf.data.Dataset, model: tf.Module) -> None:
    signature = model.signatures["serving_default"]
    for batch in records.take(200_000).batch(1024).prefetch(2):
        signature(examples=batch)["probabilities"].numpy()


JOBS: dict[str, Callable[..., None]] = {
    "count": count,
    "last": last,
    "parse-clicks": partial(parse, CLICKS),
    "parse-digits": partial(parse, DIGITS),
    "find": find,
    "group": group,
    "shuffle": shuffle,
    "decode": decode,
    "predict": predict,
}


def main() -> None:
    job, path, *folders = sys.argv[1:]
    models = [tf.saved_model.load(folder) for folder in folders]
    records = tf.data.TFRecordDataset(path, "GZIP" if path.endswith(".gz") else "", buffer_size=8 << 20)
    print(min(timeit.repeat(lambda: JOBS[job](records, *models), number=1, repeat=3)))


if __name__ == "__main__":
    main()
