"""Implementations that are commands."""

import io
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest

import molgauge
from molgauge import Implementation, Seed, UsageError
from molgauge.declare import generic
from molgauge.engine import exchange
from molgauge.engine.candidate import Candidate
from molgauge.engine.program import Program, ProgramError
from molgauge.engine.worker import Mishap
from molgauge.report.pages.commands import repeating
from tests.toy import lengths, toy

WORDS = ("{input}", "{output}", "{mode}")


@pytest.fixture(scope="module")
def subjects(tmp_path_factory):
    program = tmp_path_factory.mktemp("with space; $HOME") / "sub jects"
    subprocess.run(["cc", "-O1", "-o", program, Path(__file__).parents[1] / "programs/subjects.c", "-lm"], check=True)
    return program


def program(subjects, mode):
    return Program([f"./{subjects.name}", *WORDS], {"mode": mode}, str(subjects.parent), toy.example())


def implementation(subjects, mode):
    return Implementation(mode, command=[str(subjects), *WORDS], options={"mode": mode})


def declare(project, subjects, mode, more=""):
    (project.folder / "my program").unlink(missing_ok=True)
    (project.folder / "my program").symlink_to(subjects)
    table = f'method = "toy"\ncommand = {["./my program", *WORDS]}\noptions.mode = "{mode}"\n{more}'
    project.write("molgauge.toml", f"[implementations.mine]\n{table}")


def test_every_bit_survives(subjects):
    bits = np.random.default_rng(0).integers(-(2**63), 2**63, (500, 3))
    assert np.array_equal(program(subjects, "echo")(bits.view(np.float64).T, 1.0).T.view(np.int64), bits)


def test_input_is_as_documented():
    file = io.BytesIO()
    exchange.write_input(file, ([[[1, 2]]], 3, 4.0, Seed(2**53 - 1)), ([np.ones((1, 1))], 1.0, 1, Seed(0)))
    one, two, three = np.array([1.0, 2.0, 3.0]).view(np.int64)
    words = [*(3, 1, 1), *(1, 2, 1, 2, one, two), *(1, 0, three), *(2, 0, 4), *(2, 0, 2**53 - 1)]
    assert np.frombuffer(file.getvalue(), np.int64).tolist() == words
    with pytest.raises(ValueError, match="whole numbers"):
        exchange.write_input(file, (4.5,), (1,))


@pytest.mark.parametrize(
    ("mode", "manner", "cause"),
    [
        ("exit", "exit", "exit status 3"),
        ("crash", "crash", "Segmentation fault"),
        ("refuse", "refusal", "refused the input"),
        ("silent", "exit", "without writing"),
        ("short", "shape", "too little"),
        ("long", "shape", "8 bytes more"),
        ("text", "shape", r"1\.25 2\.5.*where a kind"),
        ("stale", "shape", "stale"),
        ("microseconds", "shape", "the unit"),
        ("processor", "shape", "the clock"),
    ],
)
def test_fault_is_named_with_the_last_output(subjects, mode, manner, cause):
    with pytest.raises(ProgramError, match=cause) as raised:
        program(subjects, mode).launch(toy.example(), watch_memory=mode in ("exit", "crash"))
    assert (raised.value.manner, raised.value.detail) == (manner, "last words")


@pytest.mark.parametrize(
    ("mode", "cause"), [("no-clock", "no clock"), ("coarse", "coarse"), ("no-work", "not between")]
)
def test_useless_readings_give_an_answer_but_no_time(subjects, mode, cause):
    launched = program(subjects, mode).launch(toy.example())
    assert launched.result == pytest.approx(lengths(*toy.example()))
    with pytest.raises(ProgramError, match=cause):
        _ = launched.seconds


def test_monotonic_clock_serves_too(subjects):
    assert program(subjects, "monotonic").launch(toy.example()).seconds > 0


def test_start_up_is_not_timed(subjects):
    with Candidate(toy, implementation(subjects, "slow-start"), 30) as candidate:
        (timed,) = candidate.timed([toy.example()])
    assert (timed.seconds >= 0.005, candidate.launch_seconds >= 0.2) == (True, True)


def test_memory_is_the_programs_own(subjects):
    lean, hungry = (program(subjects, mode).launch(toy.example(), True).peak_bytes for mode in ("sound", "hungry"))
    assert lean < 15e6 < 100e6 < hungry < 115e6


def test_hang_is_stopped_and_leaves_no_files(subjects, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with Candidate(toy, implementation(subjects, "hang"), 1.0) as candidate, pytest.raises(Mishap) as raised:
        candidate.start()
        candidate._compile_seconds = 0
        candidate(*toy.example())
    assert (raised.value.manner, raised.value.detail, list(tmp_path.iterdir())) == ("hang", "last words", [])


def test_child_that_outlives_the_program_is_no_hang(subjects):
    with Candidate(toy, implementation(subjects, "daemon"), 5.0) as candidate:
        assert candidate(*toy.example()) == pytest.approx(lengths(*toy.example()))


def test_check_and_get_from_a_subfolder(project, subjects, monkeypatch):
    declare(project, subjects, "sound", 'length-unit = "nm"')
    monkeypatch.chdir("site")
    record = molgauge.check("toy", "mine", seed=0)
    rows = {row["law"]: row for row in record.implementations[0]["laws"]}
    assert record.passed
    assert {name for name, row in rows.items() if row["status"] != "held"} == {law.name for law in generic.IN_PROCESS}
    assert (rows["memory-layout"]["status"], rows["reference"]["refused"]) == ("not run", {"no points": 1})
    assert "molgauge check toy mine --seed 0" in str(repeating(record))
    assert molgauge.get("toy", "mine")([[3, 4, 0]], 2) == pytest.approx([10])
    with pytest.raises(ValueError, match="refused"):
        molgauge.get("toy", "mine")([[np.nan, 0, 0]], 2)


def test_missing_program_says_how_to_build_it(project):
    table = f'[implementations.mine]\nmethod = "toy"\ncommand = {["./areas", *WORDS[:2]]}'
    project.write("molgauge.toml", f'build = "make areas"\n{table}')
    with pytest.raises(UsageError, match=r"molgauge\.toml, implementations\.mine\.command: .*run `make areas`"):
        molgauge.bench("toy", "mine")


@pytest.mark.slow
def test_commands_list_fail_replay_and_bench(project, subjects):
    declare(project, subjects, "wrong")
    assert "runs ./my program" in project.run("list", "toy").stdout
    assert project.run("check", "toy", "--json", "failed.json").returncode == 1
    assert project.run("replay", "failed.json").returncode == 1
    assert project.run("replay", "failed.json", project.kernel("pass")).returncode == 0
    declare(project, subjects, "sound")
    assert project.run("replay", "failed.json").returncode == 0
    rows = molgauge.bench("toy").implementations[0]["timings"]
    assert [(row["status"], row["peak_bytes"] > 0) for row in rows] == [("timed", True)] * 2
    assert project.run("report", "failed.json", "--out", "report").returncode == 0
    declare(project, subjects, "no-clock")
    untimed = project.run("bench", "toy")
    assert (untimed.returncode, "takes no clock readings" in untimed.stdout) == (2, True)


@pytest.mark.slow
@pytest.mark.parametrize("method", ["chain", "split", "mlp-gradient"])
def test_seeds_integers_lists_and_parts(project, subjects, method):
    record = molgauge.check(method, implementation(subjects, method), seed=0)
    assert record.passed, molgauge.summary(record)


def test_real_where_the_first_input_has_a_whole_number_names_that_cause():
    with pytest.raises(ValueError, match="the method's first input"):
        Program(["true"], {}, ".", example=(1,))(1.5)
