"""The suites, under asv itself."""

import json
import re
import shutil
from pathlib import Path

import pytest

from molgauge import catalog
from molgauge.asv.scaffold import files
from molgauge.asv.tracked import Tracked
from molgauge.declare.project import Project
from molgauge.declare.registry import Registry
from molgauge.engine.revisions.git import Repository, git

ROOT = Path(__file__).parents[2]
METHOD = '[methods]\ntoy = "toy.py:toy"\n'
MINE = '[implementations.mine]\nmethod = "toy"\ntarget = "kernels.fast:f"\ntolerance = 0.01\n'
STUDY = """
    import molgauge
    from kernels.fast import ERROR

    fit = molgauge.Study(
        "fit",
        lambda scale, seed, data: {"errors": [{"model": "linear", "far": ERROR}]},
        [molgauge.Claim("It fits.", published=1.0, measure=lambda tables: tables["errors"][0]["far"], within=1)],
        seed=1,
        tables={"errors": molgauge.Table("Errors", errors=True)},
    )
"""


def kernel(bias=0.0, pause=0.0, error=1.0, first="pass"):
    return f"""
        import time
        import numpy as np
        ERROR = {error}
        def f(xyz, factor):
            {first}
            time.sleep({pause})
            return factor * np.linalg.norm(xyz, axis=1) + {bias}
    """


def column(points, key):
    return [point[key] for point in points]


@pytest.fixture
def toy(repository):
    """A project in the src layout, whose working tree is importable as under an editable install."""
    shutil.copy(ROOT / "tests" / "toy.py", repository.folder)
    repository.write("molgauge.toml", METHOD + MINE)
    repository.write("src/kernels/__init__.py", "")
    repository.write("src/kernels/fast.py", kernel())
    repository.add_suites()
    repository.environment["PYTHONPATH"] = str(repository.folder / "src")
    return repository


def test_our_files_are_those_that_a_project_gets():
    ours = files(Project.around(ROOT))
    assert {name: (ROOT / name).read_text(encoding="utf-8") for name in ours} == ours


def test_project_in_a_subfolder_is_told_where_its_repository_is(tmp_path):
    git(tmp_path, "init", "-q")
    (tmp_path / "a" / "b").mkdir(parents=True)
    configuration = json.loads(files(Project(tmp_path / "a" / "b"))["asv.conf.json"])
    assert (configuration["project"], configuration["repo"]) == ("b", "../..")


@pytest.mark.slow
def test_each_commit_is_measured_with_its_own_code_and_never_the_working_trees(toy):
    toy.write("study.py", STUDY)
    toy.write("molgauge.toml", METHOD + MINE + '[studies]\nfit = "study.py:fit"\n')
    for subject, code in ("exact", kernel()), ("biased", kernel(0.001, 0.01, 2.0)), ("wrong", kernel(5, error=2.0)):
        toy.write("src/kernels/fast.py", code)
        toy.commit(subject)
    toy.write("src/kernels/fast.py", kernel(error=99.0, first="raise RuntimeError('the working tree ran')"))
    before = git(toy.folder, "status", "--porcelain")

    output = toy.asv("run", "ALL", "-e", "-a", "rounds=1", "-b", "_50$", "-b", "fit", status=2)
    assert "working tree ran" not in output
    assert git(toy.folder, "status", "--porcelain") == before
    points = toy.points()
    assert column(points["fit.errors.track_cell_linear_far"], "value") == [1.0, 2.0, 2.0]
    assert column(points["fit.errors.track_cell_linear_far"], "change") == ["", "worse", ""]
    floor, *errors = column(points["toy.mine.track_error_cloud_50"], "value")
    assert (1e-14 < floor < 1e-11, errors) == (True, pytest.approx([0.001, 5]))
    for name in "time", "track_ratio", "track_memory":
        assert column(points[f"toy.mine.{name}_cloud_50"], "status") == ["measured", "measured", "failed"]
        assert points[f"toy.mine.{name}_cloud_50"][2]["reason"].startswith("mine is wrong")
    assert points["toy.mine.time_cloud_50"][1]["value"] >= 0.01

    toy.asv("publish")
    index = json.loads((toy.folder / ".asv/html/index.json").read_bytes())
    graph = json.loads(next((toy.folder / ".asv/html/graphs").rglob("fit.errors.*.json")).read_bytes())
    assert (set(points) <= set(index["benchmarks"]), [value for _, value in graph]) == (True, [1.0, 2.0, 2.0])

    toy.write("study.py", STUDY.replace('"far": ERROR', '"far": 1 / 0'))
    toy.commit("a broken study")
    toy.asv("run", "HEAD^!", "-b", "fit", status=2)
    assert "ZeroDivisionError" in toy.points()["fit.errors.track_cell_linear_far"][-1]["reason"]


@pytest.mark.slow
def test_continuous_passes_what_the_parent_lacks_and_fails_a_larger_error(toy):
    toy.commit("one")
    new = MINE.replace("mine", "new")
    gpu = MINE.replace("mine", "gpu") + 'device = "cuda"\n'
    toy.write("molgauge.toml", METHOD + MINE + new + gpu)
    toy.commit("two more")
    toy.environment |= {"CUDA_VISIBLE_DEVICES": "", "NUMBA_ENABLE_CUDASIM": "0"}
    output = toy.asv("continuous", "-e", "HEAD", "-b", "(new|gpu).*error_cloud_50$")
    assert "in need of a CUDA GPU" in output
    points = toy.points()
    assert column(points["toy.new.track_error_cloud_50"], "reason") == ["this commit does not declare it", ""]
    assert "in need of a CUDA GPU" in points["toy.gpu.track_error_cloud_50"][1]["reason"]

    toy.write("src/kernels/fast.py", kernel(bias=0.001))
    toy.commit("biased")
    assert "PERFORMANCE DECREASED" in toy.asv("continuous", "HEAD", "-b", "mine.*error_cloud_50$", status=1)


@pytest.mark.slow
def test_gpu_has_a_speedup_with_transfers_too(toy):
    slow_transfers = """
        import time
        import numpy as np
        from numba import cuda
        def f(xyz, factor):
            result = cuda.to_device(factor * np.linalg.norm(xyz.copy_to_host(), axis=1))
            result.copy_to_host = lambda: (time.sleep(0.02), np.from_dlpack(result))[1]
            return result
    """
    toy.write("src/kernels/fast.py", slow_transfers)
    toy.write("molgauge.toml", METHOD + MINE + 'device = "cuda"\n')
    toy.commit("one")
    toy.environment["NUMBA_ENABLE_CUDASIM"] = "1"
    toy.asv("run", "HEAD^!", "-b", "mine.track_ratio_cloud_50(_over.*)?$")
    ratios = {
        name.removeprefix("toy.mine.track_ratio_cloud_50"): each[0]["value"] for name, each in toy.points().items()
    }
    assert ratios["_over_its_reference_with_transfers"] > 5 * ratios[""]


@pytest.mark.slow
def test_cache_gains_nothing(toy):
    remembering = """
        import time
        import numpy as np
        seen = set()
        def f(xyz, factor):
            time.sleep(0 if xyz.tobytes() in seen else 0.02)
            seen.add(xyz.tobytes())
            return factor * np.linalg.norm(xyz, axis=1)
    """
    toy.write("src/kernels/fast.py", remembering)
    head = toy.commit("cached")
    toy.asv("run", "--python=same", "--set-commit-hash", head, "-a", "rounds=1", "-b", "time_cloud_50$")
    assert toy.points()["toy.mine.time_cloud_50"][0]["value"] >= 0.02


@pytest.mark.slow
def test_working_trees_declaration_serves_older_commits_and_a_stray_path_fails(toy):
    (toy.folder / "molgauge.toml").unlink()
    (toy.folder / "src/kernels/fast.py").unlink()
    toy.commit("no kernel")
    toy.write("src/kernels/fast.py", kernel(bias=0.001))
    toy.commit("a kernel")
    toy.write("molgauge.toml", METHOD + MINE)
    toy.write("extra.py", "")
    load = f"import sys; sys.modules['x'] = x = type(sys)('x'); x.__file__ = {str(toy.folder / 'extra.py')!r}"
    toy.write("src/kernels/fast.py", kernel(first=load))
    toy.commit("a path to the working tree")
    toy.asv("run", "ALL", "-b", "error_cloud_50$", status=2)
    absent, served, stray = toy.points()["toy.mine.track_error_cloud_50"]
    assert (absent["status"], absent["reason"]) == ("skipped", "this commit does not have it")
    assert served["value"] == pytest.approx(0.001)
    assert stray["reason"] == f"it loaded code from outside the commit: {toy.folder / 'extra.py'}"


@pytest.mark.slow
def test_command_is_built_for_each_commit_and_a_failed_build_says_why(repository):
    shutil.copytree(ROOT / "examples" / "sasa-c", repository.folder / "inner")
    repository.add_suites("inner")
    repository.commit("builds")
    repository.write("inner/main.c", "not C")
    repository.commit("does not build")
    name = next(
        name
        for name, entry in Project.around(repository.folder / "inner").implementations.items()
        if "command" in entry.value
    )
    benchmark = Tracked("time", "sasa", name, "proteins-609").name
    repository.asv("run", "ALL", "--quick", "-b", benchmark, status=2, inner="inner")
    built, broken = repository.points("inner")[benchmark]
    assert (built["status"], broken["status"]) == ("measured", "failed")
    assert "ended with status" in broken["reason"]


@pytest.mark.slow
def test_project_that_declares_nothing_is_an_error(repository):
    repository.add_suites()
    repository.commit("empty")
    assert "declares nothing to track" in repository.asv("run", status=1)


@pytest.mark.slow
def test_every_suite_of_ours_runs(repository):
    Repository(ROOT).export_working_tree(repository.folder)
    repository.commit("the working tree")
    own = Registry(catalog.methods(), ROOT).own()
    # Each number takes a process. Timing an implementation reads its memory and error too, and larger inputs and the
    # other ratios run the same code.
    times = [Tracked("time", m.name, each.name, "{}-{}".format(*m.smallest_workload())).name for m, each in own]
    others = [f"sasa.cpu.track_{quantity}_proteins_609" for quantity in ("ratio", "memory", "error")]
    chosen = [f"{re.escape(name)}$" for name in (*times, *others)]
    repository.asv("run", "HEAD^!", "--quick", "-e", "-b", "|".join([*chosen, r"\.track_cell"]))

    points = {name: point for name, (point,) in repository.points().items()}
    expected = {name: "skipped" if each.missing else "measured" for name, (_, each) in zip(times, own, strict=True)}
    expected |= dict.fromkeys(others, "measured")
    assert {name: points[name]["status"] for name in expected} == expected
    cells = {name: point["value"] for name, point in points.items() if re.match(r"chain_size\.errors\.", name)}
    assert (len(cells), cells["chain_size.errors.track_cell_linear_in_range"]) == (8, pytest.approx(16.571, abs=1e-3))
