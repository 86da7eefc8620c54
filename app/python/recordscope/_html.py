"""The few pieces of HTML that notebooks are shown. All that comes from a dataset is escaped."""

import base64
import html
from collections.abc import Iterable, Mapping, Sequence

SEVERITY_COLOURS = {"error": "#d33", "warning": "#d80", "note": "#48c"}


def text(value: object) -> str:
    # MathJax would take what lies between two dollar signs for a formula, unless they are in different elements.
    return html.escape(str(value)).replace("$", "<span>$</span>")


def sentence(value: str) -> str:
    """Names in backticks become code."""
    parts = value.split("`")
    if len(parts) % 2 == 0:
        return text(value)
    return "".join(f"<code>{text(part)}</code>" if place % 2 else text(part) for place, part in enumerate(parts))


def table(titles: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def cell(value: object) -> str:
        return text("" if value is None else f"{value:.4g}" if isinstance(value, float) else value)

    head = "".join(f"<th>{text(title)}</th>" for title in titles)
    body = "".join("<tr>" + "".join(f"<td>{cell(value)}</td>" for value in row) + "</tr>" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def pictures(pngs: Mapping[int, bytes]) -> str:
    return "".join(
        '<figure style="display:inline-block;margin:4px">'
        f'<img alt="" style="height:112px" src="data:image/png;base64,{base64.b64encode(png).decode()}">'
        f"<figcaption>Record {record}</figcaption></figure>"
        for record, png in pngs.items()
    )


def numbers(records: Sequence[int], count: int | None, shown: int = 10) -> str:
    """As in "3, 7 and 40 more"."""
    more = max(count or 0, len(records)) - len(records[:shown])
    return ", ".join(map(str, records[:shown])) + (f" and {more:,} more" if more else "")
