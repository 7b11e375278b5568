import pickle
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

import molgauge
from molgauge import Implementation, Record, UsageError, catalog
from molgauge.engine import check_files
from molgauge.engine.copying import pickled
from molgauge.engine.reading import Files, timed_inputs
from molgauge.report.junit import junit
from tests.toy import toy
from tests.toy_files import filed

RIGHT = "tests.toy:lengths"


def checked(*targets, method=filed, **settings):
    return molgauge.check(method, *targets, **{"inputs": "d", "input_only": True, "jobs": 1} | settings)


def test_faults_on_files_are_named_ranked_and_replayed(folder):
    folder.fill(130)
    folder.project.write("d/=nan.pts", "nan 0 0\n")
    body = """
        n = xyz[0, 0]
        if n == 5: os.abort()
        if n == 7: time.sleep(99)
        if n >= 10: return lengths(xyz, factor) + (xyz[:, 2] == 1) * n
    """
    record = checked(folder.project.kernel(body), timeout=1)
    (entry,) = record.implementations
    files, worst = entry["files"], entry["files"]["worst"]
    assert (record.exit_status, files["held"], files["failed"], len(worst)) == (1, 8, 122, 100)
    assert [row["file"] for row in worst[:4]] == list(map(folder.name, [5, 7, 129, 128]))
    assert "timed out" in worst[1]["reason"]
    assert [worst[2][key] for key in ("item", "expected", "actual")] == ["line 2", 1, 130]
    assert record.files["bad_files"] == [
        {"file": "d/=nan.pts", "reason": "it is not a valid (xyz, factor): xyz is not finite"}
    ]
    failed = {row["law"]: row["failure"] for row in entry["laws"] if row["failure"]}
    assert list(failed) == ["answers", "reference"]
    assert molgauge.replay(failed["reference"]["file"]).exit_status == 1
    assert molgauge.replay(failed["reference"]["file"], RIGHT).exit_status == 0

    record.save("record.json")
    stored = Record.load("record.json")
    molgauge.write_report([stored], "report")
    for view in molgauge.summary(stored), junit(stored), Path("report/index.html").read_text():
        assert all(words in view for words in ("d/129.pts", "line 2", "d/=nan.pts", "122 failed"))
    assert ElementTree.fromstring(junit(stored)).get("errors") == "1"
    assert "--input-only --input=d" in Path("report/index.html").read_text()


def test_units_limits_and_a_bad_file_decide_the_status(folder):
    folder.fill(4)
    target = folder.project.kernel("assert xyz.max() < 1")
    inside = Implementation("inside", target, length_unit="nm", limits={"xyz": (-99, 2)})
    outside = Implementation("outside", target, limits={"factor": (2, 3)})
    record = checked(inside, outside, inputs=["d", "absent.pts"])
    first, second = record.implementations
    assert (first["verdict"], first["files"]["held"]) == ("passed", 3)
    assert first["files"]["left_out"] == {"outside its limits on xyz": 1}
    assert (second["verdict"], record.exit_status) == ("unchecked", 1)
    assert "outside was not checked: no file could be checked" in molgauge.summary(record)


def test_a_tolerance_holds_over_all_the_files_together(folder):
    folder.fill(150)
    record = checked(folder.project.kernel("return lengths(xyz, factor) + 0.3"), tolerance=0.1)
    files = record.implementations[0]["files"]
    assert (files["held"], record.exit_status) == (150, 1)
    assert "Over all of them, the mean absolute error is 0.3" in molgauge.summary(record)


@pytest.mark.slow
def test_a_fault_that_needs_the_file_before_is_replayed_with_it(folder):
    folder.fill(4)
    body = "before, state['n'] = state.get('n'), xyz[0, 0]\nif before == 2: factor *= 2"
    record = checked(folder.project.kernel(body))
    (failure,) = [row["failure"] for row in record.implementations[0]["laws"] if row["failure"]]
    assert failure["prelude"]
    assert molgauge.replay(failure["file"]).exit_status == 1


@pytest.mark.slow
def test_an_interrupted_check_resumes(folder, monkeypatch):
    folder.fill(5)
    target = folder.project.kernel("open('calls', 'a').write('.')")

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(check_files.Account, "settle", interrupt)
        checked(target, method="filed")
    assert checked(target, method="filed").implementations[0]["files"]["held"] == 5
    assert Path("calls").read_text() == "." * 5
    assert not Path(".molgauge").exists()


@pytest.mark.slow
def test_the_command_takes_several_paths_and_runs_the_laws_too(folder):
    folder.fill(3)
    target = folder.project.kernel("if len(xyz) == 40: factor *= 2")
    result = folder.project.run("check", "filed", "--input", *map(folder.name, range(3)), target, "--jobs", "1")
    assert result.returncode == 1
    assert "FAILED reference" in result.stdout
    assert "Of 3 files: 3 held." in result.stdout


def test_files_that_cannot_be_checked_are_a_wrong_call(folder):
    with pytest.raises(UsageError, match="toy reads no files"):
        checked(RIGHT, method=toy)
    with pytest.raises(UsageError, match="name some with --input"):
        checked(RIGHT, inputs=None)
    with pytest.raises(UsageError, match=r"^d: No such file"):
        checked(RIGHT)


@pytest.mark.slow
def test_bench_times_the_good_files(folder):
    folder.fill(1)
    folder.project.write("d/empty.pts", "")
    record = molgauge.bench(replace(filed, workloads={}), RIGHT, inputs="d")
    assert [(row["input"], row["status"]) for row in record.implementations[0]["timings"]] == [("d/000.pts", "timed")]
    assert record.exit_status == 1
    assert "d/empty.pts: it has no points" in molgauge.summary(record)


def test_of_many_files_bench_takes_a_few_of_all_sizes(folder):
    for count in range(1, 101):
        folder.project.write(f"d/{count}.pts", "1 2 3\n" * count)
    assert [len(xyz) for xyz, _ in timed_inputs(filed, Files(filed, "d")).values()] == list(range(1, 101, 11))


def test_every_method_can_be_sent_to_a_worker():
    for method in catalog.methods():
        copy = pickle.loads(pickled(method))
        assert copy.size(*copy.example()) == method.size(*method.example())
