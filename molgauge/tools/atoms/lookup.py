"""A number for each atom: from a table if it is there, or else from the atom's element."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np

from molgauge.formats.structure import Names, Structure
from molgauge.formats.values import ANY, read_values
from molgauge.reference.arrays import Floats
from molgauge.tools.atoms.choice import some_of
from molgauge.tools.atoms.names import standard_names, symbol

Table = Callable[[Names], float]  # NaN for an atom that it lacks


def looked_up(
    atoms: Structure, table: Table, of_element: Callable[[str], float], what: str, option: str
) -> tuple[Floats, str]:
    """Return each atom's number, and a note on those that the table lacks. One that has no element is an error."""
    numbers = np.array(list(map(table, atoms.names)))
    lacking = np.isnan(numbers)
    if not lacking.any():
        return numbers[atoms.types], ""
    unknown = (lacking & [not names.element for names in atoms.names])[atoms.types]
    if unknown.any():
        others = f", as are {unknown.sum() - 1:,} more" * bool(unknown.sum() > 1)
        raise ValueError(
            f"{atoms.describe(int(unknown.argmax()))} is of unknown element or a coarse-grained bead{others}: "
            f"give its {what} with {option} FILE"
        )
    absent = [atoms.names[sort] for sort in np.flatnonzero(lacking)]
    numbers[lacking] = [of_element(names.element) for names in absent]
    count = lacking[atoms.types].sum()
    sorts = dict.fromkeys(
        "hydrogens" if element in ("H", "D") else residue or element for residue, _, element in absent
    )
    note = (
        f"{count:,} atom{'s' * int(count > 1)} that the table lacks took the element's {what} ({some_of(list(sorts))})"
    )
    return numbers[atoms.types], note


def users_table(path: Path, lowest: float = -np.inf, highest: float = np.inf) -> Table:
    """Return the table in a file. The most particular row counts: residue and name, then name, then element."""
    if not path.is_file():
        raise ValueError(f"there is no table {path}")
    return _users_table(path.resolve(), path.stat().st_mtime_ns, lowest, highest)


@cache
def _users_table(path: Path, changed: int, lowest: float, highest: float) -> Table:
    values = read_values(path)
    for (_, name), number in values.numbers.items():
        if not lowest <= number <= highest:
            raise ValueError(f"the table {path} gives {name} {number:g}, which is not from {lowest:g} to {highest:g}")
    # In a table of nothing but symbols, CA is calcium.
    by_name = values.by_name and not all(residue == ANY and symbol(name) for residue, name in values.numbers)

    @cache
    def table(names: Names) -> float:
        own, standard = Names(*(name.upper() for name in names)), standard_names(names)
        keys = [own[:2], standard[:2], (ANY, own.atom), (ANY, standard.atom)] if by_name or not own.element else []
        # Where names are atoms', a row for CA or HG says nothing of calcium or mercury.
        keys += [(ANY, own.element)] * (not by_name or own.element not in ("CA", "CD", "CE", "ND", "NE", "HG", "HE"))
        return next((values.numbers[key] for key in keys if key in values.numbers), np.nan)

    return table
