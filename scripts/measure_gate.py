"""How often `molgauge compare` and `asv continuous` catch a 10% slowdown, and how often they blame unchanged code.

    python -m scripts.measure_gate METHOD TRIALS LOG

Both gates get the same commits, in turns, while another process keeps a core busy. Each trial is added to LOG, from
which an interrupted run goes on. A trial counts as an alarm if the gate exits 1, on whichever workload.
"""

import json
import os
import pickle
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
import psutil

from molgauge import catalog
from molgauge.asv.scaffold import files
from molgauge.declare.arguments import live
from molgauge.declare.method import Method
from molgauge.declare.project import Project
from molgauge.engine.revisions.git import git

SLOWDOWNS = {"base": 0.0, "unchanged": 0.0, "slower": 0.1}
KERNEL = '''"""{name}"""
from time import thread_time
from {module} import {function}

def kernel(*args):
    start = thread_time()
    result = {function}(*args)
    end = start + (thread_time() - start) * {factor}
    while thread_time() < end:
        pass
    return result
'''
# A benchmark as asv's users write one, with all of asv's defaults.
SUITE = """import os, pickle, subprocess
class Suite:
    params = {names!r}
    def setup(self, name):
        self.args, names = pickle.loads(open({inputs!r}, "rb").read())[name], {{}}
        exec(subprocess.check_output(["git", "-C", {folder!r}, "show", os.environ["ASV_COMMIT"] + ":kernel.py"]), names)
        self.kernel = names["kernel"]
    def time_kernel(self, name):
        self.kernel(*self.args)
"""
GATES = {
    "molgauge": ["molgauge", "compare", "--json", "comparison.json", "base"],
    "asv": ["asv", "continuous", "--factor", "1.05", "--machine", "gate", "base"],
}


def make_repository(method: Method, folder: Path) -> None:
    git(folder, "init", "--quiet")
    inputs = {name: live(args) for name, args in method.workload_inputs().items()}
    (folder / "benchmarks").mkdir()
    (folder / "inputs").write_bytes(pickle.dumps(inputs))
    texts = files(Project(folder)) | {
        "benchmarks/declared.py": SUITE.format(names=list(inputs), inputs=str(folder / "inputs"), folder=str(folder)),
        "molgauge.toml": f'[implementations.kernel]\nmethod = "{method.name}"\ntarget = "kernel.py:kernel"\n',
    }
    for name, text in texts.items():
        (folder / name).write_text(text)
    reference = {"module": method.reference.__module__, "function": method.reference.__name__}
    for name, slowdown in SLOWDOWNS.items():
        (folder / "kernel.py").write_text(KERNEL.format(name=name, factor=1 + slowdown, **reference))
        git(folder, "add", "kernel.py", "molgauge.toml")
        git(folder, "-c", "user.name=gate", "-c", "user.email=gate@example.org", "commit", "--message", name)
        git(folder, "tag", name)


def run(command: list[str], folder: Path) -> subprocess.CompletedProcess[str]:
    variables = os.environ | {"HOME": str(folder)}  # where asv keeps its description of the machine
    return subprocess.run([sys.executable, "-m", *command], cwd=folder, env=variables, capture_output=True, text=True)


def trial(gate: str, commit: str, folder: Path) -> dict[str, object]:
    started, load = time.monotonic(), psutil.getloadavg()[0]
    done = run([*GATES[gate], commit], folder)
    row = {"gate": gate, "commit": commit, "status": done.returncode, "seconds": time.monotonic() - started}
    if done.returncode not in (0, 1):
        raise RuntimeError(done.stdout + done.stderr)
    timings = json.loads((folder / "comparison.json").read_text())["implementations"][0] if gate == "molgauge" else {}
    return row | {"load": load, "undecided": timings.get("verdict") == "undecided", "timings": timings.get("timings")}


def summary(log: Path) -> pd.DataFrame:
    trials = pd.read_json(log, lines=True).groupby(["gate", "commit"])
    return trials.agg(
        trials=("status", "size"),
        alarms=("status", "sum"),
        undecided=("undecided", "sum"),
        median_seconds=("seconds", "median"),
        most_seconds=("seconds", "max"),
        median_load=("load", "median"),
    ).round(1)


def main(name: str, trials: int, log: Path) -> None:
    cases = [(gate, commit) for gate in GATES for commit in ("unchanged", "slower")]
    done = len(log.read_text().splitlines()) // len(cases) if log.exists() else 0
    with tempfile.TemporaryDirectory() as scratch, subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            folder = Path(scratch)
            make_repository(next(method for method in catalog.methods() if method.name == name), folder)
            run(["asv", "machine", "--machine", "gate", "--yes"], folder).check_returncode()
            for _ in range(done, trials):
                rows = [trial(*case, folder) for case in random.sample(cases, len(cases))]
                with log.open("a") as stream:
                    stream.writelines(json.dumps(row) + "\n" for row in rows)
        finally:
            busy.kill()
    print(summary(log).to_string())


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3]))
