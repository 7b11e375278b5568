"""Bondi's radii."""

import numpy as np
import pytest

from molgauge.tools.surface.radii import BONDI, bondi_radii


def test_radii_are_bondis():
    radii = bondi_radii(["H", "C", "N", "O", "P", "S", "Se"])
    assert radii.dtype == np.float64
    assert radii.tolist() == [1.20, 1.70, 1.55, 1.52, 1.80, 1.80, 1.90]


def test_case_and_padding_do_not_matter():
    assert bondi_radii(["SE", "se", " C", "n "]).tolist() == [1.90, 1.90, 1.70, 1.55]


@pytest.mark.parametrize("container", [tuple, iter, np.array])
def test_any_iterable_will_do(container):
    assert bondi_radii(container(["O", "C", "O"])).tolist() == [1.52, 1.70, 1.52]


def test_no_atoms():
    assert bondi_radii([]).shape == (0,)


@pytest.mark.parametrize("symbol", ["X", "", "Bb", "Sc1", "C1"])
def test_what_is_no_element_gets_no_radius(symbol):
    """Martini's beads BB and SC1 must not be read as boron and sulfur."""
    with pytest.raises(ValueError, match=f"no Bondi radius for element '{symbol}' of atom 1"):
        bondi_radii(["C", symbol.upper()])


def test_the_table_cannot_be_changed():
    with pytest.raises(TypeError):
        BONDI["C"] = 2.0
