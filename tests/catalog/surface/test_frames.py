"""The method `sasa-frames`: its inputs, true answers, judges and verdicts."""

from importlib import import_module

import numpy as np
import pytest

import molgauge
from molgauge import Accuracy
from molgauge.catalog.surface import survey
from molgauge.catalog.surface.frames import inputs, surveys
from molgauge.catalog.surface.frames.method import sasa_frames
from molgauge.catalog.surface.frames.trajectories import protein_trajectory
from molgauge.declare.inputs import Domain, Tag
from molgauge.declare.judge import Measurement
from molgauge.reference.surface import frames, shrake_rupley

PEERS = {each.name: each for each in sasa_frames.implementations if each.role == "peer"}


def drawn(kind, domain, seed=0):
    return list(kind.draw(np.random.default_rng(seed), domain))


def reason(accuracy, args, answer):
    found = sasa_frames.objection(sasa_frames.judge(accuracy), args, answer)
    return found and found[1].reason


@pytest.mark.parametrize("kind", [k for k in inputs.INPUTS if k.tags & (Tag.TYPICAL | Tag.EDGE)], ids=lambda k: k.name)
def test_ordinary_inputs_are_ordinary_and_within_limits(kind):
    for centres, radii, probe in drawn(kind, Domain({"probe": (1.4, 1.4), "radii": (1.0, 2.2)}, float32=True)):
        assert not sasa_frames.degenerate(centres, radii, probe)
        assert (probe, radii.min() >= 1.0, radii.max() <= 2.2) == (1.4, True, True)
        assert np.linalg.norm(centres, axis=2).max() <= 1e4


def test_limits_on_frames_bound_the_coordinates():
    for kind in inputs.unrelated, inputs.swaying_protein, inputs.far_apart:
        assert all(args[0].min() >= 1 for args in drawn(kind, Domain({"frames": (1.0, 500.0)})))


@pytest.mark.parametrize("seed", range(3))
def test_sizes_reached(seed):
    assert len(drawn(inputs.long_trajectory, Domain(), seed)[0][0]) > 70
    assert max(len(args[0]) for args in drawn(inputs.frame_counts, Domain(), seed)) > 1024
    assert sasa_frames.size(*drawn(inputs.many_areas, Domain(), seed)[0]) > 2**16


@pytest.mark.parametrize("kind", [inputs.unrelated, inputs.nearly_repeated, inputs.no_frames], ids=lambda k: k.name)
def test_quick_reference_is_the_reference(kind):
    for args in drawn(kind, Domain()):
        np.testing.assert_allclose(sasa_frames.truth(*args), frames.areas(*args), rtol=1e-14, atol=0, strict=True)


@pytest.mark.parametrize("error", [0.0, 1e-3])
def test_tuned_kernel_stands_in_only_for_frames_that_a_sample_confirms(monkeypatch, error):
    for name, value in {"MOST_FOR_REFERENCE": 100, "CLOSE_SAMPLE": 40, "SPARSE_SAMPLE": 14}.items():
        monkeypatch.setattr(surveys, name, value)
    tuned = survey.Survey._tuned_solid_angles
    monkeypatch.setattr(survey.Survey, "_tuned_solid_angles", lambda self: tuned(self) + error)
    args = (*protein_trajectory(7, 25)[:2], 1.3 + error)
    np.testing.assert_allclose(sasa_frames.truth(*args), frames.areas(*args), rtol=0, atol=1e-6)
    confirmed = [np.isfinite(survey.survey(*each).perimeters).sum() for each in surveys.surveys(*args).distinct]
    assert confirmed == ([25] * 7 if error else [10, 2, 10, 2, 10, 2, 10])


def test_each_frame_is_held_to_the_class():
    args = centres, radii, probe = protein_trajectory(2, 609)
    answer = np.array([shrake_rupley.areas(xyz, radii, probe) for xyz in centres])
    assert reason(Accuracy("points", 960), args, answer) is None
    assert reason(Accuracy(), args, answer).startswith("in frame 0, ")
    answer[1] = shrake_rupley.areas(centres[1], radii, probe, 300)
    assert reason(Accuracy("points", 960), args, answer).startswith("in frame 1, ")


def test_a_repeated_frame_is_judged_on_its_own_answer():
    args = np.zeros((3, 2, 3)), np.full(2, 1.7), 1.4
    shares = sasa_frames.truth(*args).sum(axis=1, keepdims=True) * [[1, 0], [0.5, 0.5], [1, 1]]
    assert reason(Accuracy(), args, shares).startswith("in frame 2, ")


def test_disguise_is_undone():
    args, rng = protein_trajectory(3, 12), np.random.default_rng(0)
    for _ in range(4):
        changed = sasa_frames.disguise(rng, Domain(), *args)
        assert not np.allclose(changed.args[0], args[0])
        np.testing.assert_allclose(changed.carry(frames.areas(*changed.args)), frames.areas(*args), atol=1e-9)


@pytest.mark.parametrize("name", PEERS)
def test_peer_gives_each_frame_its_areas(name):
    pytest.importorskip(PEERS[name].requires)
    args = protein_trajectory(3, 40)
    answer = molgauge.get("sasa-frames", name)(*args)
    judge = sasa_frames.judge(PEERS[name].accuracy)
    assert judge.objection(Measurement(args, sasa_frames.truth(*args), answer)) is None


@pytest.mark.parametrize(("count", "points", "bitmask"), [(3, 960, None), (200, 960, "filter"), (200, 2000, None)])
def test_zsasa_builds_its_table_where_the_whole_trajectory_repays_it(monkeypatch, count, points, bitmask):
    pytest.importorskip("zsasa")
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    adapter = import_module(PEERS["zsasa"].target.partition(":")[0])
    assert adapter.prepare_frames(*protein_trajectory(count, 30), points).keywords["bitmask"] == bitmask


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "name"), [("sasa-frames", "cpu"), ("sasa-frames", "cpu-points"), ("sasa", "cpu-points")]
)
def test_own_implementation_keeps_every_law(project, method, name):
    record = molgauge.check(method, name, seed=0)
    assert record.passed, molgauge.summary(record)


@pytest.mark.slow
def test_failure_is_shrunk_shown_and_replayed(project, warm_worker, few_repeats):
    record = molgauge.check("sasa-frames", "tests.faults.surface.frames.leaks:buried_keeps_last_area_exact", seed=0)
    assert "frame 1, atom" in molgauge.summary(record)
    failure = next(law["failure"] for law in record.implementations[0]["laws"] if law["failure"])
    assert failure["input"][0]["shape"][0] == 2
    assert failure["size"] < failure["shrunk_from"]
    record.save("record.json")
    assert molgauge.replay("record.json").exit_status == 1
    assert molgauge.replay("record.json", "reference").exit_status == 0
