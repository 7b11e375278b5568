"""How a table becomes a method's arguments: y is its last column of numbers, and x what `molgauge run` would take.

The readers are imported late, since the generated inputs need none.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from molgauge.declare.arguments import Args
from molgauge.declare.files import FileInput
from molgauge.formats.tables import SUFFIXES
from molgauge.reference.qsar import design

if TYPE_CHECKING:
    from molgauge.tools.qsar.run.compounds import Compounds

MOST = 3  # components, or columns in a subset


def _compounds(path: Path) -> "Compounds":
    from molgauge.tools.qsar.run.compounds import last_column_explained

    return last_column_explained(path).without_constants()


def _columns(path: Path) -> Args:
    compounds = _compounds(path)
    return compounds.x, compounds.activities()


def _full_rank(path: Path) -> Args:
    from molgauge.implementations.qsar.ols import regression

    compounds = _compounds(path)
    try:
        regression(compounds.x, compounds.activities())
    except design.ColumnError as error:
        raise error.named(compounds.names) from None
    return compounds.x, compounds.activities()


def _with_size(path: Path) -> Args:
    x, y = _columns(path)
    return x, y, min(MOST, design.rank(x))


def _with_own_rows(args: Args) -> Args:
    return *args, args[0].copy()


def _series(path: Path) -> Args:
    from molgauge.tools.qsar.run.roles import is_logp

    compounds = _compounds(path)
    if len(places := [j for j, name in enumerate(compounds.names) if is_logp(name) or len(compounds.names) == 1]) != 1:
        raise ValueError("it needs one descriptor only, or just one that is called log P or π")
    return compounds.x[:, places[0]].copy(), compounds.activities()


def _compound(path: Path, index: int) -> str:
    return _compounds(path).labels[index]


columns = FileInput(SUFFIXES, _full_rank)
columns_and_size = FileInput(SUFFIXES, _with_size)
components_and_rows = FileInput(SUFFIXES, lambda path: _with_own_rows(_with_size(path)), _compound)
columns_and_rows = FileInput(SUFFIXES, lambda path: _with_own_rows(_columns(path)), _compound)
series = FileInput(SUFFIXES, _series, _compound)
