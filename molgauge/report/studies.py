"""Studies as text: the record of a run, and their declarations."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from molgauge.declare.record import Json, Record
from molgauge.declare.study import Study
from molgauge.report.text import counted, duration, paragraphs, table

WIDTH = 120
MOST_ROWS = 20  # of one table; the report has them all
# The long verdicts would crowd the table. A line under it spells them out.
SHORT = {
    "supported at reduced scale or on other data": "supported",
    "inconclusive at this scale or on these data": "inconclusive",
}


def study_text(record: Record) -> str:
    nothing = "Nothing could be checked: no claim is testable." * (record.exit_status == 2)
    return paragraphs(*map(_study, record.studies), nothing, f"Repeat it: {record.settings['command']}")


def studies_table(studies: Mapping[str, Study | str]) -> str:
    """List studies. One that could not be loaded comes as the reason."""
    rows = [
        [name, study, ""] if isinstance(study, str) else [name, study.title, len(study.claims)]
        for name, study in studies.items()
    ]
    return paragraphs(
        table(["study", "tests", "claims"], rows, right=["claims"]),
        "`molgauge list STUDY` describes one, and `molgauge reproduce STUDY` runs it.",
    )


def study_page(study: Study) -> str:
    rows = [[claim.text, _quantity(claim.stated, claim.unit), claim.agreement] for claim in study.claims]
    return paragraphs(
        _heading(study.name, study.title, study.source),
        table(["claim", "published", "agreement"], rows),
        _items("Left open by the paper:", (f"{question} {choice}" for question, choice in study.choices.items())),
    )


def claim_line(claim: Json) -> str:
    published, measured = (_quantity(claim[key], claim["unit"]) for key in ("published", "measured"))
    return f"{claim['verdict']}: published {published}, measured {measured or 'no number'}. {claim['reason']}"


def _study(study: Json) -> str:
    heading = _heading(study["name"], study["title"], study["source"])
    if study["status"] != "done" and not study.get("broken_parts"):
        return f"{heading}\nBROKEN. {study['reason']}"
    tally = Counter(claim["verdict"] for claim in study["claims"])
    more = len(study["seeds"]) - 1
    how = f"Scale {study['scale']}; seed {study['seed']}{f' and {more} more' * bool(more)}; "
    how += f"{duration(study['seconds'])}{', resumed after an interruption' * bool(study.get('resumed'))}."
    return paragraphs(
        heading,
        _claims(study["claims"]),
        f"Of {counted(tally.total(), 'claim')}: {'; '.join(f'{n} {verdict}' for verdict, n in tally.items())}.\n{how}",
        *map(_table, study["tables"]),
        _items("Findings:", study["findings"]),
        _items("Left open by the paper:", (f"{each['question']} {each['choice']}" for each in study["choices"])),
        f"BROKEN in part. All else is above.\n{study['reason']}" * (study["status"] != "done"),
    )


def _claims(claims: list[Json]) -> str:
    reasons = list(dict.fromkeys(claim["reason"] for claim in claims if claim["verdict"] != "reproduced"))
    rows = [
        [
            claim["claim"],
            _quantity(claim["published"], claim["unit"]),
            _quantity(claim["measured"], claim["unit"]),
            " to ".join(f"{end:.4g}" for end in claim["interval"] or ()),
            "" if claim["agreement"] == claim["published"] else claim["agreement"],
            SHORT.get(verdict := str(claim["verdict"]), verdict)
            + (f" [{reasons.index(claim['reason']) + 1}]" if claim["reason"] in reasons else ""),
        ]
        for claim in claims
    ]
    laid_out = table(["claim", "published", "measured", "interval", "agreement", "verdict"], rows)
    return paragraphs(laid_out, "\n".join(f"[{number}] {reason}" for number, reason in enumerate(reasons, 1)))


def _table(shown: Json) -> str:
    rows, columns = shown["rows"][:MOST_ROWS], shown["columns"]
    if not rows:
        return ""
    numeric = [name for place, name in enumerate(columns) if all(isinstance(row[place], int | float) for row in rows)]
    laid_out = table(columns, [[_cell(cell, shown.get("decimals")) for cell in row] for row in rows], right=numeric)
    rest = len(shown["rows"]) - len(rows)
    return f"{shown['title']}\n{laid_out}" + f"\nand {counted(rest, 'more row')}, which --out saves" * bool(rest)


def _cell(value: Any, decimals: int | None) -> str:
    if isinstance(value, float):
        return f"{value:.6g}" if decimals is None else f"{value:z.{decimals}f}"
    return "" if value is None else str(value)


def _quantity(value: Any, unit: str) -> str:
    if not isinstance(value, int | float):
        return value or ""
    return f"{value:.6g}{' ' * (unit != '%')}{unit}".strip()


def _heading(name: str, title: str, source: str) -> str:
    return "\n".join(filter(None, [name if title in ("", name) else f"{name}: {title}", source]))


def _items(heading: str, items: Iterable[str]) -> str:
    lines = [textwrap.fill(item, WIDTH, initial_indent="- ", subsequent_indent="  ") for item in items]
    return "\n".join([heading, *lines]) if lines else ""
