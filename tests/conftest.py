import os
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PREAMBLE = "import os, sys, time\nimport numpy as np\nfrom tests.toy import lengths\n"

pytest_plugins = ["tests.shortcuts"]
# Idle threads would spin on the core that another test has, in every process that a test starts.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_WAIT_POLICY", "passive")
# A shell's background job ignores Ctrl-C, and so would every process that a test interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption("--seeds", type=int, help="give each faulty and sound subject the whole check, on so many seeds")
    parser.addoption("--briefly", action="store_true", help="with --seeds: fewer repeats, and a shared worker")


class Project:
    """A throwaway project, with the toy method installed as a plugin."""

    def __init__(self, folder):
        self.folder = folder
        self.write("site/toy-1.dist-info/METADATA", "Name: toy\nVersion: 1\n")
        self.write("site/toy-1.dist-info/entry_points.txt", "[molgauge.methods]\ntoy = tests.toy:toy\n")
        self.environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(ROOT), str(folder / "site")])}

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(textwrap.dedent(text), encoding="utf-8")

    def kernel(self, body, name="kernel.py"):
        """Write a toy implementation with this body, and return its target."""
        body = textwrap.indent(textwrap.dedent(body), "    ")
        self.write(name, f"{PREAMBLE}state = {{}}\ndef f(xyz, factor):\n{body}\n    return lengths(xyz, factor)\n")
        return f"{name}:f"

    def start(self, *arguments, **settings):
        command = [sys.executable, "-m", "molgauge", *arguments]
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        return subprocess.Popen(command, cwd=self.folder, env=self.environment, **streams | settings)

    def run(self, *arguments):
        with self.start(*arguments) as process:
            stdout, stderr = process.communicate()
        return subprocess.CompletedProcess(arguments, process.returncode, stdout, stderr)


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("MOLGAUGE_DATA", raising=False)
    made = Project(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "site")
    return made
