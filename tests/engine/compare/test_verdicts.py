import importlib
import json
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import molgauge
from tests.repository import DECLARATION

slow = pytest.mark.slow
WRONG = "if len(xyz) == 40: return 1.01 * lengths(xyz, factor)"
LEARNED = "return lengths(xyz, factor) + {}"


def test_unchanged_code_passes_and_nothing_of_the_users_is_touched(repository):
    repository.write("staged.txt", "staged")
    repository.git("add", "staged.txt")
    repository.write("staged.txt", "edited since")
    before = repository.state()
    done = repository.compare()
    assert (done.returncode, done.changes) == (0, {})
    assert repository.state() == before
    mine = done.entries["toy/mine"]
    assert [len(row["ratios"]) >= 3 for row in mine["timings"]] == [True, True]
    assert mine["proof"]["base"] == mine["proof"]["head"] and list(mine["proof"]["base"]) == ["kernel.py"]


def test_slowdown_fails_and_every_view_says_so(repository):
    repository.kernel("time.sleep(0.003)")
    markdown, saved = repository.folder / ".molgauge" / "comment.md", repository.folder / ".molgauge" / "record.json"
    done = repository.compare("HEAD", "--markdown", markdown)
    assert (done.returncode, done.changes) == (1, {"toy/mine/slower": "failed"})
    assert "--accept toy/mine/slower" in done.stdout
    page = MarkdownIt("gfm-like", {"linkify": False}).render(markdown.read_text())
    assert "Worse: toy/mine." in page and "<td>✗ slower</td>" in page and "href" not in page
    saved.write_text(json.dumps(done.record))
    record = molgauge.Record.load(saved)
    assert "slower" in set(record.to_frame()["status"])
    molgauge.write_report([record], repository.folder / "report")
    assert "Worse: toy/mine." in (repository.folder / "report" / "index.html").read_text()


def test_faster_but_wrong_fails_with_a_case_that_replays(repository):
    repository.kernel("time.sleep(0.003)")
    base = repository.commit()
    repository.kernel(WRONG)
    done = repository.compare(base, repository.commit(), "--accept", "toy/mine/law/reference")
    assert (done.returncode, done.changes["toy/mine/law/reference"]) == (1, "failed")
    file = done.stdout.partition("molgauge replay ")[2].split()[0]
    assert repository.project.run("replay", file).returncode == 1
    repository.kernel("pass")
    assert repository.project.run("replay", file).returncode == 0


@slow
def test_shared_failure_is_reported_and_hides_no_new_one(repository):
    old = "if len(xyz) == 3: return 2 * lengths(xyz, factor)"
    repository.kernel(old)
    repository.commit()
    done = repository.compare()
    assert (done.returncode, done.changes["toy/mine/law/reference"]) == (0, "shared")
    assert set(done.changes.values()) == {"shared"}
    repository.kernel(f"{old}\n{WRONG}")
    done = repository.compare()
    assert (done.returncode, done.changes["toy/mine/law/reference"]) == (1, "failed")


@slow
@pytest.mark.parametrize(
    "fault",
    [
        "if np.random.random() < 0.02: return 2 * lengths(xyz, factor)",
        "state['calls'] = state.get('calls', 0) + 1\nif state['calls'] == 30: return 2 * lengths(xyz, factor)",
    ],
    ids=["race", "state"],
)
def test_shared_failure_that_comes_only_at_times_is_not_blamed(repository, fault):
    repository.kernel(fault)
    repository.commit()
    done = repository.compare()
    assert (done.returncode, set(done.changes.values())) == (0, {"shared"})


@slow
@pytest.mark.parametrize("fault", ["return lengths(xyz, 1)", "os.abort()"])
def test_fault_on_timed_inputs_alone_fails(repository, fault):
    repository.kernel(f"if len(xyz) == 500: {fault}")
    done = repository.compare()
    assert (done.returncode, done.changes) == (1, {"toy/mine/input/cloud-500": "failed"})


@slow
@pytest.mark.parametrize(("base", "head", "changes"), [(0.1, 0.11, {"toy/mine/error": "failed"}), (0.1, 0.05, {})])
def test_error_within_the_claim_must_not_grow(repository, base, head, changes):
    repository.declare("tolerance = 1")
    repository.kernel(LEARNED.format(base))
    repository.commit()
    repository.kernel(LEARNED.format(head))
    assert repository.compare().changes == changes


@slow
def test_round_off_is_no_larger_error(repository):
    repository.kernel("return lengths(xyz, factor) * (1 + 4e-16)")
    assert repository.compare().returncode == 0


@slow
def test_retreats_fail_until_each_is_accepted(repository):
    terms = 'tolerance = 1\nwaive = { mirror = "no time" }\n'
    repository.declare(terms)
    repository.kernel(LEARNED.format(0.1))
    done = repository.compare("HEAD", "--accept", "toy/mine/accuracy")
    accepted = {"toy/mine/accuracy": "accepted", "toy/mine/error": "accepted"}
    assert (done.returncode, done.changes) == (1, accepted | {"toy/mine/waive/mirror": "failed"})
    repository.declare(terms + '[accept]\n"toy/mine/accuracy" = "learned now"\n"toy/mine/waive/mirror" = "agreed"\n')
    done = repository.compare()
    assert done.returncode == 0 and "accepted: learned now" in done.stdout
    repository.commit()
    repository.kernel(LEARNED.format(0.2))
    assert repository.compare().changes == {"toy/mine/error": "failed"}  # what BASE accepted excuses nothing more


@slow
def test_removal_fails_until_it_is_accepted(repository):
    repository.write("molgauge.toml", DECLARATION + DECLARATION.replace("mine", "other"))
    repository.commit()
    repository.declare()
    assert repository.compare("HEAD", "--only", "other").changes == {"toy/other/removed": "failed"}
    assert repository.compare("HEAD", "--accept", "toy/other/removed").returncode == 0
    (repository.folder / "molgauge.toml").unlink()
    done = repository.compare("HEAD", "--accept", "toy/other/removed", "--accept", "toy/mine/removed")
    assert (done.returncode, set(done.changes.values())) == (2, {"accepted"})  # nothing is left to measure


@slow
@pytest.mark.parametrize(
    ("file", "text"),
    [("kernel.py", "import nothing_of_the_kind"), ("kernel.py", "g = 1"), ("molgauge.toml", 'build = "exit 3"')],
)
def test_what_stops_running_fails(repository, file, text):
    if "build" in text:
        repository.write("molgauge.toml", f'build = "true"\n{DECLARATION}')
        repository.commit()
    repository.write(file, f"{text}\n{DECLARATION * file.endswith('.toml')}")
    done = repository.compare()
    assert (done.returncode, [name.rpartition("/")[2] for name in done.changes]) == (1, ["stopped"])


@slow
def test_gpu_that_is_lost_or_required_fails(repository, tmp_path_factory):
    driver = tmp_path_factory.mktemp("driver")
    (driver / "driver.c").write_text("int cuInit(unsigned flags) { return 100; } /* no device */")
    subprocess.run(["cc", "-shared", "-o", "libcuda.so.1", "driver.c"], cwd=driver, check=True)
    repository.project.environment.pop("CUDA_VISIBLE_DEVICES", None)
    repository.declare(DECLARATION.replace("mine", "gpu") + 'device = "cuda"\n')
    repository.commit()
    repository.project.environment["LD_LIBRARY_PATH"] = str(driver)
    done = repository.compare("HEAD", "--only", "cuda")
    assert (done.returncode, done.changes) == (1, {"toy/gpu/stopped": "failed"})
    repository.project.environment["CUDA_VISIBLE_DEVICES"] = ""  # hidden on purpose
    done = repository.compare()
    assert done.returncode == 0 and "toy/gpu was not compared: it is in need of a CUDA GPU" in done.stdout
    assert repository.compare("HEAD", "--only", "gpu").returncode == 2
    assert repository.compare("HEAD", "--only", "gpu", "--require", "cuda").changes == {"toy/gpu/required": "failed"}


@slow
def test_heads_declaration_serves_a_base_with_none(repository):
    (repository.folder / "molgauge.toml").unlink()
    repository.commit()
    repository.declare()
    repository.kernel("time.sleep(0.003)")
    assert repository.compare().changes == {"toy/mine/slower": "failed"}


@slow
def test_new_implementation_is_checked(repository):
    repository.declare(DECLARATION.replace("mine", "new").replace("kernel", "new"))
    repository.kernel("pass", "new.py")
    done = repository.compare("HEAD", "--only", "new")
    assert done.returncode == 0 and "Nothing was timed" in done.stdout
    repository.kernel(WRONG, "new.py")
    assert repository.compare("HEAD", "--only", "new").returncode == 1


@slow
def test_noise_is_said_and_exits_0(repository):
    # Each launch has a speed of its own, and the sides take turns at being the slow one.
    repository.write(
        "kernel.py",
        """
        import os, pathlib, time
        from tests.toy import lengths
        launches = pathlib.Path("launches")
        launches.write_text(launches.read_text() + "." if launches.exists() else "." * ("/head/" in os.getcwd()))
        pause = 0.0002 * 30 ** (len(launches.read_text()) % 2)
        def f(xyz, factor):
            time.sleep(pause)
            return lengths(xyz, factor)
        """,
    )
    repository.commit()
    done = repository.compare()
    assert (done.returncode, done.entries["toy/mine"]["verdict"]) == (0, "undecided")
    assert done.stdout.splitlines()[-1].startswith("Too noisy to decide")


@slow
@pytest.mark.parametrize(
    ("file", "text", "words"),
    [
        ("molgauge.toml", "", "neither revision declares anything"),
        ("kernel.py", "import nothing_of_the_kind", "Nothing was measured"),
        ("pyproject.toml", "<<<<<<< HEAD", "cannot be read as TOML"),
        ("molgauge.toml", DECLARATION.replace("kernel.py:f", "tests.toy:lengths"), "none of the code that HEAD ran"),
    ],
)
def test_measuring_nothing_exits_2(repository, file, text, words):
    repository.write(file, text)
    repository.commit()
    done = repository.compare()
    assert done.returncode == 2 and words in done.stdout + done.stderr


@slow
@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["mian"], "no commit 'mian'"),
        (["HEAD", "--only", "mien"], "Did you mean 'mine'"),
        (["HEAD", "--threads=0"], "1 to"),
    ],
)
def test_wrong_call_names_its_cause(repository, arguments, words):
    done = repository.compare(*arguments)
    assert done.returncode == 2 and words in done.stderr


@slow
def test_rare_fault_that_both_have_on_a_workload_is_not_blamed(repository):
    # HEAD meets it first.
    rare = "state['large'] = state.get('large', 0) + (len(xyz) == 500)\n"
    repository.kernel(rare + "if state['large'] == (3 if '/head/' in __file__ else 300): raise OSError('rare')")
    repository.commit()
    assert repository.compare().changes == {"toy/mine/input/cloud-500": "shared"}


@slow
def test_wrong_number_is_new_where_base_gave_none(repository):
    repository.kernel("if len(xyz) in (40, 500): raise OSError('not yet')")
    repository.commit()
    repository.kernel("if len(xyz) == 40: return 2 * lengths(xyz, factor)")
    assert repository.compare().changes["toy/mine/law/reference"] == "failed"
    repository.kernel("if len(xyz) == 500: return 2 * lengths(xyz, factor)")
    assert repository.compare().changes["toy/mine/input/cloud-500"] == "failed"


@slow
def test_shared_hang_hides_no_later_law(repository):
    hang = "if not len(xyz): time.sleep(1e6)\n"
    repository.kernel(hang)
    repository.commit()
    repository.kernel(hang + "result = lengths(xyz, factor); xyz[:] = 0; return result")
    done = repository.compare("HEAD", "--timeout", "1")
    assert [done.changes[f"toy/mine/law/{law}"] for law in ("answers", "inputs-unchanged")] == ["shared", "failed"]


@slow
@pytest.mark.parametrize("base_build", ["", 'build = "false"\n'])
def test_base_that_does_not_build_still_has_its_promises(repository, base_build):
    repository.write("molgauge.toml", base_build + DECLARATION)
    repository.commit()
    repository.write("new.sh", "")
    repository.write("molgauge.toml", f'build = "sh new.sh"\n{DECLARATION}waive = {{ mirror = "why not" }}')
    done = repository.compare()
    assert done.changes == {"toy/mine/waive/mirror": "failed"}
    assert bool(done.entries["toy/mine"]["timings"]) == (not base_build)


@slow
def test_project_that_moves_is_followed(repository):
    (repository.folder / "new").mkdir()
    repository.git("mv", "molgauge.toml", "kernel.py", "new")
    repository.kernel("time.sleep(0.003)", "new/kernel.py")
    repository.project.folder = repository.folder / "new"
    assert repository.compare().changes == {"toy/mine/slower": "failed"}


@slow
def test_method_of_ones_own_cannot_be_weakened_unseen(repository):
    for file in (Path(__file__).parents[3] / "examples" / "rmsd").glob("*.*"):
        repository.write(file.name, file.read_text())
    repository.commit()
    lines = (repository.folder / "rmsd.py").read_text().splitlines()
    repository.write("rmsd.py", "\n".join(line for line in lines if "reflection" not in line and "laws=" not in line))
    done = repository.compare("HEAD", "--only", "kabsch")
    assert (done.returncode, done.changes) == (1, {"rmsd/reference": "failed", "rmsd/laws/rigid-motion": "failed"})


@slow
def test_python_interface_judges_by_heads_method_and_leaves_no_trace(repository, monkeypatch):
    method = "from dataclasses import replace\nfrom tests.toy import *\nown = replace(toy, name='own', reference={})"
    repository.write("own_method.py", method.format("lengths"))
    repository.write("molgauge.toml", f'methods.own = "own_method:own"\n{DECLARATION.replace("toy", "own")}')
    repository.commit()
    repository.write("own_method.py", method.format("lambda xyz, factor: 2 * lengths(xyz, factor)"))
    monkeypatch.syspath_prepend(repository.folder)
    loaded, path = importlib.import_module("own_method"), list(sys.path)
    record = molgauge.compare("HEAD", "HEAD", threshold=200, budget=3)
    assert record.passed and record.implementations[0]["changes"] == []
    assert sys.modules.pop("own_method") is loaded and sys.path == path
