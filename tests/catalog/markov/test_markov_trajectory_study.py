import pytest

from molgauge.catalog.markov.study import experiment, markov_trajectory, sources
from molgauge.engine.conduct import Conduct
from tests.catalog.chain.test_chain_size_study import Nowhere
from tests.data import data_file
from tests.trajectory_files import drifting_water, write_xyz


def conducted(data=None):
    entry = Conduct(markov_trajectory, "quick", 0, data, lambda activity, done: None, Nowhere()).results()
    assert not entry.get("broken_parts")
    return entry


def claim(entry, start):
    return next(each for each in entry["claims"] if each["claim"].startswith(start))


def table(entry, name):
    found = next(each for each in entry["tables"] if each["name"] == name)
    return {label: dict(zip(found["columns"][1:], cells, strict=True)) for label, *cells in found["rows"]}


def test_own_trajectories(monkeypatch, tmp_path):
    monkeypatch.setitem(experiment.RUNS, "quick", 2)
    monkeypatch.setattr(sources, "TIME_STEPS", (0.02, 0.25))
    entry = conducted(tmp_path)
    assert "4 runs of CO₂ in the study's own force field, since the data folder has no XYZ" in entry["findings"][0]
    assert claim(entry, "The improved algorithm saves")["verdict"] == "not reproduced"
    assert claim(entry, "The same at the finest")["verdict"].startswith("supported")
    saved = table(entry, "saved")
    assert {value for name, row in saved.items() if name.startswith("guided") for value in row.values()} == {0}
    assert saved["blind autoregressive"]["0.02 fs"] > saved["blind improved, stay"]["0.02 fs"] > 0
    assert len(entry["figures"]) == 2


def test_ab_initio_trajectories():
    """An independent implementation got 74% and 48% of the values. The rule for ties moves these by under a point."""
    entry = conducted(data_file("trajectories/co2_rhf_321g_dt0.25fs.xyz").parents[1])
    found = table(entry, "variants")["the defaults"]
    assert (found["values, stay"], found["values, commonest"]) == pytest.approx((74, 48), abs=1)
    assert list(table(entry, "guided")["last-displacement"]) == ["0.02 fs", "0.1 fs", "0.25 fs"]
    assert claim(entry, "Values right at 80 forecasts (staying")["verdict"].startswith("supported")
    assert claim(entry, "Values right at 80 forecasts (the commonest")["verdict"].startswith("inconclusive")


def test_a_folder_of_files_without_times(tmp_path):
    write_xyz(tmp_path / "a.XYZ", "OHH", drifting_water(100))
    entry = conducted(tmp_path)
    assert table(entry, "blind")["improved, stay"] == {"a.XYZ": 100}
    assert "time_fs=" in claim(entry, "The same at the finest")["reason"]


@pytest.mark.parametrize("comment", ["i = 1, time = {:.3f}, E = -1", "Time={}"])
def test_time_step_is_read_from_comments(tmp_path, comment):
    path = write_xyz(tmp_path / "a.xyz", "OHH", drifting_water(100), [comment.format(5 + k / 10) for k in range(100)])
    assert sources.read(path, whole=False)[:2] == ("0.1 fs", 0.1)


def test_a_bad_file_is_named(tmp_path):
    write_xyz(tmp_path / "trajectories" / "a.xyz", "OHH", drifting_water(50))
    assert "a.xyz cannot be used: the protocol needs 100 frames" in conducted(tmp_path)["claims"][0]["reason"]
