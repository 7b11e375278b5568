"""What a whole check of a surface area implementation tells its author."""

import pytest

import molgauge
from molgauge import Implementation

FAULTS, SOUND = "tests.faults.surface", "tests.sound.surface"
shortcuts = pytest.mark.usefixtures("warm_worker", "few_repeats")


def check(target, **claim):
    return molgauge.check("sasa", target, seed=0, **claim)


def test_tuned_kernel_passes(project):
    (entry,) = check("cpu").implementations
    assert entry["verdict"] == "passed"
    assert {row["law"] for row in entry["laws"] if row["status"] != "held"} == {"scatter", "bias", "mean-error"}


@shortcuts
def test_wrong_unit_is_named_on_one_atom(project):
    text = molgauge.summary(check(f"{FAULTS}.precision:square_nanometres_exact"))
    assert "xyz = [[0.0, 0.0, 0.0]]\n    radii = [1.7]\n    probe = 1.4" in text
    assert "120.7628216" in text
    assert "0.01 times the truth: the areas are in nm²" in text


@pytest.mark.slow
@shortcuts
@pytest.mark.parametrize(
    ("target", "atoms"), [("geometry:grazing_ignored_0p01_exact", 2), ("constants:first_neighbours_64_exact", 66)]
)
def test_failure_shrinks_to_the_fewest_atoms(project, target, atoms):
    record = check(f"{FAULTS}.{target}")
    failure = next(row["failure"] for row in record.implementations[0]["laws"] if row["law"] == "reference")
    assert failure["input"][1]["shape"] == [atoms]
    assert molgauge.replay(failure["file"]).exit_status == 1
    assert molgauge.replay(failure["file"], "cpu").exit_status == 0


@pytest.mark.slow
@shortcuts
@pytest.mark.parametrize(
    ("target", "claim", "met"),
    [
        (f"{SOUND}.exact:stored_in_float32", {}, "--float32"),
        (f"{SOUND}.sampled:shrake_rupley_points100", {"points": 960}, "--points 100"),
        (f"{SOUND}.sampled:shrake_rupley_points960_float32", {}, "--points 960 --float32"),
        (f"{SOUND}.sampled:lee_richards_slices20", {}, "--slices 20"),
        (f"{FAULTS}.sampling:noisier_than_claimed", {"tolerance": 0.5}, "--tolerance 0.8"),
        (f"{FAULTS}.geometry:twins_doubled_points960", {"points": 960}, None),
    ],
)
def test_class_that_would_be_met(project, target, claim, met):
    found = check(target, **claim).implementations[0]["would_meet"]
    assert (found and found["flags"]) == met


@shortcuts
def test_built_in_probe_passes_within_its_limits(project):
    limits = {"probe": (1.4, 1.4), "radii": (1.0, 2.2), "atoms": (0, 300)}
    record = check(Implementation("mine", f"{FAULTS}.constants:water_probe_exact", limits=limits))
    assert "passes sasa (exact) within probe 1.4, radii 1 to 2.2, atoms 0 to 300" in molgauge.summary(record)
