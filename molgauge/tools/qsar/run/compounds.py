"""A user's table as compounds: their labels, their descriptors, and the column to explain."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from molgauge.formats.tables import Table, key_of, read_table
from molgauge.formats.tables.numbers import MISSING
from molgauge.reference.arrays import Floats
from molgauge.reference.qsar import design
from molgauge.tools.qsar import descriptors as rdkit
from molgauge.tools.qsar.run import roles
from molgauge.tools.qsar.run.options import SupervisedOptions, TableOptions

DECIMAL_MARKS = {None: "", "point": ".", "comma": ","}


@dataclass(frozen=True)
class Compounds:
    table: Table
    label: str | None  # the column that names them
    target: str | None  # the column to explain
    names: list[str]  # of the descriptors
    x: Floats
    smiles: str | None = None  # the column that `computed` come from
    computed: frozenset[str] = field(default_factory=frozenset)

    @property
    def labels(self) -> list[str]:
        cells = self.table.text(self.label) if self.label else [""] * len(self.table)
        return [" ".join(cell.split()) or f"row {line}" for cell, line in zip(cells, self.table.lines, strict=True)]

    @property
    def identities(self) -> dict[str, Any]:
        return {"compound": self.labels, "row": self.table.lines}

    def keeping(self, columns: Sequence[int]) -> Self:
        return replace(self, names=[self.names[j] for j in columns], x=self.x[:, list(columns)])

    def without_constants(self) -> Self:
        if (flat := design.flat(self.x)).all():
            raise ValueError("no descriptor varies between the rows")
        _tell(self.table, "left out as constant", [name for name, same in zip(self.names, flat, strict=True) if same])
        return self.keeping(np.flatnonzero(~flat).tolist())

    def activities(self) -> Floats:
        if design.flat(y := self.table.numbers(str(self.target))[:, 0]):
            raise ValueError(f"{self.target} is {y[0]:g} in every row, so there is nothing to explain")
        return y

    def known_activities(self) -> Floats:
        """Compounds that are to be predicted need none, so here a cell that is no number is NaN."""
        return self.table.numbers_or_nan(self.target) if self.target else np.full(len(self.x), np.nan)

    def to_predict(self, path: Path, options: SupervisedOptions) -> "Compounds | None":
        """Read the same descriptors of the second table's compounds."""
        if not (options.predict or options.predict_sheet):
            return None
        path = options.predict or path
        stored = [name for name in self.names if name not in self.computed]
        try:
            table = table_in(path, replace(options, sheet=options.predict_sheet), [*stored, self.smiles][0])
            values = dict(zip(stored, table.numbers(*stored).T, strict=True))
            if computed := [name for name in self.names if name in self.computed]:
                values |= _computed(table, table.find(str(self.smiles)), computed)
                _require_values(table, values)
            label, target = (
                table.find(name) if name and table.has(name) else None for name in (self.label, self.target)
            )
        except ValueError as error:
            raise ValueError(f"the table to predict, {path}: {error}") from None
        self.table.notes.extend(f"in the table to predict, {note}" for note in table.notes)
        x = np.column_stack([values[name] for name in self.names])
        return Compounds(table, label or _label_of(table, {target}), target, self.names, x)


def table_in(path: Path, options: TableOptions, having: str | None) -> Table:
    return read_table(path, options.sheet, having=having or "", decimal=DECIMAL_MARKS[options.decimal])


def compounds_of(table: Table, options: TableOptions, y: str | None, names: list[str] | None = None) -> Compounds:
    """`names` are the table's descriptors, if not the options' own. What is left out is told in the table's notes."""
    target, smiles = (table.find(name) if name else None for name in (y, options.smiles))
    if names is None and options.x:
        names = columns_named(table, options.x)
    if target in (names or ()):
        raise ValueError(f"{target} is both the column to explain and a descriptor")
    label = table.find(options.label) if options.label else _label_of(table, {target, *(names or ())})
    unwanted = columns_named(table, options.without, strict=False)
    structures = smiles or next(filter(roles.is_structure, table.names), None)
    if names is None:
        names = _descriptors_of(table, target, {target, label, structures, *unwanted})
    names = [name for name in names if name not in unwanted]
    if (options.descriptors or not names) and not (smiles := structures):
        lack = "--descriptors needs structures:" if names else "it has no descriptors: give columns of numbers, or"
        raise ValueError(f"{lack} name a column of SMILES with --smiles")
    if not smiles:
        columns_named(table, options.without)  # without RDKit's names to choose from, each must be a column
    values = dict(zip(names, table.numbers(*names).T, strict=True))
    computed = _from_structures(table, smiles, options.descriptors, unwanted, values) if smiles else {}
    if not (values := values | computed):
        raise ValueError("no descriptor is left")
    return Compounds(
        table, label, target, list(values), np.column_stack([*values.values()]), smiles, frozenset(computed)
    )


def last_column_explained(path: Path) -> Compounds:
    """Read a table without options: its last column of numbers is the one to explain."""
    table = table_in(path, options := TableOptions(), None)
    labels = roles.label_columns(table)
    if not (
        numeric := [name for name in table.names if name not in labels and roles.holds_numbers(table.columns[name])]
    ):
        raise ValueError("it has no column of numbers")
    return compounds_of(table, options, numeric[-1])


def columns_named(table: Table, words: Sequence[str], strict: bool = True) -> list[str]:
    """A word is one name, or several between commas."""
    parts = [part.strip() for word in words for part in ([word] if table.has(word) else word.split(","))]
    return list(dict.fromkeys(table.find(part) if strict or table.has(part) else part for part in parts if part))


def _label_of(table: Table, taken: set[str | None]) -> str | None:
    """Words name a compound better than a number does."""
    named = [name for name in roles.label_columns(table) if name not in taken]
    words = [name for name in table.names if name not in taken and not roles.holds_numbers(table.columns[name])]
    distinct = [name for name in words if len(set(table.columns[name])) == len(table)]
    return next(iter([name for name in named if name in words] or named or distinct), None)


def _descriptors_of(table: Table, target: str | None, taken: set[str | None]) -> list[str]:
    labels, names, reasons = roles.label_columns(table), [], dict[str, list[str]]()
    for name, cells in table.columns.items():
        numeric = roles.holds_numbers(cells)
        if name in labels and numeric:
            reasons.setdefault("taken as a label, not as a descriptor", []).append(name)
        elif name in taken or name in labels:
            continue
        elif not numeric:
            reasons.setdefault(f"left out as {'empty' if all(map(MISSING.fullmatch, cells)) else 'text'}", []).append(
                name
            )
        elif roles.BOOKKEEPING.fullmatch(name):
            reasons.setdefault("left out as bookkeeping, unless --x names it", []).append(name)
        elif target and roles.restates(name, target):
            reasons.setdefault(f"left out as another form of {target}, unless --x names it", []).append(name)
        elif name in table.unnamed:
            reasons.setdefault("left out for having no name", []).append(name)
        else:
            names.append(name)
    for reason, columns in reasons.items():
        _tell(table, reason, columns)
    doubtful = [name for name in names if roles.may_be_label(table, name)]
    _tell(table, "taken as a descriptor, but looks like an ID; if it is one, name it with --label", doubtful)
    return names


def _from_structures(
    table: Table, smiles: str, words: Sequence[str], unwanted: list[str], stored: dict[str, Floats]
) -> dict[str, Floats]:
    """Of a set of descriptors, those that cannot be used are left out; one that is asked for by name is not."""
    wanted = [part.strip() for word in words for part in word.split(",")] or ["basic"]
    asked = rdkit.names_of([name for name in wanted if name.lower() not in rdkit.SETS])
    dropped = {*map(key_of, [*unwanted, *stored, *rdkit.names_of([name for name in unwanted if not table.has(name)])])}
    values = _computed(table, smiles, [name for name in rdkit.names_of(wanted) if key_of(name) not in dropped])
    _require_values(table, {name: column for name, column in values.items() if name in asked})
    kept, idle = dict[str, Floats](), []
    for name, column in values.items():
        sound = (np.abs(column) <= design.LARGEST_VALUE).all() and not design.flat(column)
        if sound and not words:  # in a series of analogues, one count often follows from the others
            sound = design.rank(np.column_stack([*kept.values(), column])) > len(kept)
        if sound or name in asked:
            kept[name] = column
        else:
            idle.append(name)
    _tell(table, f"computed from {smiles} by RDKit", list(kept))
    _tell(table, "left out as constant, redundant or undefined", idle)
    return kept


def _computed(table: Table, smiles: str, names: list[str]) -> dict[str, Floats]:
    places = [f"row {line}, column {smiles}" for line in table.lines]
    return dict(zip(names, rdkit.descriptors(table.text(smiles), names, places).T, strict=True))


def _require_values(table: Table, values: dict[str, Floats]) -> None:
    for name, column in values.items():
        for row in np.flatnonzero(~np.isfinite(column)):
            raise ValueError(f"RDKit has no value of {name} for row {table.lines[row]}: leave it out with --without")


def _tell(table: Table, what: str, names: list[str]) -> None:
    if names:
        table.notes.append(f"{what}: {', '.join(names[:12])}" + f" and {len(names) - 12} more" * (len(names) > 12))
