"""Where each declared study is. None is imported here, so that one that is broken cannot stop the others."""

from importlib.metadata import entry_points

from molgauge.declare.project import Project

OURS = {
    "chain-size": "molgauge.catalog.chain.study:chain_size",
    "neural-sasa": "molgauge.catalog.surface.study:neural_sasa",
    "qsar": "molgauge.catalog.qsar.study:qsar",
    "markov-trajectory": "molgauge.catalog.markov.study:markov_trajectory",
}


def studies(project: Project) -> dict[str, str]:
    """Map names to targets, for our studies, those under the entry point `molgauge.studies`, and the project's."""
    offered = {entry.name: f"{entry.module}:{entry.attr}" for entry in entry_points(group="molgauge.studies")}
    return OURS | {name: target for name, target in offered.items() if name not in OURS} | own_studies(project)


def own_studies(project: Project) -> dict[str, str]:
    """Map names to targets for the studies that the project answers for. Targets are written from its folder."""
    return (OURS if project.is_molgauge else {}) | {name: entry.value for name, entry in project.studies.items()}
