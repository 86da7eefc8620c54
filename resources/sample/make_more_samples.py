"""Makes shapes/, reviews/, reaching/ and rides/ beside this script. Needs TensorFlow 2.19 and Pillow.

All of it is invented here, and each has a few planted faults.
"""

import io
import shutil
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import tensorflow as tf
from PIL import Image, ImageDraw

HERE = Path(__file__).parent
Record = dict[str, list[int] | list[float] | list[bytes]]


def write(name: str, records: Iterable[Record]) -> None:
    path = HERE / name
    path.parent.mkdir(parents=True, exist_ok=True)
    with tf.io.TFRecordWriter(str(path)) as writer:
        for record in records:
            example = tf.train.Example()
            for key, values in record.items():
                feature = example.features.feature[key]
                lists = {int: feature.int64_list, float: feature.float_list, bytes: feature.bytes_list}
                lists[type(values[0])].value.extend(values)
            writer.write(example.SerializeToString(deterministic=True))


def jpeg(picture: Image.Image) -> bytes:
    stream = io.BytesIO()
    picture.save(stream, "JPEG", quality=70)
    return stream.getvalue()


def shapes_record(number: int, rng: np.random.Generator) -> Record:
    width, height = 192, 144
    corners = rng.integers(150, 250, (2, 2, 3), dtype=np.uint8)
    picture = Image.fromarray(corners).resize((width, height), Image.Resampling.BILINEAR)
    ink = ImageDraw.Draw(picture)
    labels = [int(label) for label in rng.choice([1, 2, 3], rng.integers(1, 4), p=[0.5, 0.3, 0.2])]
    boxes = []
    for place, label in enumerate(labels):
        side = int(rng.integers(22, 58))
        x, y = place * 64 + int(rng.integers(2, 62 - side)), int(rng.integers(2, height - side - 2))
        colour = tuple(int(level) for level in rng.integers(20, 170, 3))
        if label == 3:
            ink.polygon([(x, y + side), (x + side / 2, y), (x + side, y + side)], fill=colour)
        else:
            (ink.ellipse if label == 1 else ink.rectangle)([x, y, x + side, y + side], fill=colour)
        boxes.append([x / width, y / height, (x + side) / width, (y + side) / height])
    if number in (7, 44):
        boxes[0][0], boxes[0][2] = boxes[0][2], boxes[0][0]
    if number == 19:
        boxes[0][3] = 1.004
    names = [(b"ball", b"crate", b"cone")[label - 1] for label in labels]
    record: Record = {
        "image/encoded": [jpeg(picture)[: 900 if number == 31 else None]],
        "image/format": [b"jpeg"],
        "image/height": [height],
        "image/width": [width + 8 if number == 52 else width],
        "image/filename": [b"scene-%03d.jpg" % number],
        "image/object/class/label": labels,
        "image/object/class/text": names,
    }
    for place, edge in enumerate(("xmin", "ymin", "xmax", "ymax")):
        record[f"image/object/bbox/{edge}"] = [box[place] for box in boxes]
    return record


def make_shapes(rng: np.random.Generator) -> None:
    records = [shapes_record(number, rng) for number in range(80)]
    write("shapes/data/train.tfrecord", records[:60])
    write("shapes/data/val.tfrecord", [*records[60:], records[3]])


def make_reviews(rng: np.random.Generator) -> None:
    things = ["plot", "cast", "music", "end ##ing", "script", "light ##ing", "pace", "camera work"]
    verdicts = (["dull", "slow", "care ##less", "confus ##ing"], ["warm", "clever", "beauti ##ful", "grip ##ping"])
    degrees = ["quite", "very", "rather", "often", "most ##ly"]
    pieces = " ".join([*things, *verdicts[0], *verdicts[1], *degrees, "the was and ."]).split()
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *sorted(set(pieces))]
    length = 24
    records: list[Record] = []
    for number in range(200):
        label = int(rng.integers(2))
        clauses = [
            f"the {rng.choice(things)} was {rng.choice(degrees)} {rng.choice(verdicts[label])}"
            for _ in range(rng.integers(2, 5))
        ]
        tokens = ["[CLS]", *(" and ".join(clauses) + " .").split()[: length - 2], "[SEP]"]
        padding = [0] * (length - len(tokens))
        marked = 4 if number in (17, 120) else len(tokens)
        records.append(
            {
                "input_ids": [vocabulary.index(token) for token in tokens] + padding,
                "input_mask": [1] * marked + [0] * (length - marked),
                "segment_ids": [0] * length,
                "label": [label],
            }
        )
    write("reviews/data/train.tfrecord", records)
    (HERE / "reviews/vocab.txt").write_text("\n".join(vocabulary) + "\n")


def view_of(hand: np.ndarray, goal: np.ndarray, colour: str, axis: int) -> bytes:
    picture = Image.new("RGB", (96, 72), "#e8e4da")
    ink = ImageDraw.Draw(picture)
    (x, y), (goal_x, goal_y) = ((96 * point[0], 72 * point[axis]) for point in (hand, goal))
    ink.rectangle([goal_x - 6, goal_y - 6, goal_x + 6, goal_y + 6], fill=colour)
    ink.line([(48, 0), ((x + 48) / 2 + 16, y / 2), (x, y)], fill="#555b66", width=5, joint="curve")
    ink.ellipse([x - 4, y - 4, x + 4, y + 4], fill="#22262c")
    return jpeg(picture)


def reaching_record(number: int, rng: np.random.Generator) -> Record:
    steps = int(rng.integers(12, 17))
    colour = str(rng.choice(["red", "green", "blue"]))
    start, goal = rng.uniform(0.1, 0.3, 3), rng.uniform(0.5, 0.9, 3)
    path = start + (goal - start) * (1 - np.cos(np.linspace(0, np.pi, steps + 1)))[:, None] / 2
    stuck = number == 4
    return {
        "steps/observation/top": [view_of(hand, goal, colour, 1) for hand in path[1:]],
        "steps/observation/side": [view_of(start if stuck else hand, goal, colour, 2) for hand in path[1:]],
        "steps/action": (np.diff(path, axis=0) + rng.normal(0, 0.002, (steps, 3))).ravel().tolist(),
        "steps/language_instruction": [f"touch the {colour} block".encode()] * steps,
        "steps/is_first": [1] + [0] * (steps - 1),
        "steps/reward": [0.0] * (steps - 1) + [1.0],
    }


class TipModel(tf.Module):
    """Whether a ride is tipped, from its numbers. With no hidden units it is linear."""

    KEYS = ("miles", "hour", "paid_by_card")

    def __init__(self, hidden: int) -> None:
        super().__init__()
        sizes = [3, hidden, 2] if hidden else [3, 2]
        self.layers = [
            (tf.Variable(tf.random.normal([rows, columns], stddev=0.7)), tf.Variable(tf.zeros(columns)))
            for rows, columns in zip(sizes, sizes[1:], strict=False)
        ]

    def logits(self, inputs: tf.Tensor) -> tf.Tensor:
        layer = (inputs - [4, 12, 0.5]) / [3, 6, 0.5]
        for weights, bias in self.layers[:-1]:
            layer = tf.tanh(layer @ weights + bias)
        return layer @ self.layers[-1][0] + self.layers[-1][1]

    def serve(self, examples: tf.Tensor) -> dict[str, tf.Tensor]:
        spec = {key: tf.io.FixedLenFeature([], tf.float32 if key == "miles" else tf.int64) for key in self.KEYS}
        parsed = tf.io.parse_example(examples, spec)
        inputs = tf.stack([tf.cast(parsed[key], tf.float32) for key in self.KEYS], axis=1)
        return {"probabilities": tf.nn.softmax(self.logits(inputs))}


def save_tip_model(name: str, hidden: int, inputs: np.ndarray, labels: np.ndarray) -> None:
    model = TipModel(hidden)
    for _ in range(400):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, model.logits(inputs)))
        weights = model.trainable_variables
        for weight, gradient in zip(weights, tape.gradient(loss, weights), strict=True):
            weight.assign_sub(0.5 * gradient)
    serve = tf.function(model.serve, input_signature=[tf.TensorSpec([None], tf.string, name="examples")])
    tf.saved_model.save(model, str(HERE / "rides" / name), signatures={"serving_default": serve})


def make_rides(rng: np.random.Generator) -> None:
    count = 800
    miles, hours, card = rng.gamma(2, 2, count), rng.integers(0, 24, count), rng.random(count) < 0.65
    # Tips are rare in the middle of the day, which a linear model cannot learn.
    tipped = rng.random(count) < np.where(card, np.where(abs(hours - 12) < 4, 0.15, 0.92), 0.06)
    fares = 3 + 2.4 * miles
    fares[311] = 9_999_999
    write(
        "rides/data/rides.tfrecord",
        (
            {
                "label": [int(tipped[ride])],
                "miles": [float(miles[ride])],
                "hour": [int(hours[ride])],
                "paid_by_card": [int(card[ride])],
                "fare": [round(float(fares[ride]), 2)],
                "tip": [round(float(tipped[ride] * (0.5 + 0.4 * miles[ride])), 2)],
                "district": [str(rng.choice(["harbour", "old town", "airport", "campus"])).encode()],
                "start_time": [1_700_006_400 + 86_400 * (ride // 30) + 3600 * int(hours[ride])],
            }
            for ride in range(count)
        ),
    )
    inputs = np.stack([miles, hours, card], axis=1).astype(np.float32)
    for name, hidden in (("linear", 0), ("network", 8)):
        save_tip_model(name, hidden, inputs, tipped.astype(np.int64))


def main() -> None:
    rng = np.random.default_rng(1)
    tf.random.set_seed(1)
    for name in ("shapes", "reviews", "reaching", "rides"):
        shutil.rmtree(HERE / name, ignore_errors=True)
    make_shapes(rng)
    make_reviews(rng)
    write("reaching/data/train.tfrecord", [reaching_record(number, rng) for number in range(10)])
    make_rides(rng)


if __name__ == "__main__":
    main()
