"""The numbers of a study that are errors, and so should never grow."""

from collections.abc import Collection

from molgauge.declare.record import Json


def error_tables(study: Json) -> list[str]:
    return [table["name"] for table in study["tables"] if table.get("errors")]


def error_cells(study: Json, also: Collection[str] = ()) -> dict[tuple[str, str, str], float]:
    """Return each cell of a study's error tables, and of those named in `also`, by table, row and column.

    Columns of fractions hold the errors. The others, such as a model's name or a length, name the row.

    >>> table = {"name": "fit", "errors": True, "columns": ["model", "N", "%"], "rows": [["linear", 8, 1.5]]}
    >>> error_cells({"tables": [table]})
    {('fit', 'linear, 8', '%'): 1.5}
    """
    cells = {}
    for table in study["tables"]:
        if table.get("errors") or table["name"] in also:
            columns = range(len(table["columns"]))
            errors = [column for column in columns if any(_is_fraction(row[column]) for row in table["rows"])]
            labels = [", ".join(str(row[c]) for c in columns if c not in errors) for row in table["rows"]]
            for position, (label, row) in enumerate(zip(labels, table["rows"], strict=True), 1):
                name = label if label and labels.count(label) == 1 else f"{label} row {position}".strip()
                for column in errors:
                    if _is_fraction(row[column]) or isinstance(row[column], int):
                        cells[table["name"], name, table["columns"][column]] = float(row[column])
    return cells


def _is_fraction(value: object) -> bool:
    return isinstance(value, float) or value in ("nan", "inf", "-inf")  # as a record stores those
