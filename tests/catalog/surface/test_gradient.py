"""The judge of gradients knows where the kinks are, and is strict everywhere else."""

import numpy as np
import pytest

import molgauge
from molgauge import Accuracy
from molgauge.catalog.space import grid_sites, turned
from molgauge.catalog.surface import survey
from molgauge.catalog.surface.gradient import truth
from molgauge.catalog.surface.gradient.conditioning import at_a_kink
from molgauge.catalog.surface.gradient.method import sasa_gradient
from molgauge.declare.inputs import Domain, Tag
from molgauge.declare.judge import Measurement
from molgauge.implementations.surface import cpu
from molgauge.reference.surface.gradient import gradient

FAULTS, SOUND = "tests.faults.surface.gradient", "tests.sound.surface.gradient"
JUDGE = sasa_gradient.judge(Accuracy())
PROTEIN = sasa_gradient.workloads["proteins"].build(300)


def on_a_line(*places):
    return np.outer(places, [0.0, 0.0, 1.0])


def check(target, **claim):
    return molgauge.check("sasa-gradient", target, seed=0, **claim)


@pytest.mark.parametrize(
    ("xyz", "radii", "kink"),
    [
        pytest.param(on_a_line(0, 0), [2, 2], True, id="identical"),
        pytest.param(on_a_line(0, 5), [2, 3], True, id="touching outside"),
        pytest.param(on_a_line(0, 1), [2, 3], True, id="touching inside"),
        pytest.param(on_a_line(-4, 0, 4), [5, 3, 5], True, id="through one circle"),
        pytest.param(on_a_line(0, 0), [2, 3], False, id="one centre"),
        pytest.param(on_a_line(0, 1e-4), [2, 2], False, id="near twins"),
        pytest.param(on_a_line(0, 5 - 1e-6), [2, 3], False, id="grazing"),
        pytest.param(on_a_line(0, 5 + 1e-6), [2, 3], False, id="just apart"),
        pytest.param(on_a_line(-2, 0, 2), [2, 1, 2], False, id="touching at a buried point"),
        pytest.param(on_a_line(0, 0, 0.5), [1, 1, 3], False, id="identical but engulfed"),
        pytest.param(grid_sites(27, 2.0), [3] * 27, False, id="lattice"),
    ],
)
def test_kinks(xyz, radii, kink):
    for centres in xyz, turned(np.random.default_rng(0), xyz):
        assert at_a_kink(survey.survey(centres, radii, 0.0)) == kink


@pytest.mark.parametrize("kind", [k for k in sasa_gradient.inputs if k.tags & Tag.EDGE], ids=lambda kind: kind.name)
def test_small_ordinary_inputs_are_not_excused(kind):
    for args in kind.draw(np.random.default_rng(0), Domain()):
        assert len(args[0]) > 60 or not at_a_kink(survey.survey(*args[:3]))


def test_protein_is_allowed_a_millionth():
    assert JUDGE.allowance(PROTEIN, PROTEIN[0]).max() < 1.01e-6


def test_twins_in_a_large_input_excuse_only_their_neighbourhood():
    xyz, radii, probe, weights = PROTEIN
    twin = cpu.areas(xyz, radii, probe).argmax()
    args = *(np.insert(column, 0, column[twin], axis=0) for column in (xyz, radii)), probe, np.append(0.5, weights)
    excused = np.isinf(JUDGE.allowance(args, args[0])[:, 0])
    assert excused[[0, twin + 1]].all()
    assert np.linalg.norm(args[0][excused] - xyz[twin], axis=1).max() < 2 * (radii.max() + probe)
    assert not JUDGE.objection(Measurement(args, gradient(*args), cpu.gradient(*args)))
    assert JUDGE.objection(Measurement(args, gradient(*args), np.zeros((301, 3))))


@pytest.mark.parametrize(("float32", "far"), [(False, 5e5), (True, 50)])
def test_allowance_covers_rounding_where_circles_touch(float32, far):
    """Three spheres meet in one point, so the gradient moves as the square root of a nudge."""
    angles, accuracy = np.arange(3) * 2 * np.pi / 3, Accuracy(float32=float32)
    xyz, rng = 3.0 * np.column_stack([np.cos(angles), np.sin(angles), np.zeros(3)]) + far, np.random.default_rng(0)
    args = xyz, np.full(3, 3.0), 0.0, np.array([1.0, -0.5, 0.2])
    nudged = [xyz * (1 + accuracy.epsilon * rng.uniform(-0.5, 0.5, (3, 3))) for _ in range(40)]
    moved = np.abs([gradient(centres, *args[1:]) - gradient(*args) for centres in nudged]).max()
    assert 1e-6 < moved < sasa_gradient.judge(accuracy).allowance(args, xyz).min() < 100 * moved


@pytest.mark.parametrize("error", [0.0, 1e-3])
def test_tuned_kernel_stands_in_for_the_reference_only_if_a_slab_confirms_it(monkeypatch, error):
    monkeypatch.setattr(truth, "MOST_FOR_REFERENCE", 250)
    monkeypatch.setattr(truth, "SAMPLE", 200)
    tuned = cpu.gradient(*PROTEIN) + error
    monkeypatch.setattr(cpu, "gradient", lambda *args: tuned)
    found = truth.true_gradient(*PROTEIN)
    assert (found is tuned) == (not error)
    np.testing.assert_allclose(found, gradient(*PROTEIN), rtol=0, atol=1e-9)


def test_disguise_is_undone():
    changed = sasa_gradient.disguise(np.random.default_rng(0), Domain(), *PROTEIN)
    assert not np.allclose(changed.args[0], PROTEIN[0])
    np.testing.assert_allclose(changed.carry(cpu.gradient(*changed.args)), cpu.gradient(*PROTEIN), rtol=0, atol=1e-9)


@pytest.mark.slow
def test_tuned_kernel_keeps_every_law(project):
    (entry,) = check("cpu").implementations
    assert {row["status"] for row in entry["laws"]} == {"held"}


@pytest.mark.slow
def test_forces_are_named_on_two_atoms_and_replayed(project, warm_worker, few_repeats):
    record = check(f"{FAULTS}.calculus:forces_exact")
    text = molgauge.summary(record)
    assert "these are the forces" in text
    assert "weights = [1.0, 1.0]" in text
    record.save("record.json")
    assert molgauge.replay("record.json").exit_status == 1
    assert molgauge.replay("record.json", "cpu").exit_status == 0


@pytest.mark.slow
def test_single_precision_is_recognised(project, warm_worker, few_repeats):
    assert check(f"{SOUND}.habits:stored_in_float32").implementations[0]["would_meet"]["flags"] == "--float32"
