"""The record of a check or a replay, as text."""

import textwrap
from collections import Counter, defaultdict

from molgauge.declare.record import Json, Record
from molgauge.report.failure import failure_text, replay_command
from molgauge.report.files import files_text, tally_text, worst_text
from molgauge.report.text import counted, paragraphs, table

STATUSES = ("held", "failed", "waived", "not run", "advice")
WORST_OF_EACH = 3  # files, for one of several implementations


def check_text(record: Record) -> str:
    entries = record.implementations
    repeat = f"Seed {record.settings['seed']}; --seed {record.settings['seed']} repeats this run."
    repeat *= not record.files.get("only")
    if len(entries) == 1:
        (entry,) = entries
        verdict = f"{verdict_text(record, entry)}\n{repeat}".strip()
        return paragraphs(_laws_table(entry), *_failures(record, entry), files_text(record), worst_text(entry), verdict)
    details = [_details(record, entry) for entry in entries if entry["laws"]]
    return paragraphs(*details, files_text(record), _verdicts_table(entries), repeat)


def replay_text(record: Record) -> str:
    parts = []
    for entry in record.implementations:
        parts += _failures(record, entry)
        for row in entry["laws"]:
            outcome = {
                "failed": "still fails",
                "held": "now refuses the input of" if row["refused"] else "now passes",
            }.get(row["status"], f"was not tried ({row['reason']}) on")
            parts.append(f"{entry['name']} {outcome} the law {row['law']}.")
    return paragraphs(*parts)


def limits_text(declaration: Json) -> str:
    limits = [
        f"{name} {float(low):g}" + f" to {float(high):g}" * (low != high)
        for name, (low, high) in declaration["limits"].items()
    ]
    return f" within {', '.join(limits)}" if limits else ""


def law_note(row: Json) -> str:
    """Say why a law did not run, or which of its inputs did not count."""
    notes = [row["reason"]] if row["status"] != "failed" else []
    if row["refused"]:
        notes.append(f"refused {', '.join(row['refused'])}")
    by_reason = defaultdict(list)
    for kind, reason in row["left_out"].items():
        by_reason[reason].append(kind)
    notes += [f"left out {', '.join(kinds)}: {reason}" for reason, kinds in by_reason.items()]
    return "; ".join(filter(None, notes))


def _laws_table(entry: Json) -> str:
    rows = []
    for row in entry["laws"]:
        first, *rest = textwrap.wrap(law_note(row), 70) or [""]
        status = row["status"].upper() if row["failure"] else row["status"]
        rows += [
            [row["law"], status, f"{row['cases']:,}" if row["cases"] else "", first],
            *(["", "", "", r] for r in rest),
        ]
    return table(["law", "result", "cases", "note"], rows, right=["cases"]) if rows else ""


def _failures(record: Record, entry: Json) -> list[str]:
    failed = [row for row in entry["laws"] if row["failure"]]
    return [failure_text(record.method, row) for row in failed]


def verdict_text(record: Record, entry: Json) -> str:
    name, claim = entry["name"], f"{record.method['name']} ({entry['accuracy']})"
    if not entry["laws"] or entry["verdict"] == "error" or ("files" in entry and entry["verdict"] == "unchecked"):
        return f"{name} was not checked: {entry['reason']}"
    counts = Counter(row["status"] for row in entry["laws"])
    tally = ", ".join(f"{counts[status]} {status}" for status in STATUSES if counts[status])
    verb = "FAILS" if entry["verdict"] == "failed" else "passes"
    scope = limits_text(entry["declaration"]) + " on the files" * record.files.get("only", False)
    lines = [f"{name} {verb} {claim}{scope}. Of {len(entry['laws'])} laws: {tally}."]
    if refusals := sum(sum(row["refused"].values()) for row in entry["laws"]):
        lines.append(f"It refused degenerate input in {counted(refusals, 'case')}, as it may.")
    return "\n".join([*lines, *filter(None, [tally_text(record, entry)]), *diagnosis_lines(entry)])


def diagnosis_lines(entry: Json) -> list[str]:
    lines = []
    if found := entry.get("constant_factor"):
        cause = f": {found['cause']}" if found["cause"] else ""
        lines.append(f"Its results are off by a constant factor, {_factor(found['factor'])} times the truth{cause}.")
    if met := entry.get("would_meet"):
        lines.append(f"It would meet the claim {met['flags'] or 'exact'}.")
    elif "would_meet" in entry:
        lines.append("No looser claim was found that it would meet.")
    return lines


def _factor(factor: float) -> str:
    return f"{factor:.10g}" if abs(factor - 1) < 1e-3 else f"{factor:.4g}"


def _details(record: Record, entry: Json) -> str:
    """Give one implementation of several its verdict, and what it did not hold. An unnamed peer gets a line a law."""
    lines, unrun = [verdict_text(record, entry)], defaultdict(list)
    for row in entry["laws"]:
        if row["failure"] and not entry["decides"]:
            command = f"\n    {replay_command(row['failure'])}" if "file" in row["failure"] else ""
            lines.append(f"  failed {row['law']} on {row['failure']['kind']}: {row['reason']}{command}")
        elif row["status"] in ("waived", "not run", "advice"):
            unrun[row["status"], row["reason"]].append(row["law"])
    lines += [f"  {status}: {', '.join(laws)} ({reason})" for (status, reason), laws in unrun.items()]
    left_out = {kind: reason for row in entry["laws"] for kind, reason in row["left_out"].items()}
    if left_out:
        lines.append("  " + law_note({"status": "", "reason": "", "refused": {}, "left_out": left_out}))
    failures = _failures(record, entry) if entry["decides"] else []
    return paragraphs("\n".join(lines), *failures, worst_text(entry, WORST_OF_EACH))


def _verdicts_table(entries: list[Json]) -> str:
    rows = []
    for entry in entries:
        counts = Counter(row["status"] for row in entry["laws"])
        verdict = {"passed": "passes", "failed": "FAILS"}.get(entry["verdict"], "not checked")
        aside = entry["verdict"] == "failed" and not entry["decides"]
        note = "a peer: does not set the exit status" if aside else entry["reason"].partition("\n")[0]
        rows.append([entry["name"], entry["accuracy"], verdict, *(counts[status] or "" for status in STATUSES), note])
    return table(["implementation", "claim", "verdict", *STATUSES, "note"], rows, right=STATUSES)
