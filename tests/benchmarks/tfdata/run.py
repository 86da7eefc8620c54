"""Times recordscope beside tf.data. Run it with a Python that has TensorFlow and Pillow."""

import argparse
import os
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
MODEL = str(ROOT / "resources/sample/model")


@dataclass
class Row:
    name: str
    file: str
    command: list[str]
    # Text in the output that shows that the work was done.
    proof: str
    baseline: list[str]
    # Times as fast as the baseline.
    goal: float
    indexed: bool = False


MILLION = "1000000"
LAST = "999999"
ROWS = [
    Row("info-digits", "digits.tfrecord", ["info"], MILLION, ["count"], 30),
    Row("info-tiny", "tiny10m.tfrecord", ["info"], "10000000", ["count"], 100),
    Row("info-gzip", "clicks.tfrecord.gz", ["info"], MILLION, ["count"], 5),
    Row("show-gzip", "clicks.tfrecord.gz", ["show", "--record", LAST], "cat_1", ["last"], 85, indexed=True),
    Row("stats-digits", "digits.tfrecord", ["stats"], LAST, ["parse-digits"], 10),
    Row("stats-clicks", "clicks.tfrecord", ["stats"], LAST, ["parse-clicks"], 7),
    Row("find-clicks", "clicks.tfrecord", ["find", "--where", "label == 1 and num_0 > 20"], "count", ["find"], 25),
    Row("group-clicks", "clicks.tfrecord", ["group", "--by", "label", "--of", "num_0 * num_1"], "mean", ["group"], 15),
    Row("check-clicks", "clicks.tfrecord", ["check"], MILLION, ["parse-clicks"], 7),
    Row("check-gzip", "clicks.tfrecord.gz", ["check"], MILLION, ["parse-clicks"], 5),
    Row("check-photos", "photos.tfrecord", ["check"], "10000", ["decode"], 2),
    Row("shuffle-digits", "digits.tfrecord", ["repair", "--shuffle", "7", "-o", "mixed"], MILLION, ["shuffle"], 3),
    Row(
        "predict-digits",
        "digits.tfrecord",
        ["predict", "--model", MODEL, "--records", "0-199999"],
        "199999",
        ["predict", MODEL],
        1.3,
    ),
]


def heap_mb(pid: int) -> float:
    """The resident memory of a process and its children, without mapped files."""
    process = Path(f"/proc/{pid}")
    try:
        lines = (process / "status").read_text().splitlines()
        children = [int(child) for file in process.glob("task/*/children") for child in file.read_text().split()]
    except OSError:
        return 0
    own = sum(int(line.split()[1]) / 1024 for line in lines if line.startswith("RssAnon"))
    return own + sum(map(heap_mb, children))


def time_recordscope(row: Row, program: Path, file: Path) -> tuple[float, float]:
    """Gives the seconds and the peak heap of one run, in a folder of its own for the cache and any output."""
    with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryFile() as output:
        environment = os.environ | {"XDG_CACHE_HOME": cache}
        if row.indexed:
            subprocess.run([program, "info", file], env=environment, stdout=subprocess.DEVNULL, check=True)
        start, peak = time.perf_counter(), 0.0
        child = subprocess.Popen([program, *row.command, file, "--json"], env=environment, cwd=cache, stdout=output)
        waiter = threading.Thread(target=child.wait)
        waiter.start()
        while waiter.is_alive():
            peak = max(peak, heap_mb(child.pid))
            waiter.join(0.02)
        seconds, status = time.perf_counter() - start, child.returncode
        output.seek(0)
        if status not in (0, 1) or row.proof.encode() not in output.read():
            sys.exit(f"{row.name} did not do its work (exit status {status})")
    return seconds, peak


def run_script(script: str, *arguments: str | Path) -> str:
    """Shows TensorFlow's chatter only if the script fails."""
    ran = subprocess.run([sys.executable, HERE / script, *arguments], capture_output=True, text=True, check=False)
    if ran.returncode != 0:
        sys.exit(ran.stderr)
    return ran.stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help="how the rows' names start (default: all)")
    parser.add_argument("--program", type=Path, default=ROOT / "build/bin/recordscope")
    parser.add_argument("--data", type=Path, default=Path.home() / ".cache/recordscope-bench", help="needs 3.3 GB")
    options = parser.parse_args()
    rows = [row for row in ROWS if row.name.startswith(tuple(options.rows) or "")]
    if not rows:
        parser.error("the rows are " + ", ".join(row.name for row in ROWS))
    if not options.program.is_file():
        parser.error(f"there is no program at {options.program}")

    run_script("workloads.py", options.data)
    print(f"{'':16}{'ours, s':>9}{'tf.data, s':>12}{'faster':>8}{'goal':>6}{'heap, MB':>10}")
    for row in rows:
        file = options.data.resolve() / row.file
        runs = [time_recordscope(row, options.program.resolve(), file) for _ in range(3)]
        ours, heap = min(seconds for seconds, _ in runs), max(peak for _, peak in runs)
        theirs = float(run_script("baselines.py", row.baseline[0], file, *row.baseline[1:]))
        print(f"{row.name:16}{ours:9.3f}{theirs:12.2f}{theirs / ours:8.1f}{row.goal:6}{heap:10.0f}", flush=True)


if __name__ == "__main__":
    main()
