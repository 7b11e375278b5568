"""A table as CSV, with every digit."""

import csv
import io

from molgauge.report.pages.document import Table, Value
from molgauge.report.text import inert


def table_csv(table: Table) -> str:
    rows = [
        [
            field
            for column, cell in zip(table.columns, row, strict=True)
            for field in ({column.title: cell.text} if cell.data is None else cell.data).items()
        ]
        for row in table.rows
    ]
    headers = [header for header, _ in rows[0]] if rows else [column.title for column in table.columns]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_inert, headers))
    writer.writerows([_inert(value) for _, value in row] for row in rows)
    return text.getvalue()


def _inert(value: Value) -> str:
    return "" if value is None else inert(str(value))
