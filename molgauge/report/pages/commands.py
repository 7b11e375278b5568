"""The command that repeats a record's run."""

import shlex

from molgauge.declare.accuracy import Accuracy
from molgauge.declare.defaults import TIMEOUT
from molgauge.declare.record import Json, Record
from molgauge.report.pages.benchmarks import workload_of
from molgauge.report.pages.document import Block, Listing, Paragraph


def repeating(record: Record) -> list[Block]:
    """Return the command, and whatever it cannot repeat."""
    if record.kind == "study":
        stored = record.settings["command"]
        lines, notes = [stored if isinstance(stored, str) else shlex.join(stored)], []
    elif record.kind == "compare":
        lines, notes = [_comparison(record)], list[str]()
    elif record.kind == "history":
        lines, notes = ["asv run EXISTING"], ["It measures again each commit that has results."]
    elif record.kind == "replay":
        lines, notes = [shlex.join(["molgauge", "replay", "FILE", *_timeout(record)])], ["FILE is the saved failure."]
    else:
        lines, notes = _commands(record), _beyond_commands(record)
    blocks: list[Block] = [Paragraph("To repeat it:"), Listing("\n".join(lines), wraps=True)] if any(lines) else []
    return blocks + [Paragraph(note, aside=True) for note in notes]


def _comparison(record: Record) -> str:
    settings = record.settings
    commits = filter(None, (settings["base"]["commit"], settings["head"]["commit"]))
    options = [f"--{name}={settings[name]}" for name in ("threshold", "budget", "threads", "seed")]
    options += [f"--{name}={each}" for name in ("only", "accept", "require") for each in settings[name]]
    return shlex.join(["molgauge", "compare", *commits, *options, *_timeout(record)])


def _commands(record: Record) -> list[str]:
    settings, entries = record.settings, record.implementations
    options = ["--seed", str(settings["seed"]), *["--thorough"] * settings.get("thorough", False), *_timeout(record)]
    if record.kind == "bench":
        options += ["--threads", str(settings["threads"])] + ["--alone"] * all(map(_is_users, entries))
    options += ["--input-only"] * record.files.get("only", False)
    options += [f"--input={path}" for path in record.files.get("paths", ())]
    start = ["molgauge", record.kind, record.method["name"]]
    named = _named(entries)
    if not named:
        return [shlex.join(start + options)]
    # An accuracy flag speaks for every undeclared target, so those that claim differently need a command each.
    by_claim: dict[str, list[str]] = {}
    for entry in filter(_is_undeclared, named):
        if target := entry["declaration"]["target"]:
            by_claim.setdefault(Accuracy(**entry["declaration"]["accuracy"]).flags, []).append(target)
    if declared := [entry["name"] for entry in named if not _is_undeclared(entry)]:
        by_claim.setdefault(next(iter(by_claim), ""), []).extend(declared)
    return [shlex.join([*start, *targets, *flags.split(), *options]) for flags, targets in by_claim.items()]


def _named(entries: list[Json]) -> list[Json]:
    """Work out which implementations to name. Naming one makes it decide the exit status, and be timed however slow."""
    spared = any("name it" in row["reason"] for entry in entries for row in entry.get("timings", []))
    if all(entry["decides"] for entry in entries) and not spared:
        return entries
    # A run of everything has the plain implementations in it. Otherwise, rivals were put beside the user's targets.
    plain = [entry["name"] for entry in entries if entry["declaration"]["role"] == "plain"]
    beside_gpu = plain == ["reference"] and entries[0]["declaration"].get("device") == "cuda"
    everything = (plain and not beside_gpu) or not _is_users(entries[0])
    return [] if everything else list(filter(_is_users, entries))


def _beyond_commands(record: Record) -> list[str]:
    notes = []
    for entry in filter(_is_undeclared, record.implementations):
        declaration = entry["declaration"]
        if not declaration["target"]:
            notes.append(f"{entry['name']} was a function with no file of its own: pass it to molgauge.{record.kind}.")
        elif any(declaration[key] for key in ("options", "limits", "waive")):
            notes.append(f"{entry['name']} was declared in Python, with terms that the record holds.")
    timings = (row for entry in record.implementations for row in entry.get("timings", []))
    if not record.files and any(not workload_of(row) for row in timings):
        notes.append("The inputs were not the method's workloads: pass them to molgauge.bench.")
    return notes


def _timeout(record: Record) -> list[str]:
    timeout = float(record.settings["timeout"])
    return [] if timeout == TIMEOUT else ["--timeout", f"{timeout:g}"]


def _is_users(entry: Json) -> bool:
    return bool(entry["declaration"]["role"] == "user")


def _is_undeclared(entry: Json) -> bool:
    """Whether it was given as a function, or as FILE.py:NAME or MODULE:NAME, so that its name would find nothing."""
    if entry["declaration"].get("command"):
        return False
    name, target = entry["name"], entry["declaration"]["target"]
    from_python = target.startswith("/") and target.endswith(f".py:{name}")
    return _is_users(entry) and (not target or name.startswith(target) or from_python)
