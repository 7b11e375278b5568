"""Failures as they stand in a record: enough to show one, and to repeat it."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from molgauge.declare import generic, routines
from molgauge.declare.arguments import Args, Seed
from molgauge.declare.errors import unknown
from molgauge.declare.inputs import Tag
from molgauge.declare.judge import Objection
from molgauge.declare.method import Method
from molgauge.declare.record import Json, Record, jsonable
from molgauge.engine.candidate import Request
from molgauge.engine.cases import Case
from molgauge.engine.recipes import Recipe

ALL_VALUES_UP_TO = 8
WORST_VALUES = 4


def describe(method: Method, recipe: Recipe, original: Args = ()) -> Json:
    case, cause = recipe.violation.case, recipe.violation.cause
    failure = {
        "manner": recipe.violation.manner,
        "kind": case.kind,
        "degenerate": bool(case.tags & Tag.DEGENERATE),
        "input": _encoded(case.args),
        "size": method.size(*case.args) if case.args else None,
        "shrunk_from": method.size(*original) if original else None,
        "seed": case.seed,
        "prelude": [{"routine": r.routine.__name__, "calls": list(map(_encoded, r.calls))} for r in recipe.prelude],
        "intermittent": recipe.intermittent,
        "confirmed": recipe.confirmed,
    }
    if isinstance(cause, Objection):
        return failure | _described(method, cause, case)
    return failure | {"summary": f"it {cause.summary}", "detail": cause.detail}


def restore(method: Method, row: Json) -> tuple[Case, tuple[Request, ...], bool]:
    """Return the case on which a law failed, the calls to make before it, and whether it fails only at times."""
    law, failure = row["law"], row["failure"]
    if law not in method.all_laws:
        raise unknown("law", law, method.all_laws)
    tags = Tag.DEGENERATE if failure["degenerate"] else Tag(0)
    case = Case(method.all_laws[law], _decoded(failure["input"]), failure["seed"], failure["kind"], tags)
    prelude = [Request(getattr(routines, r["routine"]), tuple(map(_decoded, r["calls"]))) for r in failure["prelude"]]
    if case.args and case.law is not generic.rejects_invalid:
        method.truth(*case.args)  # an input edited by hand may no longer be valid
    return case, tuple(prelude), failure["intermittent"]


def save_each(record: Record, folder: Path) -> None:
    """Save every failure as a record of its own, and note where in `record`."""
    for entry in record.implementations:
        for law in entry["laws"]:
            if failure := law["failure"]:
                content = json.dumps(jsonable([entry["declaration"], failure["input"], failure["seed"]]))
                name = re.sub(
                    r"[^\w.-]+", "-", f"{record.method['name']}-{Path(entry['name']).name[-60:]}-{law['law']}"
                )
                path = folder / f"{name}-{hashlib.sha256(content.encode()).hexdigest()[:6]}.json"
                alone = {key: value for key, value in entry.items() if key != "files"} | {"laws": [law], "timings": []}
                try:
                    replace(record, kind="check", implementations=[alone], files={}).save(path)
                    failure["file"] = str(path)
                except OSError as error:
                    failure["unsaved"] = f"{folder}: {error.strerror}"


def _described(method: Method, objection: Objection, case: Case) -> Json:
    measurement = objection.measurement
    excess = measurement.discrepancy - (0 if objection.allowed is None else objection.allowed)
    shown = np.argsort(-excess, axis=None, kind="stable")[:WORST_VALUES]
    shown = shown[excess.flat[shown] > 0]
    if excess.size <= ALL_VALUES_UP_TO:
        shown = np.arange(excess.size)
    label = measurement.labels or (lambda index: "")
    if measurement.args and not measurement.labels and excess.shape == method.shape(*measurement.args):
        label = lambda index: method.label(index, *measurement.args)  # noqa: E731
    values = [
        {
            "name": label(int(flat)),
            "index": [int(axis) for axis in np.unravel_index(flat, excess.shape)],
            "expected": float(measurement.expected.flat[flat]),
            "actual": float(measurement.actual.flat[flat]),
            "allowed": None if objection.allowed is None else float(objection.allowed.flat[flat]),
        }
        for flat in shown
    ]
    changed = _encoded(measurement.args)
    return {
        "summary": f"{measurement.setting}, {objection.reason}" if measurement.setting else objection.reason,
        "relation": measurement.relation,
        "values": values,
        "values_in_all": excess.size,
        "changed_input": None if changed == _encoded(case.args) else changed,
    }


def _encoded(args: Sequence[Any]) -> list[Json]:
    def encoded(argument: Any) -> Json:
        if isinstance(argument, Seed):
            return {"seed": argument.value}
        if isinstance(argument, list):
            return {"parts": _encoded(argument)}
        array = np.asarray(argument)
        return {"dtype": array.dtype.name, "shape": list(array.shape), "values": jsonable(array)}

    return list(map(encoded, args))


def _decoded(stored: list[Json]) -> Args:
    def decoded(argument: Json) -> Any:
        if "seed" in argument:
            return Seed(argument["seed"])
        if "parts" in argument:
            return list(_decoded(argument["parts"]))
        array = np.array(argument["values"], dtype=argument["dtype"]).reshape(argument["shape"])
        return array if array.ndim else array.item()

    return tuple(map(decoded, stored))
