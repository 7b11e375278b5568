"""Where a record came from: the code, the machine, the seeds and the data."""

from itertools import groupby

from molgauge.declare.record import Json, Record
from molgauge.report.pages.commands import repeating
from molgauge.report.pages.document import Block, Facts
from molgauge.report.text import counted, duration


def provenance(record: Record) -> list[Block]:
    origin = record.provenance
    cores = f", {counted(origin['cores'], 'core')}" if origin["cores"] else ""
    uncommitted = "none: it was not run in a git repository" * (record.kind != "history")
    pairs = [
        ("Run at", origin["time"].replace("T", " ").replace("+00:00", " UTC")),
        ("Commit of the working folder", _commit(origin) or uncommitted),
        ("Commit of molgauge", _commit(origin.get("molgauge_checkout") or {})),
        ("Versions", ", ".join(f"{package} {version}" for package, version in origin["versions"].items())),
        ("Hardware", origin["processor"] + cores),
        ("GPU", origin.get("gpu", "")),
        ("System", origin["system"]),
    ]
    if record.kind == "study":
        pairs += [pair for study in record.studies for pair in _of_study(study, len(record.studies) > 1)]
    elif record.kind == "history":
        pairs.append(("Environment", record.settings["environment"]))
    elif "seed" in record.settings:
        pairs.append(("Seed", str(record.settings["seed"])))
    return [Facts([(label, value) for label, value in pairs if value]), *repeating(record)]


def _commit(state: Json) -> str:
    remark = {True: ", with uncommitted changes", False: ", with no tracked file changed", None: ""}[state.get("dirty")]
    return state["commit"] + remark if state.get("commit") else ""


def _of_study(study: Json, one_of_several: bool) -> list[tuple[str, str]]:
    file = study.get("file")
    pairs = [
        ("Study file", f"{file['name']}, SHA-256 {file['sha256']}" if file else ""),
        ("Scale", f"{study['scale']}, in {duration(study['seconds'])}"),
        ("Seed", "none" if study["seed"] is None else str(study["seed"])),
        *[("All seeds used", _runs(study["seeds"]))] * (study["seeds"] not in ([], [study["seed"]])),
        *[("Data", f"{data['name']}, SHA-256 {data['sha256']}") for data in study["data"]],
        *[("Data", "none was read")] * (not study["data"]),
    ]
    return [(f"{label} ({study['name']})" if one_of_several else label, value) for label, value in pairs]


def _runs(seeds: list[int]) -> str:
    """Shorten long runs of seeds.

    >>> _runs([11, 23, 24, 505, 506, 507, 508])
    '11, 23, 24, 505 to 508'
    """
    runs = [[seed for _, seed in run] for _, run in groupby(enumerate(seeds), lambda pair: pair[1] - pair[0])]
    return ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 3 else ", ".join(map(str, run)) for run in runs)
