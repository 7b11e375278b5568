import numpy as np
import pytest

from molgauge.catalog.surface.sasa import sasa
from molgauge.implementations.surface import cpu

torch = pytest.importorskip("torch")

from molgauge.tools.surface.layer import areas  # noqa: E402

XYZ, RADII, PROBE = sasa.workloads["proteins"].build(20)


def leaf(values, dtype=torch.float64):
    return torch.tensor(values, dtype=dtype, requires_grad=True)


def test_gradcheck_by_centres_radii_and_probe():
    assert torch.autograd.gradcheck(areas, (leaf(XYZ), leaf(RADII), leaf(PROBE)), atol=1e-6, rtol=0)


@pytest.mark.parametrize("radii", [RADII[:5], RADII.reshape(2, 2, 5)], ids=["shared", "own"])
def test_gradcheck_of_a_batch(radii):
    assert torch.autograd.gradcheck(areas, (leaf(XYZ.reshape(2, 2, 5, 3)), leaf(radii), leaf(PROBE)), atol=1e-6, rtol=0)


def test_single_precision_in_and_out():
    xyz = leaf(XYZ, torch.float32)
    result = areas(xyz, RADII, PROBE)
    result.sum().backward()
    expected = cpu.derivatives(xyz.detach().numpy(), RADII, PROBE, np.ones(20))
    np.testing.assert_array_equal(result.detach().numpy(), expected.areas.astype(np.float32), strict=True)
    np.testing.assert_array_equal(xyz.grad.numpy(), expected.by_xyz.astype(np.float32), strict=True)


@pytest.mark.slow
def test_optimiser_reaches_a_wanted_area():
    xyz = leaf(XYZ)
    optimiser = torch.optim.Adam([xyz], lr=0.01)
    wanted = 0.9 * cpu.areas(XYZ, RADII, PROBE).sum()
    for _ in range(150):
        optimiser.zero_grad()
        (areas(xyz, RADII, PROBE).sum() - wanted).square().backward()
        optimiser.step()
    assert areas(xyz, RADII, PROBE).sum().item() == pytest.approx(wanted, rel=1e-3)


def test_functional_gradient():
    found = torch.func.grad(lambda xyz: areas(xyz, RADII, PROBE).sum())(torch.tensor(XYZ))
    np.testing.assert_array_equal(found.numpy(), cpu.gradient(XYZ, RADII, PROBE, np.ones(20)))


def test_second_derivatives_are_refused_not_left_out():
    xyz = leaf(XYZ)
    (slope,) = torch.autograd.grad(areas(xyz, RADII, PROBE).sum() + xyz.square().sum(), xyz, create_graph=True)
    with pytest.raises(NotImplementedError, match="second derivatives"):
        slope.square().sum().backward()


def test_changing_the_centres_before_backward_is_an_error():
    xyz = leaf(XYZ)
    total = areas(xyz, RADII, PROBE).sum()
    with torch.no_grad():
        xyz += 1
    with pytest.raises(RuntimeError, match="inplace"):
        total.backward()


def test_overflowed_loss_gives_nan():
    xyz = leaf(XYZ)
    (np.inf * areas(xyz, RADII, PROBE)).sum().backward()
    assert xyz.grad.isnan().all()


def test_no_atoms():
    xyz = leaf(np.empty((0, 3)))
    areas(xyz, [], PROBE).sum().backward()
    assert xyz.grad.shape == (0, 3)


@pytest.mark.parametrize(
    ("xyz", "radii", "probe", "cause"),
    [
        (XYZ.tolist(), RADII, PROBE, "tensor of floats, not list"),
        (XYZ, RADII, PROBE, "tensor of floats, not ndarray"),
        (torch.zeros(20, 3, dtype=torch.int64), RADII, PROBE, "tensor of floats, not torch.int64"),
        (torch.zeros(20, 2), RADII, PROBE, r"shape \(..., n, 3\)"),
        (torch.zeros(19, 3), RADII, PROBE, r"radii of shape \(20,\) do not fit"),
        (torch.zeros(20, 3), RADII, [1, 2], "probe must be one number"),
        (torch.zeros(20, 3), -RADII, PROBE, r"radii\[0\] is -"),
        (torch.full((20, 3), np.nan), RADII, PROBE, r"xyz\[0, 0\] is nan"),
        (torch.tensor([0, np.nan]).expand(20, 3, 2).permute(2, 0, 1), RADII, PROBE, r"structure \[1\] of the batch"),
    ],
)
def test_invalid_input_is_named(xyz, radii, probe, cause):
    with pytest.raises(ValueError, match=cause):
        areas(xyz, radii, probe)
