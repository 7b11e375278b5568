"""Small records of every kind, written out in full so that they need no run."""

import numpy as np

from molgauge.declare.accuracy import Accuracy
from molgauge.declare.implementation import Implementation
from molgauge.declare.record import Record, jsonable

PROVENANCE = {
    "time": "2027-01-04T11:40:11+00:00",
    "commit": "c0ffee" * 6 + "c0de",
    "versions": {"molgauge": "0.1.0", "numpy": "2.4.6"},
    "system": "Linux",
    "processor": "Abacus 9",
    "cores": 2,
}
METHOD = {"name": "toy", "parameters": ["xyz"], "item": "point", "unit": "Å"}
HASH = "ab12" * 16


def claim(text, published, measured, verdict="reproduced", **more):
    usual = {"interval": None, "unit": "", "agreement": "within 0.0001", "reason": ""}
    return {"claim": text, "published": published, "measured": measured, "verdict": verdict} | usual | more


def table(columns, rows, name="errors", title="Errors", caption=""):
    return {"name": name, "title": title, "caption": caption, "columns": columns, "rows": rows}


def series(kind, x, y, label="", **more):
    return jsonable({"kind": kind, "label": label, "x": x, "y": y} | more)


def panel(*drawn, **more):
    return {"title": "", "x_label": "N", "y_label": "R", "x_log": False, "y_log": False, "series": list(drawn)} | more


def figure(*panels, name="sizes", title="Sizes", caption=""):
    return {"name": name, "title": title, "caption": caption, "panels": list(panels)}


def study(**changes):
    entry = {
        "name": "walks",
        "title": "The size of random walks",
        "source": "A. Walker, a tutorial",
        "status": "done",
        "reason": "",
        "scale": "quick",
        "seed": 505,
        "seeds": [11, 505, 506, 507, 508],
        "seconds": 2.5,
        "claims": [
            claim("Size grows as the root of N", 0.5026, 0.502631, interval=[0.4971, 0.50312]),
            claim("The line errs", 16.571, 16.9, "supported at reduced scale or on other data", unit="%"),
            claim("The slope is one", 1.0, 1.0000003, "not reproduced", agreement="within 1e-09"),
            claim("The loss falls", "at most 1", "nan", "inconclusive at this scale or on these data"),
            claim("It is fast", 80, None, "not testable", reason="Their program was never released."),
        ],
        "choices": [{"question": "Which deviation?", "choice": "The sample's."}],
        "findings": ["Only the scaling law extrapolates."],
        "data": [{"name": "walks.npz", "sha256": HASH}],
        "tables": [table(["model", "error"], [["linear", 16.571183], ["scaling", -0.14312], ["none", "inf"]])],
        "figures": [],
    }
    settings = {"scale": "quick", "seed": 505, "command": "molgauge reproduce walks --seed 505"}
    return Record("study", {}, settings, [], PROVENANCE, [entry | changes])


def every_kind_of_series():
    x = np.arange(1.0, 41)
    return figure(
        panel(series("line", x, x**0.5, "mean", low=x**0.4, high=x**0.6), series("dashed", x, x, "theory"), y_log=True),
        panel(series("points", [1, 2, 3], [1e-9, 0, "nan"], "errors", low=[0, 0, 0], high=[1, 1, 1]), y_log=True),
        panel(series("bars", ["near", "far"], [1, 50], "line"), series("bars", ["far"], [0], "law"), y_log=True),
        panel(series("histogram", [0, 1, 2, 3], [1, 4, 2], "counts")),
        panel(series("path3d", np.cos(x), np.sin(x), z=x / 20)),
    )


def study_of(text):
    """Return a study with this text wherever its author has a say."""
    drawn = panel(series("bars", [text], [1], text), title=text, x_label=text, y_label=text)
    return study(
        **dict.fromkeys(["name", "title", "source", "reason"], text),
        status="broken",
        claims=[claim(text, text, 1, unit=text, agreement=text, reason=reason) for reason in (text, text, f"{text}.")],
        choices=[{"question": text, "choice": text}],
        findings=[text],
        data=[{"name": text, "sha256": HASH}],
        tables=[table([text], [[text]], text, text, text)] * 2,
        figures=[figure(drawn, name=text, title=text, caption=text)],
    )


def law(name, status="held", reason=""):
    failure = {
        "summary": "1 of 1 values is off",
        "kind": "cloud",
        "input": [{"dtype": "float64", "shape": [1, 3], "values": [[3.0, 4.0, 0.0]]}],
        "size": 1,
        "shrunk_from": 40,
        "relation": "equal",
        "values": [{"name": "", "index": [0], "expected": 5.0, "actual": "nan", "allowed": 1e-9}],
        "values_in_all": 1,
        **{"elsewhere": {}, "prelude": [], "intermittent": False, "confirmed": True},
    }
    row = {"law": name, "statement": f"It obeys {name}.", "status": status, "reason": reason, "cases": 9}
    return row | {"refused": {}, "left_out": {}, "failure": failure if status == "failed" else None}


def entry(name, *laws, role="user", target=None, accuracy=None, **more):
    declared = Implementation(name, name if target is None else target, accuracy or Accuracy(), role=role, root=".")
    return {
        "name": name,
        "accuracy": str(declared.accuracy),
        "declaration": jsonable(declared.to_json()),
        "decides": role != "peer",
        "verdict": "failed" if any(row["failure"] for row in laws) else "passed",
        "reason": "",
        "laws": list(laws),
    } | more


def timing(size, seconds, rank=1, error=0.1, **more):
    row = {"input": f"cloud-{size}", "size": size, "status": "timed", "reason": "", "rank": rank, "ratio": rank}
    if seconds is not None:
        row |= {"seconds": seconds, "low": seconds * 0.9, "high": seconds * 1.2, "peak_bytes": None}
        row |= {"mean_error": error, "largest_error": error}
    return row | more


def run(kind, *entries, **settings):
    usual = {"check": {"seed": 7, "thorough": False}, "bench": {"seed": 7, "threads": 1}, "replay": {}}[kind]
    return Record(kind, METHOD, usual | {"timeout": 30.0} | settings, list(entries), PROVENANCE)


def check():
    return run(
        "check",
        entry("cpu", law("shape"), law("mirror"), role="tuned"),
        entry("rival", law("shape", "waived", "lists only"), law("mirror", "failed"), role="peer"),
        entry("absent", role="peer", verdict="unavailable", reason="not installed: pip install absent"),
    )


def bench(error=0.1):
    untimed = timing(500, None, None, status="not timed", reason="a call takes 3 s; name it to time it")
    wrong = timing(50, 1e-6, None, error and "nan", status="wrong", reason="3 of 50 values are off")
    return run(
        "bench",
        entry("plain", law("shape"), role="plain", timings=[timing(50, 0.3, 2, error), untimed]),
        entry("cpu", law("shape"), role="tuned", timings=[timing(n, n / 1e7, 1, error and 0.0) for n in (50, 500)]),
        entry("rival", law("shape", "failed"), role="peer", timings=[wrong, timing(500, 2e-5, None, error)]),
    )
