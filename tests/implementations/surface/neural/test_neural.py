import sys
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import molgauge
from molgauge.catalog.space import grid_sites
from molgauge.catalog.surface.molecules import assembly, radii_of
from molgauge.catalog.surface.sasa import LEARNED
from molgauge.formats.proteins import bundled_proteins
from molgauge.formats.weights import SHIPPED, WEIGHTS, read_weights, write_weights
from molgauge.implementations.surface import cpu
from molgauge.tools.surface.radii import BONDI, bondi_radii
from molgauge.tools.surface.unfolding import unfolded
from tests.data import polymer_heavy_atoms
from tests.structure_files import pdb_text

torch = pytest.importorskip("torch")

from molgauge.implementations.surface import neural  # noqa: E402
from molgauge.implementations.surface.neural import caps, domain, driver  # noqa: E402
from molgauge.implementations.surface.neural.network import Network, Pooled  # noqa: E402

XYZ, RADII = bundled_proteins()[0].xyz, radii_of(bundled_proteins()[0])
RNG = np.random.default_rng(0)
BOX = (len(XYZ) / 0.055) ** (1 / 3)  # Å: the side of a cube that holds as many atoms at a protein's density


def by_torch_alone(xyz, radii, probe, **options):
    """The GPU's code, which works where a tensor lies."""
    return neural.cuda_areas(torch.tensor(np.array(xyz, float)), radii, probe, **options).numpy()


each_path = pytest.mark.parametrize("areas", [neural.areas, by_torch_alone])


def errors(xyz, radii, areas=neural.areas):
    """Return the mean absolute error in Å², and the total's error in percent."""
    predicted, exact = areas(xyz, radii, 1.4), cpu.areas(xyz, radii, 1.4)
    return np.abs(predicted - exact).mean(), 100 * abs(predicted.sum() / exact.sum() - 1)


def test_folded_and_unfolded_chains_meet_the_targets():
    folded = np.array([errors(chain.xyz, radii_of(chain)) for chain in bundled_proteins()])
    assert folded[:, 0].mean() < LEARNED.value
    assert folded[:, 1].mean() < 0.26
    opened = np.array([errors(unfolded(chain, 1, 0), radii_of(chain)) for chain in bundled_proteins()])
    assert opened[:, 1].max() < 0.5


@pytest.mark.parametrize("entry", ["1A8O.pdb", "1igy.pdb.gz", "5ugo.pdb.gz", "4p5j.pdb.gz"])
def test_selenium_complexes_and_nucleic_acids_meet_the_targets(entry):
    xyz, elements = polymer_heavy_atoms(entry)
    each_atom, total = errors(xyz, bondi_radii(elements))
    assert each_atom < 0.29
    assert total < 0.26


def test_the_learned_network_is_what_makes_it_accurate(tmp_path):
    shipped = read_weights(SHIPPED / "neural.npz")
    silent = {name: 0 * shipped.arrays[name] for name in ("output.weight", "output.bias")}
    write_weights(tmp_path / WEIGHTS, shipped)
    whole = errors(XYZ, RADII, lambda *args: neural.areas(*args, weights=tmp_path))[0]
    write_weights(tmp_path / WEIGHTS, replace(shipped, arrays=shipped.arrays | silent))  # and it is read again
    assert errors(XYZ, RADII, lambda *args: neural.areas(*args, weights=tmp_path))[0] > 3 * whole


@each_path
def test_symmetries_hold_to_round_off(areas):
    order, turn = RNG.permutation(len(XYZ)), Rotation.random(None, RNG).as_matrix()
    mirrored_far_away = XYZ[order] @ -turn + [3e5, -1e6, 7]
    np.testing.assert_allclose(areas(mirrored_far_away, RADII[order], 1.4), areas(XYZ, RADII, 1.4)[order], atol=2e-3)


def test_areas_do_not_jump_as_atoms_move():
    steps = np.linspace(0, 0.02, 41)[:, None, None] * RNG.normal(size=XYZ.shape)
    path = np.array([neural.areas(XYZ + step, RADII, 1.4) - cpu.areas(XYZ + step, RADII, 1.4) for step in steps])
    assert np.abs(np.diff(path, axis=0)).max() < 0.1


def test_the_tuned_code_agrees_with_pytorch_over_several_batches(monkeypatch):
    monkeypatch.setattr(driver, "GPU_BATCH", 700)
    xyz, radii = assembly(bundled_proteins(), 3000)
    xyz[-1000:] += 1e6 * 6.6  # so far that cells of the grid share a number
    np.testing.assert_allclose(by_torch_alone(xyz, radii, 1.4), neural.areas(xyz, radii, 1.4), atol=5e-3)


HEXAGON = 1.39 * np.column_stack([np.cos(np.arange(6) * np.pi / 3), np.sin(np.arange(6) * np.pi / 3), np.zeros(6)])
TETRAHEDRON = 0.89 * np.array([[0, 0, 0], [1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])


@each_path
@pytest.mark.parametrize("xyz", [np.outer([0, 1], [1.5, 0, 0]), np.outer(range(5), [0, 0, 1.3]), HEXAGON, TETRAHEDRON])
def test_molecules_whose_symmetry_cancels_the_moments_get_sound_areas_however_they_lie(areas, xyz):
    radii = np.full(len(xyz), 1.7)
    found = areas(xyz, radii, 1.4)
    np.testing.assert_allclose(found, cpu.areas(xyz, radii, 1.4), atol=2.5)
    for turn in Rotation.random(20, np.random.default_rng(0)):
        np.testing.assert_allclose(areas(turn.apply(xyz)[::-1], radii, 1.4)[::-1], found, atol=2e-3)


@each_path
def test_the_flaws_of_real_files_are_accepted(areas):
    twin, water, engulfed = XYZ[np.argmax(cpu.areas(XYZ, RADII, 1.4))], XYZ.max(axis=0) + 20, XYZ[1] + 0.05
    xyz, radii = np.vstack([XYZ, twin, water, engulfed]), np.append(RADII, [1.7, 1.52, 1.52])
    radii[-3] = RADII[np.argmax(cpu.areas(XYZ, RADII, 1.4))]
    found = areas(xyz, radii.astype(np.float32), np.float32(1.4))
    assert found[-2:] == pytest.approx([4 * np.pi * 2.92**2, 0], abs=1e-3)
    assert found.sum() == pytest.approx(cpu.areas(xyz, radii, 1.4).sum(), rel=0.005)
    assert areas(np.empty((0, 3)), [], 1.4).shape == (0,)


@each_path
@pytest.mark.parametrize(
    ("xyz", "radii", "probe", "cause"),
    [
        (XYZ, RADII, 1.5, "probe of 1.4 Å, not 1.5 Å"),
        (XYZ, RADII + 1.4, 0, "probe of 1.4 Å, not 0 Å"),
        (XYZ, np.where(RADII == 1.7, 1.88, RADII), 1.4, r"radii\[1\] is 1.88 Å"),
        (XYZ, np.append(RADII[1:], 1.2), 1.4, r"radii\[608\] is 1.2 Å"),
        (XYZ / 10, RADII, 1.4, "over 192 neighbours"),
        (XYZ * 0, RADII, 1.4, "over 192 neighbours"),
        (XYZ / 0.529, RADII, 1.4, "609 of 609 atoms have no other within 2 Å"),
        (XYZ[1::8], RADII[1::8], 1.4, "have no other within 2 Å"),
        (RNG.uniform(0, BOX, XYZ.shape), RADII, 1.4, "lie within 1 Å of another"),
        (XYZ * np.nan, RADII, 1.4, r"xyz\[0, 0\] is nan"),
        (XYZ, RADII[1:], 1.4, "radii must have shape"),
    ],
)
def test_what_it_was_not_trained_for_is_refused(areas, xyz, radii, probe, cause):
    with pytest.raises(ValueError, match=cause):
        areas(xyz, radii, probe)


def test_its_radii_are_those_of_the_table():
    assert set(domain.RADII.values()) == {BONDI[element] for element in ("C", "N", "O", "S", "P", "Se")}


@pytest.mark.parametrize(
    ("change", "cause"), [({"model": "other"}, "holds the model 'other'"), ({"settings": {"width": 3}}, "do not fit")]
)
def test_wrong_weights_are_refused(tmp_path, change, cause):
    with pytest.raises(ValueError, match="cannot read the weights"):
        neural.areas(XYZ, RADII, 1.4, tmp_path)
    write_weights(tmp_path / WEIGHTS, replace(read_weights(SHIPPED / "neural.npz"), **change))
    with pytest.raises(ValueError, match=cause):
        neural.areas(XYZ, RADII, 1.4, tmp_path)


def test_nothing_is_left_on_the_wrong_device():
    """The meta device has no values, so only the steps whose shapes are known can run on it."""
    network, offsets = Network(32, 4).to("meta"), torch.empty(5, 7, 3, device="meta")
    planes = caps.planes_of(offsets, offsets[..., 0], offsets[:, :1, 0], offsets[..., 0])
    directions, weights = network.directions()
    rows = (planes @ directions.T)[0, :2]
    assert network.shares(Pooled(planes[:, 0, 0], weights.long(), weights, rows)).shape == (5,)


def test_every_tensor_of_a_whole_call_follows_the_network():
    network, _ = driver.loaded(None, torch.device("cpu"))
    with torch.device("meta"):  # where any tensor would land whose device is not given
        found, _ = driver.plain_areas(network, XYZ, RADII, 500)
    np.testing.assert_allclose(found, neural.areas(XYZ, RADII, 1.4), atol=5e-3)


def test_it_needs_no_more_memory_for_each_atom_than_the_exact_kernel():
    def growth(areas):
        peaks = []
        for copies in 20, 20, 200:
            args = (grid_sites(copies, 60)[:, None] + XYZ).reshape(-1, 3), np.tile(RADII, copies), 1.4
            tracemalloc.start()
            areas(*args)
            peaks.append(tracemalloc.get_traced_memory()[1])
            tracemalloc.stop()
        return peaks[2] - peaks[1]

    assert growth(neural.areas) < 1.1 * growth(cpu.areas)


def test_without_torch_it_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(molgauge.UsageError, match="neural is not installed: pip install torch"):
        molgauge.get("sasa", "neural")


@pytest.mark.slow
def test_it_passes_the_check_and_a_file_that_it_refuses_does_not_fail_it(project):
    protein = bundled_proteins()[0]
    project.write("files/whole.pdb", pdb_text(protein))
    project.write("files/trace.pdb", pdb_text(protein, protein.atom_names == "CA"))
    done = project.run("check", "sasa", "neural", "--input", "files")
    assert (done.returncode, "1 held, 1 refused" in done.stdout) == (0, True), done.stdout + done.stderr


@pytest.mark.slow
def test_its_gpu_code_passes_the_check_on_the_simulator_s_arrays(project):
    project.environment["NUMBA_ENABLE_CUDASIM"] = "1"
    done = project.run("check", "sasa", "neural-cuda", "--seed", "0")
    assert done.returncode == 0, done.stdout + done.stderr
