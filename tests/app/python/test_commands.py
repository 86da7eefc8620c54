import math
import pathlib
import time

import pytest
from example_files import write

import recordscope
from recordscope._program import program

SAMPLE = pathlib.Path(program()).parents[1] / "share/recordscope/sample"
DIGITS = SAMPLE / "digits.tfrecord"


def test_a_finding_has_its_records_and_their_pictures() -> None:
    findings = recordscope.check(DIGITS)
    assert not findings.ok and findings.records == 500
    odd = next(each for each in findings if each.rule == "odd-shape")
    assert (odd.feature, odd.count) == ("raw_image", 2)
    assert [png[:4] for png in odd.pictures().values()] == [b"\x89PNG"] * 2
    assert f"<figcaption>Record {odd.records[0]}<" in findings._repr_html_()
    assert recordscope.check(DIGITS, ignore=["odd-shape", "empty-feature"]).silenced == 2


def test_stats_find_and_compare() -> None:
    profile = recordscope.stats(DIGITS, where="label < 2")
    matches = recordscope.find(DIGITS, "label < 2")
    assert profile.records == matches.count == len(list(matches)) == 104
    assert profile["label"].top == [(0, 54), (1, 50)]
    assert "<td>label</td>" in profile._repr_html_() and "<img" in matches._repr_html_()
    assert recordscope.stats(DIGITS, head=3).partial
    assert "leak" in {each.rule for each in recordscope.compare(DIGITS, DIGITS)}


def test_an_exception_is_explained(tmp_path: pathlib.Path) -> None:
    data = write(tmp_path / "-odd name", [{"age": [1]}] * 30 + [{"other": [1]}])
    error = ValueError("Feature: age (data type: int64) is required but could not be found.")
    assert recordscope.explain(data, error)[0].records == [30]


def test_a_model_is_scored() -> None:
    with pytest.warns(recordscope.RecordscopeWarning, match="no prediction for 5"):
        scored = recordscope.evaluate(DIGITS, SAMPLE / "model", "label")
    assert (scored.records, scored.rejected, len(scored.confusion)) == (495, 5, 10)
    assert scored.accuracy == pytest.approx(0.99, abs=0.01)
    assert "<img" in scored._repr_html_()


def test_text_from_the_data_stays_text(tmp_path: pathlib.Path) -> None:
    key = "<script>$x$`"
    data = write(tmp_path / "a.tfrecord", [{key: [1.0]}] * 30 + [{key: [math.nan]}])
    for page in (recordscope.check(data)._repr_html_(), recordscope.stats(data)._repr_html_()):
        assert "&lt;script&gt;" in page and "<script" not in page and "$x$" not in page


def test_failures_name_their_cause(monkeypatch: pytest.MonkeyPatch) -> None:
    with pytest.raises(recordscope.RecordscopeError, match="label"):
        recordscope.find(DIGITS, "lable == 1")
    with pytest.raises(recordscope.RecordscopeError, match="label"):
        recordscope.read(DIGITS, ["lable"])
    monkeypatch.setenv("RECORDSCOPE_PROGRAM", "/absent")
    with pytest.raises(recordscope.RecordscopeError, match="RECORDSCOPE_PROGRAM names /absent"):
        recordscope.stats(DIGITS)


def test_a_frame_has_exact_values(tmp_path: pathlib.Path) -> None:
    first = {"id": [2**62 + 1], "x": [math.nan], "word": [b"NaN"], "raw": [b"a"], "list": [1.0, math.inf]}
    second = {"x": [2.0], "word": ["a\u2028é".encode()], "raw": [b"\xff"], "list": []}
    data = write(tmp_path / "a.tfrecord", [first, second])  # type: ignore[list-item]
    frame = recordscope.read(data)
    assert frame["id"][0] == 2**62 + 1 and frame["id"].isna().tolist() == [False, True]
    assert frame["x"].dtype == "float32" and math.isnan(frame["x"][0])
    assert frame["word"].tolist() == ["NaN", "a\u2028é"]
    assert frame["raw"].tolist() == [b"a", b"\xff"]
    assert frame["list"].tolist() == [[1.0, math.inf], []]
    chosen = recordscope.read(data, columns=["x", "raw"], where="x > 1")
    assert chosen.to_dict("index") == {1: {"x": 2.0, "raw": b"\xff"}}
    assert recordscope.read(data, ["x"], where="x > 5").shape == (0, 1)


def test_the_window_opens_and_stays(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    window = recordscope.window(DIGITS, where="label == 7")
    try:
        deadline = time.monotonic() + 30
        while b"recordscope-window" not in (words := pathlib.Path(f"/proc/{window.pid}/cmdline").read_bytes()):
            assert window.poll() is None and time.monotonic() < deadline
        assert b"--where=label == 7" in words
    finally:
        window.kill()
        window.wait()
