"""A user's table, as CSV, TSV or xlsx, in the forms that people save. Bad input raises ValueError.

The readers are imported late, since every command imports SUFFIXES, even where isal is missing.
"""

from pathlib import Path

from molgauge.formats.tables.table import Table, key_of

__all__ = ["SUFFIXES", "Table", "key_of", "read_table"]

WORKBOOKS = ".xlsx", ".xlsm"
SUFFIXES = ".csv", ".tsv", ".tab", *WORKBOOKS


def read_table(path: Path, sheet: str | None = None, *, having: str = "", decimal: str = "") -> Table:
    """Read the named columns under the header.

    `sheet` is a name, or a number from 1. Without it, a workbook must have one table only, or one with the column
    `having`. `decimal` is "." or ",", for a table whose numbers leave that open.
    """
    from molgauge.formats.text import suffix_of

    if suffix_of(path) in (".xls", ".ods", ".numbers"):
        raise ValueError(f"{suffix_of(path)} files are not read: save it as .xlsx or .csv")
    if suffix_of(path) in WORKBOOKS:
        return _of_workbook(path, sheet, having, decimal)
    if sheet is not None:
        raise ValueError("it is text, which has no sheets")
    from molgauge.formats.tables.delimited import rows_of
    from molgauge.formats.tables.layout import table_of

    return table_of(rows_of(path), having, decimal)


def _of_workbook(path: Path, sheet: str | None, having: str, decimal: str) -> Table:
    from molgauge.formats.tables.layout import table_of
    from molgauge.formats.tables.workbook import sheets_of

    sheets, tables, problems = sheets_of(path, sheet), {}, {}
    for name, rows in sheets.items():
        try:
            tables[name] = table_of(rows, having, decimal)
        except ValueError as error:
            problems[name] = f"sheet {name!r}: {error}"
    if not tables:
        raise ValueError("; ".join(list(problems.values())[:4]) or "it is empty")
    named = [name for name, table in tables.items() if having and table.has(having)]
    likely = named or [name for name, table in tables.items() if len(table.names) > 1] or list(tables)
    if len(likely) > 1:
        raise ValueError(f"the sheets {', '.join(map(repr, likely))} each hold a table: choose one with --sheet")
    if len(sheets) > 1:
        tables[likely[0]].notes.insert(0, f"read the sheet {likely[0]!r}, of {len(sheets)}")
    return tables[likely[0]]
