"""A study, as a chapter: its claims, tables, figures, findings and choices."""

import math
from collections import Counter
from typing import Any

from molgauge.declare.record import Json
from molgauge.report.pages.document import (
    Block,
    Bullets,
    Cell,
    Chapter,
    Column,
    Facts,
    Figure,
    Listing,
    Names,
    Panel,
    Paragraph,
    Section,
    Series,
    Table,
    Tally,
    Tone,
)
from molgauge.report.pages.numbers import aligned, is_number, number, side_by_side, span, typeset

TONES: dict[str, Tone] = {
    "reproduced": "good",
    "supported at reduced scale or on other data": "fair",
    "not reproduced": "bad",
    "inconclusive at this scale or on these data": "unsure",
    "not testable": "none",
}
SERIES_KINDS = ("line", "dashed", "points", "bars", "histogram", "path3d")
LARGEST_DRAWN = 1e100  # an axis that reached much further would overflow
ABSENT = "—"


def study_chapter(study: Json, names: Names) -> Chapter:
    name, claims = study["name"], study["claims"]
    source = f"{study['source'].removesuffix('.')}. " if study["source"] else ""
    glance: list[Block] = [Paragraph(f"{source}Study {name}, at {study['scale']} scale.", aside=True)]
    if departures := study.get("departures"):
        glance.append(Paragraph(f"This run departs from the source: {'; '.join(departures)}."))
    if study["status"] != "done":
        what = "part of the study broke" if study.get("broken_parts") else "the study broke"
        glance += [Tally([Cell(what, tone="bad")]), Listing(study["reason"], wraps=True)]
    if claims:
        glance += [_tally(claims), _claims(claims, names(name, "claims"))]
    details: list[Block] = [_table(table, names(name, table["name"])) for table in study["tables"]]
    details += [_figure(figure, names(name, figure["name"])) for figure in study["figures"]]
    if choices := [(choice["question"], choice["choice"]) for choice in study["choices"]]:
        details.append(Section(names(name, "choices"), "Choices that the source left open", [Facts(choices)]))
    if study["findings"]:
        details.append(Section(names(name, "findings"), "Findings", [Bullets(study["findings"])]))
    return Chapter(study["title"] or name, glance, details)


def _tally(claims: list[Json]) -> Tally:
    counts = Counter(claim["verdict"] for claim in claims)
    if unknown := [verdict for verdict in counts if verdict not in TONES]:
        raise ValueError(f"{unknown[0]!r} is not a verdict")
    return Tally([Cell(f"{counts[each]} {each}", tone=tone) for each, tone in TONES.items() if counts[each]])


def _claims(claims: list[Json], name: str) -> Table:
    columns = [
        Column("Claim"),
        Column("Published", numeric=True),
        Column("Measured", numeric=True),
        Column("Agreement"),
        Column("Verdict"),
    ]
    ranges = "A measurement's range is over seeds, unless the study gives an interval of its own."
    caption = ranges * any(claim["interval"] for claim in claims)
    reasons = Counter(claim["reason"] for claim in claims)
    rows = [_claim(claim, reasons[claim["reason"]] > 1) for claim in claims]
    return Table(name, "The claims and their verdicts", columns, rows, caption, "cards")


def _claim(claim: Json, reason_is_common: bool) -> list[Cell]:
    published, measured, unit, verdict = claim["published"], claim["measured"], claim["unit"], claim["verdict"]
    low, high = claim["interval"] or (None, None)
    digits = side_by_side(published, measured, verdict == "not reproduced") if is_number(measured) else (None, None)
    stated = typeset(_quantity(published, unit, digits[0]))
    interval = span(claim["interval"] or (), _quantity(measured, "", digits[1]))
    note, footnote = ("", claim["reason"]) if reason_is_common else (claim["reason"], "")
    return [
        Cell(claim["claim"], note, data={"claim": claim["claim"]}),
        Cell(stated, data={"published": published}),
        Cell(_quantity(measured, unit, digits[1]), interval, data={"measured": measured, "low": low, "high": high}),
        Cell(typeset(claim["agreement"] or ABSENT), data={"unit": unit, "agreement": claim["agreement"]}),
        Cell(verdict, tone=TONES[verdict], footnote=footnote, data={"verdict": verdict, "reason": claim["reason"]}),
    ]


def _quantity(value: Any, unit: str, digits: int | None = None) -> str:
    if not is_number(value):
        return ABSENT if value is None else str(value)
    return number(value, digits) + (f" {unit}" if unit not in ("", "%", None) else unit or "")


def _table(table: Json, name: str) -> Table:
    titles, rows = table["columns"], table["rows"]
    if any(len(row) != len(titles) for row in rows):
        raise ValueError(f"a row of the table {table['name']} does not have {len(titles)} cells")
    columns, cells = [], []
    for position, title in enumerate(map(str, titles)):
        values = [row[position] for row in rows]
        numbers = list(filter(is_number, values))
        written = iter(aligned(numbers, table.get("decimals")))
        columns.append(Column(title, numeric=2 * len(numbers) > sum(value is not None for value in values)))
        cells.append([Cell(next(written) if is_number(v) else _quantity(v, ""), data={title: v}) for v in values])
    return Table(name, table["title"] or table["name"], columns, list(zip(*cells, strict=True)), table["caption"])


def _figure(figure: Json, name: str) -> Figure:
    panels = [
        Panel(p["title"], p["x_label"], p["y_label"], list(map(_series, p["series"])), p["x_log"], p["y_log"])
        for p in figure["panels"]
    ]
    values = (v for panel in panels for series in panel.series for v in (*series.x, *series.y, *series.z))
    missing = any(not isinstance(value, str) and not math.isfinite(value) for value in values)
    remark = f"Values that are not finite, or are beyond {number(LARGEST_DRAWN)}, are not drawn." * missing
    in_space = any(series.kind == "path3d" for panel in panels for series in panel.series)
    ends = "A path runs from its circle to its square." * in_space
    caption = " ".join(filter(None, [figure["caption"], ends, remark]))
    return Figure(name, figure["title"] or figure["name"], panels, caption)


def _series(series: Json) -> Series:
    kind, label = series["kind"], series["label"] or ""
    if kind not in SERIES_KINDS:
        raise ValueError(f"{kind!r} is not a kind of series")
    x = list(map(str, series["x"])) if kind == "bars" else _floats(series["x"])
    y, z, low, high = (_floats(series.get(key) or []) for key in ("y", "z", "low", "high"))
    lengths = {len(x) - (kind == "histogram" and bool(x)), len(y)}
    lengths |= {len(z)} if kind == "path3d" else {len(low), len(high)} if low or high else set()
    if len(lengths) > 1:
        raise ValueError(f"the coordinates of the series {label!r} differ in length")
    return Series(kind, label, x, y, z, low, high)


def _floats(values: list[Any]) -> list[float]:
    floats = (math.nan if value is None else float(value) for value in values)
    return [value if abs(value) < LARGEST_DRAWN else math.nan for value in floats]
