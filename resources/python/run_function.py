"""Maps a function of the user's over records, in the user's own Python, as tf.data would.

Usage: python -B run_function.py FILE FUNCTION TEMPORARY_FOLDER

recordscope is on descriptor 3. Each message, either way, is a 64-bit size and then its content. A request is a command
byte, a 32-bit count, that many 32-bit sizes, and the records. A reply is a line of JSON, perhaps followed by raw bytes.
"""

from __future__ import annotations

import functools
import importlib.machinery
import importlib.util
import io
import json
import os
import re
import select
import socket
import struct
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    import tensorflow as tf

MAX_RANK = 8
MAX_ELEMENTS = 100_000
MAX_PRINTED = 4000
BATCH_BYTES = 32 << 20


class Channel:
    def __init__(self) -> None:
        self.socket = socket.socket(fileno=3)
        self.socket.set_inheritable(False)
        self.reader = self.socket.makefile("rb")
        self.last_sent = 0.0
        threading.Thread(target=self.exit_when_closed, daemon=True).start()

    def exit_when_closed(self) -> None:
        """Code that hangs must not outlive recordscope."""
        poll = select.poll()
        poll.register(self.socket, select.POLLHUP)
        poll.poll()
        os._exit(0)

    def receive(self) -> tuple[bytes, list[bytes]]:
        content = self.reader.read(int.from_bytes(self.reader.read(8), "little"))
        (count,) = struct.unpack_from("<I", content, 1)
        records, at = [], 5 + 4 * count
        for size in struct.unpack_from(f"<{count}I", content, 5):
            records.append(content[at : at + size])
            at += size
        return content[:1], records

    def send(self, reply: Mapping[str, object], raw: bytes = b"") -> None:
        line = json.dumps(reply, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"
        self.socket.sendall(struct.pack("<Q", len(line) + len(raw)) + line + raw)
        self.last_sent = time.monotonic()

    def show_life(self) -> None:
        if time.monotonic() > self.last_sent + 0.2:
            self.send({"working": None})


class Printed(io.StringIO):
    """Stands for stdout, and keeps the end of what is printed."""

    text = ""

    def write(self, text: str) -> int:
        self.text = (self.text + text)[-MAX_PRINTED:]
        return len(text)

    def fileno(self) -> int:
        return 1

    def take(self) -> str:
        text, self.text = self.text, ""
        return text


@functools.lru_cache(maxsize=None)  # noqa: UP033 - older Pythons lack cache
def lines_of(path: str) -> list[str]:
    """As they were when first asked for, since the user may edit the file while the old code is still loaded."""
    with open(path, "rb") as file:
        return importlib.util.decode_source(file.read()).split("\n")


def place_in(path: str, frames: Iterable[tuple[str, int | None]]) -> dict[str, object]:
    """The innermost line of the user's file among the frames."""
    lines = [line for name, line in frames if line and os.path.abspath(name) == path]
    if not lines:
        return {}
    source = lines_of(path)

    return {"line": lines[-1], "code": "".join(source[lines[-1] - 1 : lines[-1]]).strip()}


def python_failure(path: str, error: BaseException) -> dict[str, object]:
    frames = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    message = f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError):
        frames.append((error.filename or "", error.lineno))
    # AutoGraph puts the user's frames into the message, in front of the error itself.
    if "in user code:" in message:
        frames += [(name, int(line)) for name, line in re.findall(r'File "(.*)", line (\d+)', message)]
        message = re.split(r"\n\n(?=    \w+: )", message, maxsplit=1)[-1].strip()
    return {"message": message, **place_in(path, frames)}


def load_function(path: str, name: str) -> Callable[..., object]:
    sys.argv = [path]
    sys.path[0] = os.path.dirname(path)
    # Not under the file's own name, which may be that of a module that TensorFlow needs.
    loader = importlib.machinery.SourceFileLoader("recordscope_user_code", path)
    spec = importlib.util.spec_from_loader(loader.name, loader)
    assert spec is not None
    module = sys.modules[loader.name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    lines_of(path)
    function: object = module
    for part in name.split("."):
        function = getattr(function, part, None)
    if not callable(function):
        own = [key for key, value in vars(module).items() if getattr(value, "__module__", "") == loader.name]
        raise LookupError(f"it has no function `{name}`; it has {', '.join(own) or 'none'}")
    return function


def named_outputs(result: object, path: str = "") -> Iterator[tuple[str, tf.Tensor]]:
    """Each tensor of a nested result, by its path: "0/image"."""
    parts: Iterable[tuple[object, object]]
    if isinstance(result, Mapping):
        parts = result.items()
    elif isinstance(result, tuple):
        parts = zip(getattr(result, "_fields", range(len(result))), result)  # noqa: B905 - older Pythons lack strict
    else:
        if result is not None:
            yield path or "result", result
        return
    for key, part in parts:
        yield from named_outputs(part, f"{path}/{key}" if path else str(key))


def drained(name: str, value: tf.Tensor) -> tuple[str, tf.Tensor]:
    """A function for flat_map returns a Dataset, whose code runs only when that is read."""
    if not isinstance(value, tf.data.Dataset):
        return name, value
    return f"{name} (count of elements)", value.take(MAX_ELEMENTS).reduce(0, lambda count, _: count + 1)


def is_dense(spec: object) -> bool:
    return isinstance(spec, tf.TensorSpec)


class Pipeline:
    """The function is traced once, and reads its records from a variable."""

    def __init__(self, path: str, function: Callable[..., object], channel: Channel) -> None:
        self.path = path
        self.channel = channel
        self.records = tf.Variable([b""], shape=[None])
        self.graph = None

        def call(number: tf.Tensor, record: tf.Tensor) -> tuple[tf.Tensor, object]:
            self.graph = tf.compat.v1.get_default_graph()
            return number, dict(drained(*output) for output in named_outputs(function(record)))

        source = tf.data.Dataset.from_tensors(0).flat_map(lambda _: tf.data.Dataset.from_tensor_slices(self.records))
        # A scalar whose rank is known, as TFRecordDataset gives.
        source = source.map(lambda record: tf.ensure_shape(record, [])).enumerate()
        self.parallel = source.map(call, num_parallel_calls=tf.data.AUTOTUNE)
        # Left to itself, tf.data would run ahead, and a crash would be blamed on an earlier record.
        in_step = tf.data.Options()
        in_step.autotune.enabled = False
        in_step.experimental_optimization.apply_default_optimizations = False
        self.one_by_one = source.map(call).with_options(in_step)
        self.specs = dict(named_outputs(self.parallel.element_spec[1]))
        self.quick = self.batched_summaries()

    def is_static(self, name: str) -> bool:
        return is_dense(self.specs[name]) and bool(self.specs[name].shape.is_fully_defined())

    def batched_summaries(self) -> tf.data.Dataset:
        """Outputs of a static shape are batched as they are. Any other becomes its shape, and whether it has a NaN."""

        def summary(name: str, value: tf.Tensor) -> object:
            if self.is_static(name):
                return value
            shape = tf.shape(value, tf.int64) if is_dense(self.specs[name]) else tf.zeros([0], tf.int64)
            numbers = getattr(value, "flat_values", getattr(value, "values", value))
            has_nan = tf.reduce_any(tf.math.is_nan(numbers)) if numbers.dtype.is_floating else False
            return tf.concat([shape, tf.fill([MAX_RANK], tf.constant(-1, tf.int64))], 0)[:MAX_RANK], has_nan

        def summaries(number: tf.Tensor, result: object) -> tuple[tf.Tensor, dict[str, object]]:
            return number, {name: summary(name, value) for name, value in named_outputs(result)}

        size = sum(spec.shape.num_elements() * 8 for name, spec in self.specs.items() if self.is_static(name))
        skip_errors = tf.data.experimental.ignore_errors()
        dataset = self.parallel if all(map(self.is_static, self.specs)) else self.parallel.map(summaries)
        return dataset.apply(skip_errors).batch(max(1, min(256, BATCH_BYTES // (size + 1)))).apply(skip_errors)

    def failure(self, error: tf.errors.OpError) -> dict[str, object]:
        nodes = re.findall(r"\{\{node ([^}]*)\}\}", error.message)
        message = re.sub(r"\{\{function_node [^}]*\}\} ?|\[Op:\w+\].*", "", error.message)
        message = re.sub(r"^Error in user-defined function passed to .*? with iterator: \S+: ", "", message.strip())
        message = message.split("\n\t [[")[0].strip()
        frames = [(name, int(line)) for name, line in re.findall(r'File "(.*)", line (\d+)', message)]
        # A Python function's traceback follows its error.
        message = message.split("\nTraceback (most recent call last)")[0]
        ops = self.graph.get_operations() if self.graph is not None and not frames else []
        around = [op for op in ops for node in nodes if (node + "/").startswith(op.name + "/")]
        if around:
            frames = [(frame[0], frame[1]) for frame in max(around, key=lambda op: len(op.name)).traceback]
        return {"message": f"{type(error).__name__}: {message}", "node": "".join(nodes), **place_in(self.path, frames)}

    def run_each(self, records: list[bytes], announce: bool = False) -> Iterator[tuple[dict[str, object], object]]:
        """The failure of each record, or its result."""
        self.records.assign(tf.constant(records, tf.string))
        iterator = iter(self.one_by_one)
        for place in range(len(records)):
            if announce:
                self.channel.send({"working": place})
            self.channel.show_life()
            try:
                yield {}, iterator.get_next()[1]
            except tf.errors.OpError as error:
                yield self.failure(error), None
                if isinstance(error, tf.errors.OutOfRangeError):
                    # That ends an iterator for good.
                    self.records.assign(tf.constant(records[place + 1 :], tf.string))
                    iterator = iter(self.one_by_one)

    def check(self, records: list[bytes], with_shapes: bool) -> dict[str, object]:
        shapes: dict[tuple[str, tuple[int, ...]], list[int]] = {}
        nans: dict[str, list[int]] = {}
        passed = np.zeros(len(records), bool)
        self.records.assign(tf.constant(records, tf.string))
        try:
            for numbers, outputs in self.quick:
                self.channel.show_life()
                places = numbers.numpy()
                passed[places] = True
                by_name = dict(named_outputs(outputs)) if all(map(self.is_static, self.specs)) else outputs
                for name, value in by_name.items():
                    if not self.is_static(name):
                        has_nan = value[1].numpy()
                        for place, shape in enumerate(value[0].numpy().tolist() if with_shapes else []):
                            key = (name, tuple(size for size in shape if size >= 0))
                            shapes.setdefault(key, []).append(int(places[place]))
                    elif value.dtype.is_floating:
                        has_nan = np.isnan(value.numpy()).reshape(len(places), -1).any(axis=1)
                    else:
                        continue
                    nans.setdefault(name, []).extend(places[has_nan].tolist())
        except tf.errors.OpError:
            pass  # The records that it did not reach are run one by one.

        missing = np.flatnonzero(~passed).tolist()
        failures: list[dict[str, object]] = []
        unrepeated = []
        for place, (failure, _) in zip(missing, self.run_each([records[place] for place in missing])):  # noqa: B905
            if failure:
                failures.append({"place": place, **failure})
            else:
                unrepeated.append(place)
        # A result that is not of its static shape, or ends the iterator, takes other records with it.
        if any(not failure["node"] or "OutOfRangeError" in str(failure["message"]) for failure in failures):
            unrepeated = []
        return {
            "failures": failures,
            "unrepeated": unrepeated,
            "nans": nans,
            "shapes": [{"output": name, "shape": shape, "places": places} for (name, shape), places in shapes.items()],
        }

    def show(self, record: bytes) -> tuple[dict[str, object], bytes]:
        """Each output as a serialized tensor."""
        failure, result = next(self.run_each([record]))
        if failure:
            return {"failure": failure}, b""
        outputs, tensors = [], []
        for name, value in named_outputs(result):
            dense = tf.sparse.to_dense(tf.sparse.reorder(value)) if isinstance(value, tf.SparseTensor) else value
            dense = dense.to_tensor() if isinstance(dense, tf.RaggedTensor) else dense
            strings = [each[:4096] for each in np.ravel(dense.numpy())[:100]] if dense.dtype == tf.string else None
            tensors += [tf.io.serialize_tensor(dense).numpy()] if strings is None else strings
            sizes = [len(tensors[-1])] if strings is None else [len(each) for each in strings]
            form = "" if dense is value else type(value).__name__
            outputs.append({"name": name, "form": form, "text": strings is not None, "sizes": sizes})
        return {"outputs": outputs}, b"".join(tensors)


def serve(path: str, name: str, channel: Channel, printed: Printed) -> dict[str, object]:
    """Returns only if it cannot start."""
    global np, tf  # noqa: PLW0603 - imported late, so that their absence can be reported
    if importlib.util.find_spec("tensorflow") is None:
        return {"noTensorFlow": sys.executable}
    try:
        function = load_function(path, name)
        import numpy as np
        import tensorflow as tf
    except BaseException as error:
        return {"notLoaded": python_failure(path, error)}
    if not tf.executing_eagerly():
        return {"notLoaded": {"message": "it turns eager execution off, which running it record by record needs"}}
    try:
        pipeline = Pipeline(path, function, channel)
    except Exception as error:
        return {"notTraced": python_failure(path, error)}
    channel.send({"version": tf.__version__, "printed": printed.take()})
    while True:
        command, records = channel.receive()
        reply: dict[str, object] = {}
        raw = b""
        if command == b"v":
            reply, raw = pipeline.show(records[0])
        elif command == b"n":
            for _ in pipeline.run_each(records, announce=True):
                pass
        else:
            reply = pipeline.check(records, with_shapes=command == b"s")
        channel.send({**reply, "printed": printed.take()}, raw)


def main() -> None:
    path, name, tempfile.tempdir = sys.argv[1:]
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
    # tf.data runs on the processor, and a GPU may be busy with training.
    os.environ.setdefault("CUDA_VISIBLE_DEVICES", "-1")
    channel = Channel()
    printed = Printed()
    sys.stdout = printed
    reply = serve(path, name, channel, printed)
    channel.send({**reply, "printed": printed.take()})


if __name__ == "__main__":
    main()
