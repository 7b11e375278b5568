import re
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest

import molgauge

ROOT = Path(__file__).parents[1]
FAULTY = "../kernels.py:without_reflection_correction"


def copied(project, name):
    """Copy an example, and return the steps of its build."""
    shutil.copytree(ROOT / "examples" / name, project.folder, dirs_exist_ok=True)
    return tomllib.loads((project.folder / "molgauge.toml").read_text()).get("build", "").split(" && ")


@pytest.mark.parametrize("page", ["extending.md", "other-languages.md"])
def test_docs_quote_the_examples_as_they_are(page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    quotes = re.findall(r"\]\(\.\./(examples/[^)]+)\):\n\n```\w+\n(.*?)```", text, re.S)
    assert quotes
    assert [file for file, code in quotes if code not in (ROOT / file).read_text(encoding="utf-8")] == []


def test_rmsd_check_tells_right_from_wrong(project, monkeypatch):
    copied(project, "rmsd")
    monkeypatch.chdir("site")
    right, wrong = molgauge.check("rmsd", "quaternion", FAULTY, seed=0).implementations
    assert [row["law"] for row in right["laws"] if row["status"] != "held"] == ["invalid-input"]
    (failed,) = [row for row in wrong["laws"] if row["failure"]]
    assert (failed["law"], failed["failure"]["size"], wrong["constant_factor"]) == ("reference", 4, None)


@pytest.mark.slow
def test_rmsd_is_timed(project):
    copied(project, "rmsd")
    frame = molgauge.bench("rmsd", seed=0).to_frame()
    assert (sorted(frame["rank"]), frame["largest_error"].max() < 1e-12) == ([1, 1, 2, 2], True)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["c", "c-ctypes"])
def test_c_kernel(project, name):
    for step in copied(project, "sasa-c"):
        subprocess.run(step, shell=True, check=True)
    record = molgauge.check("sasa", name, seed=0)
    assert record.passed, molgauge.summary(record)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "compiler"), [("fortran", "gfortran"), ("rust", "rustc")])
def test_rg_in_other_languages(project, name, compiler):
    if not shutil.which(compiler):
        pytest.skip(f"there is no {compiler}")
    (step,) = [step for step in copied(project, "rg") if step.startswith(compiler)]
    subprocess.run(step, shell=True, check=True)
    assert molgauge.check("rg", name, seed=0).passed
    points = {"points": ([[row, 0, 0] for row in range(1000)], [1] * 1000)}
    assert molgauge.bench("rg", name, inputs=points, alone=True).passed


@pytest.mark.slow
def test_rg_in_torch(project):
    pytest.importorskip("torch")
    copied(project, "rg")
    record = molgauge.check("rg", "torch", seed=0)
    assert record.passed, molgauge.summary(record)
