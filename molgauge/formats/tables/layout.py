"""Tells a table's header and rows from the title, units, totals and notes round them."""

import re
from collections import Counter
from itertools import takewhile
from statistics import median_high

from molgauge.formats.tables.cells import Row
from molgauge.formats.tables.numbers import MISSING, is_number, is_word, readings
from molgauge.formats.tables.table import Table, key_of

SAMPLE_ROWS = 200
MOST_NOTED = 5
TELLING_DIGITS = 7  # fewer could equal their columns' sums by chance
_UNIT = r"([kmµμunpcd]?(g|l|m|mol|s|j|cal|da|ev|pa)|å|°?[ck]|h|min|d|debye|ppm|a\.?u\.?|%|1)\^?[-⁻]?[\d¹²³]?"
UNIT = re.compile(rf"[-–—:]*|\(.*\)|\[.*\]|(log )?units?|none|unitless|dimensionless|{_UNIT}([ /·*]{_UNIT})*", re.I)
SUMMARY = re.compile(
    r"((grand |sub-?)?totals?|sum|mean|average|avg|median|min(imum)?|max(imum)?|count|variance|s\.?d|st\.? ?dev|std"
    r"|standard deviation|summe|gesamt|mittelwert|moyenne|合计|总计|平均值?)[.:]?( \(.*\))?",
    re.I,
)
REMARK = re.compile(r"(#+|```\w*|(notes?|sources?|references?|comments?|remarks?|注|备注)([:：].*)?)|# .*", re.I | re.S)


def table_of(rows: list[Row], having: str, decimal: str) -> Table:
    """`having` is a name that the header is known to have, or empty."""
    if not rows:
        raise ValueError("it is empty")
    shape = _Shape(rows)
    at = shape.header_of(rows, having)
    header, body = _names(rows, at, shape), rows[at + 1 :]
    passed = [(row, "a title") for row in rows[:at]]
    units = list(takewhile(shape.is_units, body[:2]))
    passed += [(row, "units") for row in units]
    body = body[len(units) :]
    kinds = [shape.aside(row, rows[at]) for row in body]
    for place in reversed(range(len(body))):
        if not kinds[place]:
            above = (row for row, kind in zip(body[:place], kinds, strict=False) if not kind)
            kinds[place] = "a note" if shape.is_prose(body[place]) else shape.total(body[place], list(above))
            if not kinds[place]:
                break
    passed += [(row, kind) for row, kind in zip(body, kinds, strict=True) if kind]
    if not (body := [row for row, kind in zip(body, kinds, strict=True) if not kind]):
        raise ValueError(f"it has no rows under its header, row {rows[at].line}")
    return _table(Row(rows[at].line, header), body, _notes(passed), decimal)


class _Shape:
    """Which columns most rows fill, and which of those hold numbers."""

    def __init__(self, rows: list[Row]) -> None:
        sample = rows[:SAMPLE_ROWS]
        width = median_high([count for row in sample if (count := len(_filled(row))) > 1] or [1])
        wide = [row for row in sample if 2 * len(_filled(row)) > width]
        wide = wide if 3 * len(wide) > len(sample) else sample
        filled = Counter(place for row in wide for place in _filled(row))
        numbers = Counter(place for row in wide for place in _filled(row) if is_number(row.cells[place]))
        self.used = {place for place, count in filled.items() if 2 * count > len(wide)} or set(filled)
        self.numeric = {place for place in self.used if 3 * numbers[place] > filled[place]}

    def header_of(self, rows: list[Row], having: str) -> int:
        sample = enumerate(rows[:SAMPLE_ROWS])
        at = next((place for place, row in sample if self._could_head(row)), None)
        if at is None or sum(map(self._is_data, rows[:at])) > max(2, (len(rows) - at) // 2):
            raise ValueError(f"it has no header: row {rows[0].line} should name the columns")
        leading = takewhile(lambda place: not self._is_data(rows[place]), range(at, min(len(rows), SAMPLE_ROWS)))
        heads = (place for place in leading if self._could_head(rows[place]))
        at = max(heads, key=lambda place: len(_filled(rows[place]) & self.numeric))
        while self.numeric and at + 1 < len(rows) and self._heads_better(rows[at + 1], rows[at]):
            if having and self.used <= _filled(rows[at]) and key_of(having) in map(key_of, rows[at].cells):
                break
            at += 1
        return at

    def is_units(self, row: Row) -> bool:
        if not self.numeric or any(is_number(cell) and cell != "1" for cell in row.cells):
            return False
        cells = [row.cells[place] for place in _filled(row)]
        labels = [_cell(row, place) for place in self.used - self.numeric]
        known = sum(bool(UNIT.fullmatch(cell)) for cell in cells if cell != "1")
        unlabelled = all(re.fullmatch(r"[-–—:]*|\(.*\)|\[.*\]|units?:?", cell, re.I) for cell in labels)
        return unlabelled and (2 * known >= len(cells) or (bool(labels) and "1" not in cells))

    def aside(self, row: Row, header: Row) -> str:
        """Say what a row is, if it is no data wherever it stands."""
        first = next(filter(None, row.cells))
        if row.cells == header.cells:
            return "the header again"
        if REMARK.fullmatch(first) and not ((first.startswith("# ") or first.isalpha()) and self._is_data(row)):
            return "a note"
        labels = self.used - self.numeric
        is_named = len(labels) > 1 and labels <= _filled(row)  # then "SD" is a series, say
        return "a summary" if self.numeric and SUMMARY.fullmatch(first) and not is_named else ""

    def is_prose(self, row: Row) -> bool:
        words = [len(cell.split()) for cell in row.cells if cell]
        return len(self.used) > 1 and len(words) < len(self.used) and min(words) > 1 and not self._numbers(row)

    def total(self, row: Row, above: list[Row]) -> str:
        """Recognise a total without its name, by its sums."""
        places = [place for place in self._numbers(row) if all(is_number(_cell(each, place)) for each in above)]
        if len(above) < 3 or len(places) < 2:
            return ""
        unlabelled = len(_filled(row) & self.used) < len(self.used)
        if not unlabelled and sum(map(str.isdigit, "".join(row.cells[place] for place in places))) < TELLING_DIGITS:
            return ""
        for mark in ".,":
            for divisor in (1, len(above))[: 1 + unlabelled]:
                if all(_adds_up([each.cells[place] for each in (*above, row)], mark, divisor) for place in places):
                    return "a summary"
        return ""

    def _numbers(self, row: Row) -> list[int]:
        return [place for place in self.numeric if is_number(_cell(row, place))]

    def _is_data(self, row: Row) -> bool:
        return bool(self.numeric) and len(self._numbers(row)) == len(self.numeric)

    def _could_head(self, row: Row) -> bool:
        if 2 * len(_filled(row) & self.used) < len(self.used) + (len(_filled(row)) == 1):
            return False
        if not self.numeric:
            return not REMARK.fullmatch(row.cells[0]) or len(_filled(row)) > 1
        return any(is_word(_cell(row, place)) for place in self.numeric)

    def _heads_better(self, row: Row, above: Row) -> bool:
        """Whether the row above is a title, or the names of groups of columns."""
        if self._numbers(row) or not any(is_word(_cell(row, place)) for place in self.numeric):
            return False
        own, others = _filled(row) & self.used, _filled(above) & self.used
        repeats = len(set(filter(None, above.cells))) < len(_filled(above))
        return bool((own - others) & self.numeric) or ((own >= others or repeats) and not self._has_units(row))

    def _has_units(self, row: Row) -> bool:
        return self.is_units(row) and any(UNIT.fullmatch(cell) for cell in row.cells if cell)


def _filled(row: Row) -> set[int]:
    return {place for place, cell in enumerate(row.cells) if cell}


def _cell(row: Row, place: int) -> str:
    return row.cells[place] if place < len(row.cells) else ""


def _adds_up(cells: list[str], mark: str, divisor: int) -> bool:
    *values, last = (readings(cell).get(mark, float("nan")) for cell in cells)
    rounding = 0.5 * 10.0 ** -len(cells[-1].partition(mark)[2])
    return bool(last) and abs(sum(values) / divisor - last) <= min(rounding, 0.01 * abs(last)) + 1e-9 * abs(last)


def _names(rows: list[Row], at: int, shape: _Shape) -> list[str]:
    """A name that is merged over two rows of header stands in the upper one."""
    names = [" ".join(cell.split()) for cell in rows[at].cells]
    if names[0] == "#" and len(_filled(rows[at])) > len(shape.used) and len(names) > len(rows[-1].cells):
        names = names[1:]  # as numpy.savetxt begins its header
    names[0] = names[0].removeprefix("# ")
    if at and rows[at - 1].line == rows[at].line - 1 and len(_filled(rows[at - 1])) > 1:
        return [name or _cell(rows[at - 1], place) for place, name in enumerate(names)]
    return names


def _table(header: Row, body: list[Row], notes: list[str], decimal: str) -> Table:
    if _has_row_names(header, body):
        header = Row(header.line, ["", *header.cells])
    named = max(_filled(header)) + 1
    for row in body:
        if len(row.cells) > len(header.cells) and any(row.cells[named:]):
            raise ValueError(
                f"row {row.line} has {len(row.cells)} cells, and the header, row {header.line}, has "
                f"{len(header.cells)}: name every column, and quote a cell that holds the separator"
            )
    table = Table({}, [row.line for row in body], notes=notes, decimal=decimal)
    for place, name in enumerate(header.cells):
        cells = [_cell(row, place) for row in body]
        if name in table.columns:
            raise ValueError(f"the header, row {header.line}, has two columns called {name!r}")
        if name or not all(map(MISSING.fullmatch, cells)):
            table.columns[name or f"column {place + 1}"] = cells
            table.unnamed |= set() if name else {f"column {place + 1}"}
    return table


def _has_row_names(header: Row, body: list[Row]) -> bool:
    """R writes no name above them. A decimal point shows that the further cell is not half of a number."""
    names = [row.cells[0] for row in body]
    if any(len(row.cells) != len(header.cells) + 1 or not row.cells[-1] for row in body) or len(set(names)) < len(body):
        return False
    are_names = all(map(is_word, names)) or names == [str(number + 1) for number in range(len(body))]
    return are_names and len(body) > 2 and any("." in cell and is_number(cell) for row in body for cell in row.cells)


def _notes(passed: list[tuple[Row, str]]) -> list[str]:
    notes = [
        f"passed over row {row.line} as {kind}: {' '.join(filter(None, row.cells))[:40]!r}"
        for row, kind in passed[:MOST_NOTED]
    ]
    if rest := [str(row.line) for row, _ in passed[MOST_NOTED:]]:
        notes.append(f"passed over more such rows: {', '.join(rest[:30])}" + f", {len(rest)} in all" * (len(rest) > 30))
    return notes
