"""Makes digits.tfrecord and model/ beside this script. Needs TensorFlow 2.19 and Pillow.

The digits are drawn here, as pen strokes that are bent, slanted and thickened at random.
"""

import math
import shutil
from pathlib import Path

import numpy as np
import tensorflow as tf
from PIL import Image, ImageDraw, ImageFilter

HERE = Path(__file__).parent
SIDE = 28
OVERSAMPLING = 6
SAMPLE_RECORDS = 500
EXTRA_TRAINING_PICTURES = 6000
TEST_PICTURES = 1000
EMPTY_RECORDS = (13, 207, 388)
MISSHAPEN_RECORDS = (41, 316)

# Ways to write each digit. A stroke is the x,y points that the pen passes through, on a grid of 0 to 10 with y
# downwards. A semicolon starts another stroke, which is also how a corner is made.
HANDS = {
    0: ("5,0 2.3,2 2,7 4.5,10 7.5,8 8,3 5.5,0 4,.6", "6,0 3,2.5 2.5,8 5,10 7.5,6.5 7.3,1.5 5,.3"),
    1: ("5.5,0 5,5 4.7,10", "3,2.5 5.5,0; 5.5,0 5.3,5 5.2,10", "3.2,2 5.2,0; 5.2,0 5,10; 2.8,10 7.4,9.9"),
    2: ("2,2.3 4.5,0 7.4,1.6 6.5,5 2,10; 2,10 5,9.6 8.5,9.8", "2.5,1.6 5.5,0 7.2,3 5,8.3 2,9.8 1.8,7.6 5,8 8.6,9.8"),
    3: (
        "2.4,1.2 5.3,0 7.3,2 4.3,4.7; 4.3,4.7 7.6,6.3 6.6,9.3 4,10 2,8.8",
        "2.5,.2 7.3,0; 7.3,0 4,4; 4,4 7.5,6 6,9.5 2,9.2",
    ),
    4: ("6,0 1.5,6.5; 1.5,6.5 8.6,6.4; 6.4,0 6.3,10", "2.8,0 2,4.8 4,5.5 8,5; 7,0 6.7,5 6.2,10"),
    5: ("7.8,0 3.2,.3; 3.2,.3 2.6,4.5; 2.6,4.5 5.6,3.9 7.7,6.6 5.6,9.8 2,9", "8.5,0 3.6,1 3,4 6.6,5.6 6.4,9.2 2,9.3"),
    6: ("6.8,0 3.6,2.4 2.3,7 4.4,10 7.4,8.3 6.5,5.3 2.6,6.8", "5.6,0 3,4.5 3,9 6,9.8 8,6.8 5.6,6 4,9.3"),
    7: (
        "1.8,.4 8,.2; 8,.2 5.7,5 4,10",
        "2,1.8 2.3,.3; 2.3,.3 7.8,.4; 7.8,.4 4.8,10",
        "2,.3 8,0; 8,0 4.4,10; 3.6,5.2 8.2,5",
    ),
    8: (
        "7,1.2 4.6,0 2.7,2 5,4.8 7.4,7.7 5,10 2.5,8 5,4.8 7.2,1.6",
        "5,0 3,2 5,4.4 7,2 5,0; 5,4.4 2.4,7.3 5,10 7.6,7.3 5,4.4",
    ),
    9: ("7.3,1.2 4.6,0 2.3,2.8 4,5 7.3,2.6; 7.4,1 6.8,5.5 6,10", "7.3,2.5 5,0 2.4,2.3 4.3,4.8 7.4,3 7,7.8 5,10 2.6,9"),
}


def curve_through(points: np.ndarray) -> np.ndarray:
    """Points along a Catmull-Rom spline."""
    padded = np.vstack([points[:1], points, points[-1:]])
    t = np.linspace(0, 1, 10)[:, None]
    pieces = []
    for start in range(len(points) - 1):
        a, b, c, d = padded[start : start + 4]
        pieces.append(b + (c - a) * t / 2 + (2 * a - 5 * b + 4 * c - d) * t**2 / 2 + (3 * (b - c) + d - a) * t**3 / 2)
    return np.vstack(pieces)


def draw_digit(digit: int, rng: np.random.Generator) -> np.ndarray:
    angle = rng.normal(0, 0.12)
    turn = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
    slant = np.array([[rng.uniform(1.4, 2.1), rng.normal(-0.2, 0.3)], [0, rng.uniform(1.6, 2.0)]])
    centre = SIDE / 2 + rng.normal(0, 0.7, 2)
    # One smooth warp for the whole digit, so that strokes which meet still meet.
    waves, phases = rng.normal(0, 0.45, (2, 2)), rng.uniform(0, math.tau, 2)
    pen = rng.uniform(0.7, 1.45)

    canvas = Image.new("L", (SIDE * OVERSAMPLING,) * 2)
    ink = ImageDraw.Draw(canvas)
    for stroke in rng.choice(HANDS[digit]).split(";"):
        points = np.array([point.split(",") for point in stroke.split()], dtype=float)
        path = curve_through(points + rng.normal(0, 0.16, points.shape)) - 5
        path += 0.6 * np.sin(path @ waves + phases)
        path = (path @ (turn @ slant).T + centre) * OVERSAMPLING
        radii = pen * OVERSAMPLING * (1 + 0.2 * np.sin(np.linspace(0, 4, len(path)) + rng.uniform(0, math.tau)))
        for (x, y), before, radius in zip(path, [path[0], *path[:-1]], radii, strict=True):
            ink.line([tuple(before), (x, y)], fill=255, width=round(2 * radius))
            ink.ellipse([x - radius, y - radius, x + radius, y + radius], fill=255)
    return np.asarray(canvas.filter(ImageFilter.GaussianBlur(2)).resize((SIDE, SIDE), Image.Resampling.BOX))


def draw_digits(count: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    labels = rng.permutation(np.arange(count) % 10)
    return np.stack([draw_digit(label, rng) for label in labels]), labels


def write_records(pictures: np.ndarray, labels: np.ndarray) -> None:
    with tf.io.TFRecordWriter(str(HERE / "digits.tfrecord")) as writer:
        for number, (picture, label) in enumerate(zip(pictures, labels, strict=True)):
            stored = picture[:-1] if number in MISSHAPEN_RECORDS else picture
            example = tf.train.Example()
            features = example.features.feature
            raw = b"" if number in EMPTY_RECORDS else tf.io.serialize_tensor(stored).numpy()
            features["raw_image"].bytes_list.value.append(raw)
            for key, value in (("label", label), ("height", SIDE), ("width", SIDE)):
                features[key].int64_list.value.append(value)
            writer.write(example.SerializeToString(deterministic=True))


def new_weights(*shape: int) -> tf.Variable:
    return tf.Variable(tf.random.normal(shape, stddev=math.sqrt(2 / math.prod(shape[:-1]))))


class Classifier(tf.Module):
    """Two convolutions and a dense layer."""

    def __init__(self) -> None:
        super().__init__()
        self.kernels = [new_weights(5, 5, 1, 8), new_weights(3, 3, 8, 16)]
        self.dense = new_weights(7 * 7 * 16, 10)
        self.bias = tf.Variable(tf.zeros(10))

    def logits(self, pictures: tf.Tensor) -> tf.Tensor:
        layer = tf.cast(pictures, tf.float32)[..., None] / 255
        for kernel in self.kernels:
            layer = tf.nn.relu(tf.nn.conv2d(layer, kernel, strides=2, padding="SAME"))
        return tf.reshape(layer, [-1, self.dense.shape[0]]) @ self.dense + self.bias

    def serve(self, examples: tf.Tensor) -> dict[str, tf.Tensor]:
        raw = tf.io.parse_example(examples, {"raw_image": tf.io.FixedLenFeature([], tf.string)})["raw_image"]
        pictures = tf.map_fn(
            lambda one: tf.reshape(tf.io.parse_tensor(one, tf.uint8), [SIDE, SIDE]), raw, fn_output_signature=tf.uint8
        )
        probabilities = tf.nn.softmax(self.logits(pictures))
        return {"probabilities": probabilities, "classes": tf.argmax(probabilities, axis=1)}


def train(model: Classifier, pictures: np.ndarray, labels: np.ndarray) -> None:
    @tf.function
    def step(batch: tf.Tensor, truth: tf.Tensor) -> None:
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(truth, model.logits(batch)))
        weights = model.trainable_variables
        for weight, gradient in zip(weights, tape.gradient(loss, weights), strict=True):
            weight.assign_sub(0.05 * gradient)

    for batch, truth in tf.data.Dataset.from_tensor_slices((pictures, labels)).shuffle(len(labels)).repeat(8).batch(32):
        step(batch, truth)


def main() -> None:
    rng = np.random.default_rng(1)
    tf.random.set_seed(1)
    pictures, labels = draw_digits(SAMPLE_RECORDS + EXTRA_TRAINING_PICTURES, rng)
    write_records(pictures[:SAMPLE_RECORDS], labels[:SAMPLE_RECORDS])

    model = Classifier()
    train(model, pictures, labels)
    unseen, truth = draw_digits(TEST_PICTURES, rng)
    accuracy = np.mean(np.argmax(model.logits(unseen), axis=1) == truth)
    print(f"accuracy on {TEST_PICTURES} unseen pictures: {accuracy:.3f}")

    shutil.rmtree(HERE / "model", ignore_errors=True)
    serve = tf.function(model.serve, input_signature=[tf.TensorSpec([None], tf.string, name="examples")])
    tf.saved_model.save(model, str(HERE / "model"), signatures={"serving_default": serve})


if __name__ == "__main__":
    main()
