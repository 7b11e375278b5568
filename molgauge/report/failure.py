"""One failure as text: the law, the input, and the expected and actual values."""

import math
import shlex
import textwrap
from collections import defaultdict

import numpy as np

from molgauge.declare.record import Json
from molgauge.report.text import counted, table

MOST_NUMBERS_SHOWN, MOST_CHANGED_NUMBERS_SHOWN = 270, 50
MOST_OTHER_MISHAPS = 4


def failure_text(method: Json, row: Json) -> str:
    failure = row["failure"]
    summary = failure["summary"]
    lines = [f"{summary[:1].upper()}{summary[1:].removesuffix('.')}.", textwrap.indent(failure.get("detail", ""), "  ")]
    if failure["input"]:
        lines.append(_input(method, f"Input ({_origin(method, failure)})", failure["input"]))
    if failure.get("changed_input") and _numbers(failure["changed_input"]) <= MOST_CHANGED_NUMBERS_SHOWN:
        lines.append(_input(method, "Changed to", failure["changed_input"]))
    if failure.get("values"):
        lines.append(_values(method, failure))
    lines += _elsewhere(failure)
    if failure["intermittent"]:
        lines.append("It fails only now and then, so a replay tries many times.")
    elif failure["prelude"] and failure["confirmed"]:
        lines.append(f"It fails only after {counted(len(failure['prelude']), 'earlier call')}, which a replay repeats.")
    if "file" in failure:
        lines.append(f"Repeat it: {replay_command(failure)}")
    elif "unsaved" in failure:
        lines.append(f"It could not be saved in {failure['unsaved']}.")
    return f"FAILED {row['law']}: {row['statement']}\n" + textwrap.indent("\n".join(filter(None, lines)), "  ")


def replay_command(failure: Json) -> str:
    return f"molgauge replay {shlex.quote(failure['file'])}"


def _elsewhere(failure: Json) -> list[str]:
    """Name the other kinds of input that broke the same law, by what happened."""
    kinds = defaultdict(list)
    for kind, summary in failure["elsewhere"].items():
        kinds[summary].append(kind)
    lines = [f"On {'; '.join(names)}: it {summary}" for summary, names in kinds.items()]
    return [textwrap.shorten(line, 200, placeholder=" ...") for line in lines[:MOST_OTHER_MISHAPS]]


def _numbers(stored: list[Json]) -> int:
    return sum(_numbers(each["parts"]) if "parts" in each else math.prod(each.get("shape", ())) for each in stored)


def _as_python(argument: Json) -> str:
    if "seed" in argument:
        return f"numpy.random.default_rng({argument['seed']})"
    if "parts" in argument:
        return f"[{', '.join(map(_as_python, argument['parts']))}]"
    return repr(np.array(argument["values"], dtype=argument["dtype"]).tolist())


def _origin(method: Json, failure: Json) -> str:
    rows, before = failure["size"], failure["shrunk_from"]
    shrunk = f", shrunk from {before:,}" if before and before > rows else ""
    return f"{failure['kind']}; {counted(rows, method['item'])}{shrunk}"


def _input(method: Json, heading: str, stored: list[Json]) -> str:
    if _numbers(stored) > MOST_NUMBERS_SHOWN:
        return f"{heading} is too long to show; the saved failure has it."
    lines = [f"{heading}:"]
    for name, argument in zip(method["parameters"], stored, strict=True):
        text = _as_python(argument)
        lines.append(f"  {name} = " + (text if len(text) < 90 else text.replace("], ", "],\n" + " " * (len(name) + 6))))
    return "\n".join(lines)


def _values(method: Json, failure: Json) -> str:
    expected = "expected" if failure["relation"] == "equal" else f"expected {failure['relation']}"
    first = failure["values"][0]
    headers = [
        "value" if first["name"] else method["item"] if len(first["index"]) == 1 else "index",
        expected,
        "actual",
        "off by",
    ]
    rows = [
        [
            value["name"] or ", ".join(map(str, value["index"])),
            f"{float(value['expected']):.10g}",
            f"{float(value['actual']):.10g}",
            f"{float(value['actual']) - float(value['expected']):+.3g}",
            "" if value["allowed"] is None else f"{float(value['allowed']):.2g}",
        ]
        for value in failure["values"]
    ]
    worst = f"The worst of {failure['values_in_all']:,} values:\n" * (len(rows) < failure["values_in_all"])
    return worst + table([*headers, "allowed"], rows, right=[*headers, "allowed"])
