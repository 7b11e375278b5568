import importlib
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import molgauge
from molgauge import Implementation, Record, UsageError
from molgauge.declare.inputs import InputKind, Tag
from molgauge.engine.candidate import Candidate
from tests.toy import lengths, toy


def check(target, **settings):
    return molgauge.check("toy", target, **{"seed": 0} | settings)


def rows(record):
    return {row["law"]: row for row in record.implementations[0]["laws"]}


def failures(record):
    return {law: row["failure"] for law, row in rows(record).items() if row["failure"]}


def test_right_function_passes_despite_noise(project):
    record = check(project.kernel("print('x' * 100_000); os.write(1, b'\\xff'); os.write(2, b'noise')"))
    assert record.passed
    assert set(record.to_frame()["status"]) == {"held"}


def test_closure_is_checked_in_a_worker(project):
    seen = []
    assert check(lambda xyz, factor: seen.append(1) or lengths(xyz, factor).tolist()).passed
    assert seen == []


@pytest.mark.parametrize(
    ("action", "law", "manner"),
    [
        ("os.abort()", "answers", "crash"),
        ("os._exit(0)", "answers", "exit"),
        ("sys.exit(0)", "answers", "exit"),
        ("raise KeyboardInterrupt", "answers", "exception"),
        ("raise ValueError('too many')", "answers", "refusal"),
        ("time.sleep(60)", "answers", "hang"),
        ("return None", "shape", "shape"),
        ("return np.ones(2)", "shape", "shape"),
        ("return np.full(len(xyz), np.nan)", "finite", "finite"),
        ("return np.zeros(len(xyz))", "reference", "wrong"),
    ],
)
def test_failure_is_shrunk_saved_and_replayed(project, action, law, manner):
    target = project.kernel(f"if len(xyz) > 4: {action}")
    failure = failures(check(target, timeout=1.5))[law]
    assert failure["manner"] == manner
    assert failure["input"][0]["shape"] == [40 if manner == "hang" else 5, 3]
    assert molgauge.replay(failure["file"]).exit_status == 1
    project.kernel("pass")
    assert molgauge.replay(failure["file"]).exit_status == 0


@pytest.mark.parametrize(
    ("body", "law"),
    [
        ("xyz *= -1", "inputs-unchanged"),
        (
            "out = state.setdefault(len(xyz), np.empty(len(xyz))); out[:] = lengths(xyz, factor); return out",
            "results-kept",
        ),
        ("xyz = xyz.ravel(order='K').reshape(-1, 3)", "memory-layout"),
        ("if state.get('xyz') is not xyz: state.update(xyz=xyz, copy=xyz.copy())\nxyz = state['copy']", "fresh-answer"),
        ("state['n'] = state.get('n', 0) + 1\nif state['n'] % 150 == 0: factor += 1", "repeatable"),
    ],
)
def test_state_fault_breaks_its_own_law_and_replays(project, body, law):
    failure = failures(check(project.kernel(body)))[law]
    assert failure["confirmed"]
    assert molgauge.replay(failure["file"]).exit_status == 1


def test_failure_that_needs_an_earlier_call_keeps_it(project):
    target = project.kernel("factor = state.setdefault('factor', factor)")
    failure = failures(check(target))["reference"]
    assert len(failure["prelude"]) == 1
    assert molgauge.replay(failure["file"]).exit_status == 1


def test_degenerate_input_may_be_refused_but_not_fumbled(project):
    refusing = check(project.kernel("if not len(xyz): raise NotImplementedError"))
    assert refusing.passed
    assert rows(refusing)["reference"]["refused"] == {"no points": 1}
    assert list(failures(check(project.kernel("xyz[0]")))) == ["answers"]


def test_accepting_invalid_input_is_advice_for_others_and_failure_for_us(project):
    target = project.kernel("xyz = np.nan_to_num(xyz)")
    record = check(target)
    assert (record.passed, rows(record)["invalid-input"]["status"]) == (True, "advice")
    assert list(failures(check(Implementation("ours", target, role="tuned")))) == ["invalid-input"]


def test_constant_factor_is_named(project):
    found = check(project.kernel("factor /= 10")).implementations[0]["constant_factor"]
    assert found == {"factor": pytest.approx(0.1), "cause": "the result is in nm"}
    assert check(project.kernel("xyz = xyz + 1")).implementations[0]["constant_factor"] is None


def test_claim_is_judged_and_never_passed_on(project):
    target = project.kernel("xyz = xyz.astype(np.float32)")
    assert not check(target).passed
    assert check(target, float32=True).passed


def test_seed_repeats_a_run_and_no_seed_is_fresh(project):
    target = project.kernel("open('seen', 'a').write(f'{factor}\\n')")

    def first_input(seed):
        Path("seen").unlink(missing_ok=True)
        return check(target, seed=seed).settings["seed"], Path("seen").read_text().split()[0]

    seed, first = first_input(None)
    assert first_input(seed) == (seed, first)
    assert first_input(None)[1] != first


def test_limits_waivers_options_and_units(project):
    project.write(
        "kernel.py",
        """
        import numpy as np
        def f(xyz, factor, *, order):
            assert factor == 1.25 and np.abs(np.nan_to_num(xyz)).max(initial=0) < 10
            xyz *= -1
            return factor * np.linalg.norm(xyz, order, axis=1)
        """,
    )
    project.write(
        "molgauge.toml",
        """
        [implementations.mine]
        method = "toy"
        target = "kernel.py:f"
        options = { order = 2 }
        length-unit = "nm"
        limits = { factor = 1.25 }
        waive = { inputs-unchanged = "works in place" }
        """,
    )
    record = molgauge.check("toy", seed=0)
    assert "mine passes toy (exact) within factor 1.25" in molgauge.summary(record)
    assert "works in place" in molgauge.summary(record)
    assert molgauge.get("toy", "mine")([[3, 4, 0]], 1.25) == pytest.approx([6.25])


def test_nothing_checked_is_no_pass(project):
    assert check(Implementation("none", project.kernel("pass"), limits={"points": (1e6, 2e6)})).exit_status == 2


def test_only_a_named_peer_decides(project):
    peers = [
        Implementation("right", project.kernel("pass"), role="tuned"),
        Implementation("wrong", project.kernel("factor += 1", "peer.py"), role="peer"),
        Implementation("absent", "absent:f", role="peer", requires="absent", distribution="absent-py"),
    ]
    method = replace(toy, implementations=peers)
    record = molgauge.check(method, seed=0)
    assert [entry["verdict"] for entry in record.implementations] == ["passed", "failed", "unavailable"]
    assert record.exit_status == 0
    assert "pip install absent-py" in molgauge.summary(record)
    assert molgauge.check(method, "wrong", seed=0).exit_status == 1
    assert molgauge.check(method, "absent", seed=0).exit_status == 2


def test_record_survives_saving(project):
    record = check(project.kernel("return np.full(len(xyz), np.inf)"))
    record.save("out/record.json")
    assert json.loads(Path("out/record.json").read_text(), parse_constant=pytest.fail)["version"] == 1
    assert molgauge.summary(Record.load("out/record.json")) == molgauge.summary(record)
    assert molgauge.replay(record, lengths).passed


@pytest.mark.parametrize(
    "settings", [{"seed": -1}, {"seed": 1.5}, {"timeout": 0}, {"tolerance": np.nan}, {"points": 5}, {"pionts": 5}]
)
def test_wrong_settings_are_refused(project, settings):
    with pytest.raises(UsageError, match=next(iter(settings))):
        check(lengths, **settings)


def test_function_is_checked_with_its_globals_as_they_are_now(project, monkeypatch):
    project.kernel("factor *= state.get('scale', 1)", "space/patched.py")
    monkeypatch.syspath_prepend(project.folder)
    module = importlib.import_module("space.patched")
    module.state["scale"] = 2
    record = check(module.f)
    assert not record.passed
    assert record.implementations[0]["declaration"]["target"] == "space.patched:f"


def test_replay_follows_a_fix_to_the_declaration(project):
    project.write(
        "kernel.py", "from tests.toy import lengths\nf = lambda xyz, factor, most: lengths(xyz, factor).clip(0, most)"
    )
    declaration = "[implementations.mine]\nmethod = 'toy'\ntarget = 'kernel.py:f'\noptions = {most = %s}"
    project.write("molgauge.toml", declaration % "1.0")
    file = failures(check("mine"))["reference"]["file"]
    project.write("molgauge.toml", declaration % "inf")
    assert molgauge.replay(file).passed


def test_waived_hang_is_no_pass(project):
    hanging = Implementation("mine", project.kernel("time.sleep(60 * (len(xyz) > 4))"), waive={"answers": "it hangs"})
    assert check(hanging, timeout=0.5).exit_status == 2


@pytest.mark.parametrize(("explained", "verdict"), [(False, "failed"), (True, "passed")])
def test_timeout_on_a_huge_input_fails_unless_slowness_explains_it(project, monkeypatch, explained, verdict):
    monkeypatch.setattr(Candidate, "slowness_could_explain_a_timeout", lambda *_: explained)
    huge = InputKind("huge", lambda rng, domain: iter([(np.ones((80, 3)), 1.0)]), Tag.STRETCH)
    method, target = replace(toy, inputs=[*toy.inputs, huge]), project.kernel("time.sleep(60 * (len(xyz) == 80))")
    assert molgauge.check(method, target, timeout=1.5).implementations[0]["verdict"] == verdict


@pytest.mark.parametrize(("seconds", "explained"), [(0.01, False), (0.2, True)])
def test_slowness_is_taken_to_grow_as_the_square(seconds, explained):
    candidate = Candidate(toy, Implementation("any", lengths), timeout=30)
    candidate._note_answer(100, seconds)
    assert candidate.slowness_could_explain_a_timeout((np.ones((1000, 3)), 1.0)) == explained
