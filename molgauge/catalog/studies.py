"""Where each declared study is. None is imported here, so that one that is broken cannot stop the others."""

from importlib.metadata import entry_points

OURS = {"chain-size": "molgauge.catalog.chain.study:chain_size"}


def studies() -> dict[str, str]:
    """Map names to `module:name`, for our studies and those offered under the entry point `molgauge.studies`."""
    offered = {entry.name: f"{entry.module}:{entry.attr}" for entry in entry_points(group="molgauge.studies")}
    return OURS | {name: target for name, target in offered.items() if name not in OURS}
