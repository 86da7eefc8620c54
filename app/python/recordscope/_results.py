"""What the commands return. Each has the program's whole JSON in `json`."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from recordscope import _html
from recordscope._source import Source

Json = dict[str, Any]
Severity = Literal["error", "warning", "note"]

_PARTIAL = " This is partial: only the start of each file was read."
_ILLUSTRATED_FINDINGS = 6


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: Severity
    message: str
    effect: str | None
    fix: str | None
    feature: str | None
    # Exact, where `records` has only the first.
    count: int | None
    records: list[int] = field(repr=False)
    filter: str | None
    file: str | None
    json: Json = field(repr=False)
    _source: Source = field(repr=False, compare=False)

    @staticmethod
    def of(json: Json, source: Source) -> "Finding":
        optional: Json = {name: json.get(name) for name in ("effect", "fix", "feature", "count", "filter", "file")}
        head = (json["rule"], json["severity"], json["message"])
        return Finding(*head, **optional, records=json.get("records", []), json=json, _source=source)

    def pictures(self, count: int = 6) -> dict[int, bytes]:
        """PNGs of its first records, by their numbers."""
        return self._source.pictures(self.records[:count])

    def _as_html(self, pictures: int) -> str:
        colour = _html.SEVERITY_COLOURS[self.severity]
        lines = [f'<b style="color:{colour}">{self.severity}</b> {_html.sentence(self.message)} <i>{self.rule}</i>']
        if self.records:
            lines.append("Records: " + _html.numbers(self.records, self.count))
        lines += [_html.sentence(each) for each in (self.effect, self.fix and "Fix: " + self.fix) if each]
        code = f"<pre>{_html.text(self.json['code'])}</pre>" if self.json.get("code") else ""
        shown = _html.pictures(self._source.preview(self.records, pictures))
        style = f"border-left:3px solid {colour};margin:8px 0;padding-left:8px"
        return f'<div style="{style}"><div>{"<br>".join(lines)}</div>{code}{shown}</div>'

    def _repr_html_(self) -> str:
        return self._as_html(6)


@dataclass(frozen=True)
class Findings:
    """The worst first; for `explain`, the likeliest."""

    findings: list[Finding]
    # How many were judged; None for `explain`.
    records: int | None
    silenced: int
    partial: bool
    # What `explain` says if it has no finding.
    conclusion: str | None
    json: Json = field(repr=False)

    @staticmethod
    def of(json: Json, source: Source) -> "Findings":
        findings = [Finding.of(each, source) for each in json["findings"]]
        partial = json.get("partial", False)
        return Findings(findings, json.get("records"), json.get("silenced", 0), partial, json.get("conclusion"), json)

    @property
    def ok(self) -> bool:
        """Whether there is no error and no warning."""
        return all(each.severity == "note" for each in self.findings)

    def __iter__(self) -> Iterator[Finding]:
        return iter(self.findings)

    def __len__(self) -> int:
        return len(self.findings)

    def __getitem__(self, place: int) -> Finding:
        return self.findings[place]

    def _summary(self) -> str:
        parts = [] if self.records is None else [f"{self.records:,} records"]
        for severity in _html.SEVERITY_COLOURS:
            count = sum(each.severity == severity for each in self.findings)
            parts.append(f"{count} {severity}{'' if count == 1 else 's'}")
        parts += [f"{self.silenced} silenced"] if self.silenced else []
        return (self.conclusion or ", ".join(parts) + ".") + (_PARTIAL if self.partial else "")

    def __str__(self) -> str:
        return "".join(f"{each.severity} [{each.rule}] {each.message}\n" for each in self.findings) + self._summary()

    def _repr_html_(self) -> str:
        parts = (
            each._as_html(3 if place < _ILLUSTRATED_FINDINGS and each.severity != "note" else 0)
            for place, each in enumerate(self.findings)
        )
        return f"<p>{_html.sentence(self._summary())}</p>{''.join(parts)}"


@dataclass(frozen=True)
class FeatureProfile:
    key: str
    present: int
    empty: int
    # The number of records, or of steps, with each type.
    types: dict[str, int]
    min_values: int | None
    max_values: int | None
    min: float | None
    max: float | None
    mean: float | None
    distinct: int | None
    # The commonest values, with their counts.
    top: list[tuple[Any, int]] = field(repr=False)
    # The names of the figures that are estimates.
    approximate: list[str]
    json: Json = field(repr=False)

    @staticmethod
    def of(key: str, json: Json) -> "FeatureProfile":
        figures: Json = {
            name: json.get(name) for name in ("min_values", "max_values", "min", "max", "mean", "distinct")
        }
        top = [(each["value"], each["count"]) for each in json.get("top", [])]
        counts = (json["present"], json["empty"], json["types"])
        return FeatureProfile(key, *counts, **figures, top=top, approximate=json.get("approximate", []), json=json)

    def _row(self) -> list[object]:
        lengths = self.min_values if self.min_values == self.max_values else f"{self.min_values} to {self.max_values}"
        distinct = f"≈ {self.distinct}" if "distinct" in self.approximate else self.distinct
        types = " or ".join(self.types)
        return [self.key, types, self.present, self.empty, lengths, self.min, self.mean, self.max, distinct]


@dataclass(frozen=True)
class Profile:
    records: int
    features: dict[str, FeatureProfile]
    feature_lists: dict[str, FeatureProfile]
    partial: bool
    json: Json = field(repr=False)

    @staticmethod
    def of(json: Json) -> "Profile":
        def profiles(part: str) -> dict[str, FeatureProfile]:
            return {key: FeatureProfile.of(key, each) for key, each in json.get(part, {}).items()}

        return Profile(json["records"], profiles("features"), profiles("feature_lists"), "partial" in json, json)

    def __iter__(self) -> Iterator[str]:
        return iter(self.features | self.feature_lists)

    def __len__(self) -> int:
        return len(self.features | self.feature_lists)

    def __getitem__(self, key: str) -> FeatureProfile:
        return self.features[key] if key in self.features else self.feature_lists[key]

    def _repr_html_(self) -> str:
        titles = ["feature", "type", "present", "empty", "values", "min", "mean", "max", "distinct"]
        rows = [each._row() for each in (*self.features.values(), *self.feature_lists.values())]
        return f"<p>{self.records:,} records.{_PARTIAL if self.partial else ''}</p>{_html.table(titles, rows)}"


@dataclass(frozen=True)
class Matches:
    count: int
    records: list[int] = field(repr=False)
    partial: bool
    json: Json = field(repr=False)
    _source: Source = field(repr=False, compare=False)

    def __iter__(self) -> Iterator[int]:
        return iter(self.records)

    def __len__(self) -> int:
        return len(self.records)

    def pictures(self, count: int = 6) -> dict[int, bytes]:
        """PNGs of the first records, by their numbers."""
        return self._source.pictures(self.records[:count])

    def _repr_html_(self) -> str:
        listed = f"Records {_html.numbers(self.records, self.count, 20)}." if self.records else "No record matches."
        shown = _html.pictures(self._source.preview(self.records, 6))
        return f"<p>{listed}{_PARTIAL if self.partial else ''}</p>{shown}"


@dataclass(frozen=True)
class Evaluation:
    # Those that were scored, and those that the model gave no prediction for.
    records: int
    rejected: int
    # None for a regression, whose errors are in `json`.
    accuracy: float | None
    classes: list[str]
    # A row for each true class, and a column for each predicted one.
    confusion: list[list[int]] = field(repr=False)
    worst: list[int] = field(repr=False)
    partial: bool
    json: Json = field(repr=False)
    _source: Source = field(repr=False, compare=False)

    @staticmethod
    def of(json: Json, source: Source) -> "Evaluation":
        classes, confusion, worst = (json.get(name, []) for name in ("classes", "confusion", "worst"))
        counts = (json["records"], json.get("rejected", 0))
        return Evaluation(*counts, json.get("accuracy"), classes, confusion, worst, "partial" in json, json, source)

    def pictures(self, count: int = 6) -> dict[int, bytes]:
        """PNGs of the worst records, by their numbers."""
        return self._source.pictures(self.worst[:count])

    def _repr_html_(self) -> str:
        figures = {name: value for name, value in self.json.items() if not isinstance(value, list | dict)}
        parts = [_html.table(list(figures), [list(figures.values())])]
        if 0 < len(self.classes) <= 30:
            rows = [[name, *row] for name, row in zip(self.classes, self.confusion, strict=False)]
            parts.append(_html.table(["true \\ predicted", *self.classes], rows))
        if self.worst:
            parts.append(f"<p>The worst records: {_html.numbers(self.worst[:10], None)}.</p>")
        return "".join(parts) + _html.pictures(self._source.preview(self.worst, 6))
