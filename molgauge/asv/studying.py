"""Runs a study with the commit's code, once, for all the cells of its error tables."""

import json
import math
import tempfile
from functools import partial
from pathlib import Path

from molgauge.asv.commits import require_no_strays
from molgauge.asv.session import Session, remembered
from molgauge.asv.tracked import Failed, Skipped, Tracked
from molgauge.atomic import write_atomically
from molgauge.catalog.studies import own_studies
from molgauge.declare.errors import UsageError
from molgauge.declare.project import Project
from molgauge.declare.record import Json
from molgauge.engine.error_cells import error_cells
from molgauge.engine.fingerprints import digest
from molgauge.engine.loading_studies import load_study
from molgauge.engine.studies import reproduce
from molgauge.study_api import data_folder

LEAST_ERROR = 1e-12  # below this it is round-off, whose changes mean nothing


def cells(session: Session, study: str) -> list[Tracked]:
    """List a study's cells. Only a run tells their names, so those are kept for later commands on the same commit."""
    if not (tables := _marked_tables(session, study)):
        return []

    def names() -> list[list[str]]:
        return [name for *name, _ in _cells(session, study)]

    folder = Path(session.env_dir or session.scratch, "cells")
    latest = folder / digest((study, tables))
    try:
        found = remembered(folder, (session.commit_hash, study, tables, data_folder(None)), names)
        write_atomically(latest, json.dumps(found))
    except (Skipped, Failed):
        # Something must stand in for the cells, so that the reason is seen and a broken study fails.
        found = json.loads(latest.read_bytes()) if latest.exists() else [[table, "", ""] for table in tables]
    return [Tracked("cell", study, table, row, column, unit="error") for table, row, column in found]


def cell(session: Session, tracked: Tracked) -> float:
    for *name, value in _cells(session, tracked.owner):
        if name == [tracked.subject, tracked.case, tracked.column]:
            if math.isnan(value):
                raise Skipped("the cell is NaN")
            if math.isinf(value):
                raise Failed("the cell is infinite")
            return float(max(abs(value), LEAST_ERROR))
    raise Skipped("at this commit the table has no such cell")


def _marked_tables(session: Session, study: str) -> list[str]:
    """The working tree says which tables hold errors, since a commit may be older than the mark."""

    def marked() -> list[str]:
        project = Project.around(Path(session.start))
        tables = load_study(own_studies(project)[study], str(project.root)).tables or {}
        return [name for name, table in tables.items() if table.errors]

    return list(session.once(("tables", study), marked))


def _cells(session: Session, study: str) -> list[list]:
    outcome = session.once_for_commit(("study", study), partial(_outcome, session, study))
    if "cells" not in outcome:
        raise (Failed if outcome["failed"] else Skipped)(outcome["reason"])
    return list(outcome["cells"])


def _outcome(session: Session, study: str) -> Json:
    try:
        return {"cells": [[*name, value] for name, value in _run(session, study).items()]}
    except (Skipped, Failed) as reason:
        return {"failed": isinstance(reason, Failed), "reason": str(reason)}


def _run(session: Session, study: str) -> dict[tuple[str, str, str], float]:
    project, commit = Project.around(Path(session.start)), session.commit()
    target = commit.study(study, own_studies(project)[study])
    settings = {"scale": "quick", "seed": None, "data": data_folder(None), "command": "asv"}
    with tempfile.TemporaryDirectory(dir=session.scratch) as checkpoints:
        try:
            # Under its target, a study that is not there is an error, and not a broken study.
            label = study if commit.revision is None else target
            record = reproduce({label: target}, settings, Path(checkpoints), _silent, project.studies, commit.revision)
        except UsageError as error:
            raise commit.not_loaded(error) from None
    (entry,) = record.studies
    require_no_strays(entry.get("proof", {}).get("strays", []))
    found = error_cells(entry, _marked_tables(session, study))
    if entry["status"] != "done":
        raise Failed(f"the study broke: {entry['reason']}")
    if not found:
        lacks = [claim["reason"] for claim in entry["claims"] if not entry["tables"] and claim["reason"]]
        raise Skipped(lacks[0] if lacks else "at this commit the study gives no table of errors")
    return found


def _silent(activity: str, done: float) -> None:
    pass
