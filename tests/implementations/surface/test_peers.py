"""Each adapter gives the reference's areas on a protein, within what its peer's class allows."""

from functools import cache
from importlib import import_module

import numpy as np
import pytest

from molgauge.catalog.surface.molecules import assembly
from molgauge.catalog.surface.sasa import sasa
from molgauge.declare.judge import Measurement
from molgauge.formats.proteins import bundled_proteins
from molgauge.implementations.surface.peers.threads import thread_count
from molgauge.reference.surface import exact
from molgauge.tools.surface.radii import bondi_radii

PEERS = {peer.name: peer for peer in sasa.implementations if peer.role == "peer"}


def adapter(name):
    pytest.importorskip(PEERS[name].requires)
    return import_module(PEERS[name].target.partition(":")[0])


@cache
def protein(probe=1.4):
    chain = bundled_proteins()[0]
    args = chain.xyz, bondi_radii(chain.elements), probe
    return args, exact.areas(*args)


def objection(name, areas, probe=1.4):
    args, expected = protein(probe)
    assert (areas.shape, areas.dtype) == (expected.shape, np.float64)
    found = sasa.judge(PEERS[name].accuracy).objection(Measurement(args, expected, areas))
    return found and found.reason


@pytest.mark.parametrize("probe", [1.4, 0.9])
@pytest.mark.parametrize("name", PEERS)
def test_adapter_meets_its_claim(name, probe):
    args, _ = protein(probe)
    assert objection(name, adapter(name).areas(*args), probe) is None


@pytest.mark.parametrize("name", [name for name in PEERS if PEERS[name].accuracy.name != "exact"])
def test_adapter_passes_on_the_number_of_samples(name):
    args, expected = protein()
    claim = PEERS[name].accuracy
    usual, coarse = (adapter(name).areas(*args, **{claim.name: int(claim.value) // share}) for share in (1, 4))
    assert np.abs(coarse - expected).mean() > 2 * np.abs(usual - expected).mean()


def zsasa_mode(call):
    return call.func.__name__, call.keywords.get("precision"), call.keywords.get("bitmask")


BATCH_32 = ("calculate_sasa_batch", "f32", None)
PLAIN = ("calculate_sasa", None, None)
FILTER = ("calculate_sasa", None, "filter")


@pytest.mark.parametrize(
    ("threads", "filter_from", "mode"), [(1, 10**6, BATCH_32), (2, 10**6, PLAIN), (1, 1, FILTER), (2, 1, FILTER)]
)
def test_every_mode_of_zsasa_meets_its_claim(monkeypatch, threads, filter_from, mode):
    zsasa = adapter("zsasa")
    monkeypatch.setenv("OMP_NUM_THREADS", str(threads))
    monkeypatch.setattr(zsasa, "FILTER_PAYS_FROM", filter_from)
    call = zsasa.prepare(*protein()[0])
    assert (zsasa_mode(call), call.keywords["n_threads"]) == (mode, threads)
    assert objection("zsasa", zsasa.collect(call())) is None


@pytest.mark.parametrize(
    ("atoms", "threads", "points", "mode"),
    [(609, 1, 960, BATCH_32), (7000, 1, 960, FILTER), (7000, 2, 960, PLAIN), (7000, 1, 2000, BATCH_32)],
)
def test_zsasa_filters_only_where_it_pays_and_can(monkeypatch, atoms, threads, points, mode):
    monkeypatch.setenv("OMP_NUM_THREADS", str(threads))
    assert zsasa_mode(adapter("zsasa").prepare(*assembly(bundled_proteins(), atoms), 1.4, points)) == mode


def test_zsasa_can_be_held_to_either_mode(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    prepare, large = adapter("zsasa").prepare, (*assembly(bundled_proteins(), 7000), 1.4)
    assert zsasa_mode(prepare(*protein()[0], filtered=True)) == FILTER
    assert zsasa_mode(prepare(*large, filtered=False)) == BATCH_32


def test_voronota_declines_with_a_value_error():
    with pytest.raises(ValueError, match="No balls"):
        adapter("voronota-lt").areas(np.empty((0, 3)), np.empty(0), 1.4)


@pytest.mark.parametrize(("setting", "threads"), [("1", 1), ("6", 6), ("4,2", 4)])
def test_threads_follow_the_openmp_setting(monkeypatch, setting, threads):
    monkeypatch.setenv("OMP_NUM_THREADS", setting)
    assert thread_count() == threads
