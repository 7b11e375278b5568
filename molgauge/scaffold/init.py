"""Decides what `init` writes, and where."""

from pathlib import Path

from molgauge import catalog
from molgauge.declare.errors import UsageError, unknown
from molgauge.declare.project import Project
from molgauge.declare.registry import Registry
from molgauge.scaffold.plan import Plan
from molgauge.scaffold.starters import add_implementation, add_study
from molgauge.scaffold.workflow import add_workflow

OTHERS = ("study", "workflow", "asv")


def planned(what: str, folder: Path, as_wheel: bool) -> Plan:
    registry = Registry(catalog.methods(), folder)
    project = registry.project
    # A project further up that makes no use of molgauge may be another one altogether, such as a monorepo's.
    if project.root != folder and not (project.declares or project.build or project.accept):
        project = Project(folder)
    if what in ("workflow", "asv") and not (project.declares or project.is_molgauge):
        raise UsageError(f"nothing is declared in {project.root} yet: run molgauge init METHOD or molgauge init study")
    plan = Plan(project.root)
    if what == "asv":
        _add_asv(plan, project)
        return plan
    if what == "study":
        add_study(plan, project)
    elif what in registry.names and what not in OTHERS:
        add_implementation(plan, project, registry.method(what))
    elif what not in OTHERS:
        raise unknown("method", what, dict.fromkeys([*registry.names, *OTHERS]))
    add_workflow(plan, project.root, as_wheel)
    return plan


def _add_asv(plan: Plan, project: Project) -> None:
    from molgauge.asv.scaffold import USUAL, configuration_name, files

    for name, text in files(project).items():
        plan.create(file := project.root / name, text)
        if text and file in plan.kept and not (file.is_file() and file.read_bytes() == text.encode()):
            plan.notes.append(f"{name} is not the one that init writes. For molgauge's suites, it needs:\n{text}")
    name = configuration_name(project.root)
    plan.next_command = "asv run" + f" --config {name}" * (name != USUAL)
