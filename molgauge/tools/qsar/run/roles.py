"""Which of a table's columns name the compounds, and which describe them."""

import re
from collections.abc import Sequence

import numpy as np

from molgauge.formats.tables import Table, key_of
from molgauge.formats.tables.numbers import MISSING, PLAIN, is_number

_THING = r"(compound|compd?|cm?pd|mol|molecule|sample|ligand|drug|substance|chemical|analog(ue)?|entry|row|record|obs)"
LABEL = re.compile(
    rf"{_THING}s?(id|no|nr|num|number|name|code|index|#)?|id|identifier|names?|label|title|code|[cs]id|cas(no|rn|number)?"
    r"|pubchem[cs]?id|chembl|(mol)?reg(istry)?(no|number)|s[rl]no|id(no|number)|unnamed:0|编号|序号|化合物|名称"
)
ENDS_IN_ID = re.compile(r"[\W_][Ii][Dd]$|[a-z]I[Dd]$")
# These may be descriptors too: a count of NO groups, or a refractive index.
COUNTER = re.compile(r"#|no|nr|num|number|n°|№|index|idx|serial(no)?|s/?no|item|run")
BOOKKEEPING = re.compile(r"date|year|batch|lot|plate|ref(erence)?|pmid|.*[\W_]date", re.IGNORECASE)
POTENCY = re.compile(r"(?:p|log)?([ielgc][cdi]\d0|k[id]|mic)")
DERIVED = re.compile(r"resid(ual)?s?|calc(d|ulated)?|pred(icted)?|fitted|sem?|sd|stdev|err(or)?")
_NUMBER = r"[-+−]?\d[\d.,]*"
ADORNED = re.compile(rf"[<>~≤≥≈]=? ?{_NUMBER}|\({_NUMBER}\)|{_NUMBER}( ?(%|-|\*+|± ?{_NUMBER})| [a-zµμ°Å]\S*)")
LIPOPHILICITY = re.compile(r"([acmx]|mol|cx)?log[(]?(p|d|kow)[)]?(o/?w|oct|[\d.]+)?|pi|π|σπ|sumpi")  # Σ folds to σ


def is_logp(name: str) -> bool:
    return bool(LIPOPHILICITY.fullmatch(key_of(name)))


def is_structure(name: str) -> bool:
    return "smiles" in key_of(name)


def restates(name: str, target: str) -> bool:
    """Whether a column is the activity again: in another unit, as calculated, or as its residual or its error."""
    words, own = (re.findall(r"[^\W_]+", each.casefold()) for each in (name, target))
    potencies, own_potencies = ({found[1] for found in map(POTENCY.fullmatch, each) if found} for each in (words, own))
    rest = [word for word in words if word not in own]
    # A lone "SD" or "calc" is of the activity, but "logP calc" is a descriptor.
    return bool(potencies & own_potencies) or (bool(rest) and all(map(DERIVED.fullmatch, rest)))


def label_columns(table: Table) -> list[str]:
    """Return the columns whose names or places show them to be labels."""
    return [name for name in table.names if _is_label(table, name)]


def holds_numbers(cells: Sequence[str]) -> bool:
    """Whether a column is meant to. Cells such as ">10" or "12 nM" are then errors, and no reason to drop it."""
    if all(map(PLAIN.fullmatch, cells)):
        return True
    given = [cell for cell in cells if not MISSING.fullmatch(cell)]
    return bool(given) and 2 * sum(bool(is_number(cell) or ADORNED.fullmatch(cell)) for cell in given) >= len(given)


def may_be_label(table: Table, name: str) -> bool:
    """Whether numbers look like IDs, though they could be a chain's length or a temperature."""
    cells = table.columns[name]
    if len(cells) < 3 or not _whole_and_distinct(cells):
        return False
    return np.ptp(table.numbers(name)) == len(cells) - 1 or (name == table.names[0] and not label_columns(table))


def _is_label(table: Table, name: str) -> bool:
    cells, key = table.columns[name], re.sub(r"[\s_.-]", "", name.casefold())
    if name in table.unnamed or COUNTER.fullmatch(key):
        is_first = name == table.names[0]
        return (is_first and name.strip() in ("No.", "#")) or (
            _whole_and_distinct(cells) if holds_numbers(cells) else is_first
        )
    if not (ENDS_IN_ID.search(name) or LABEL.fullmatch(key)):
        return False
    fractions = sum(is_number(cell) and not re.fullmatch(r"\d+([.,]0+)?", cell) for cell in cells)
    return key == "id" or 2 * fractions < len(cells)


def _whole_and_distinct(cells: Sequence[str]) -> bool:
    return len(set(cells)) == len(cells) and all(re.fullmatch(r"\d+([a-z]|[.,]0*)?", cell) for cell in cells)
