import os
import shutil
import sys
import time
import types

import numpy as np
import pandas as pd
import pytest

from molgauge import Run
from molgauge.engine import fingerprints
from molgauge.engine.checkpoints import Checkpoints
from molgauge.engine.packing import pack, unpack


def round_trip(value, folder):
    with (folder / "packed").open("wb") as stream:
        pack(value, stream)
    return unpack(folder / "packed")


def test_values_come_back_as_they_went_in(tmp_path):
    nest = {"a": [1, 0.1, None, "é", True, 2**80], 3: (np.float32(0.1), {(1, 2): float("inf")}), "layout": []}
    assert repr(round_trip(nest, tmp_path)) == repr(nest)
    array = np.arange(6, dtype=np.int16).reshape(2, 3)
    np.testing.assert_array_equal(round_trip([array], tmp_path)[0], array, strict=True)
    frame = pd.DataFrame({"n": [8, 9], "model": ["a", "b"], "error": np.float32([0.1, np.nan]), "ok": [True, False]})
    for each in frame, frame.set_index("n"), frame.set_index(["n", "model"]):
        pd.testing.assert_frame_equal(round_trip(each, tmp_path), each)
        for series in each.error, each.error.rename(None):
            pd.testing.assert_series_equal(round_trip(series, tmp_path), series)


@pytest.mark.parametrize("value", [object(), np.array([print]), {1}])
def test_objects_are_refused(value, tmp_path):
    with pytest.raises(TypeError, match="a checkpoint holds"):
        round_trip(value, tmp_path)


@pytest.fixture
def helper(tmp_path, monkeypatch):
    """The file of an imported module."""
    module = types.ModuleType("helper")
    module.__file__ = str(file := tmp_path / "helper.py")
    file.write_text("x = 1")
    monkeypatch.setitem(sys.modules, "helper", module)
    assert str(file) in fingerprints.loaded_files()
    monkeypatch.setattr(fingerprints, "loaded_files", lambda: {str(file)})
    return file


def left_behind(folder, started=None):
    """Return a folder as an interrupted run leaves it. It is a copy, since this process holds the first."""
    first = Checkpoints(folder / "first", "inputs", started or time.time())
    first.save("step", 42)
    assert first.load("step", None) is None, "a run does not resume from itself"
    return shutil.copytree(folder / "first", folder / "second")


def loaded(folder, inputs="inputs"):
    return Checkpoints(folder, inputs, time.time()).load("step", None)


def test_one_run_resumes_and_another_beside_it_does_not(tmp_path, helper):
    folder = left_behind(tmp_path)
    assert (loaded(folder), loaded(folder)) == (42, None)


def test_other_inputs_start_afresh(tmp_path, helper):
    assert loaded(left_behind(tmp_path), "other inputs") is None


def test_an_edit_starts_afresh_even_with_the_same_size_and_date(tmp_path, helper):
    folder, before = left_behind(tmp_path), helper.stat()
    helper.write_text("x = 2")
    os.utime(helper, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert loaded(folder) is None


def test_an_edit_during_the_run_starts_afresh(tmp_path, helper):
    assert loaded(left_behind(tmp_path, started=helper.stat().st_ctime - 1)) is None


@pytest.mark.parametrize("damage", ["cut", "pickle"])
def test_a_damaged_checkpoint_is_ignored(tmp_path, helper, damage):
    folder = left_behind(tmp_path)
    (file,) = folder.glob("*.npz")
    if damage == "cut":
        file.write_bytes(file.read_bytes()[:50])
    else:
        np.savez(file, layout=np.frombuffer(b'{"array": "0"}', np.uint8), **{"0": np.array([print])})
    assert loaded(folder) is None


def test_a_place_that_cannot_be_written_costs_only_the_checkpoints(tmp_path, helper):
    checkpoints = Checkpoints(helper / "folder", "inputs", time.time())
    checkpoints.save("step", 42)
    checkpoints.clear()
    assert checkpoints.load("step", None) is None
    run = Run(0, store=checkpoints)
    folder = run.folder("files")
    assert (folder.is_dir(), run.folder("files")) == (True, folder)
    del run
    assert not folder.exists()


@pytest.mark.parametrize(("inputs", "kept"), [("inputs", True), ("other inputs", False)])
def test_a_folder_lasts_as_the_checkpoints_do(tmp_path, helper, inputs, kept):
    first = Checkpoints(tmp_path / "first", "inputs", time.time() + 1)
    (first.folder("files") / "weights").write_text("1")
    shutil.copytree(tmp_path / "first", tmp_path / "second")  # the first stays locked
    second = Checkpoints(tmp_path / "second", inputs, time.time())
    assert (second.folder("files") / "weights").exists() == kept
    second.clear()
    assert list((tmp_path / "second").iterdir()) == []


def test_digests_of_a_folder_follow_its_files_but_not_hidden_ones(tmp_path):
    def digests():
        return fingerprints.sha256(tmp_path), fingerprints.folder_stamp(tmp_path)

    (tmp_path / "set").mkdir()
    (tmp_path / "set" / "loop").symlink_to(tmp_path)
    (tmp_path / "set" / "a.csv").write_text("1")
    before = digests()
    (tmp_path / ".hidden").write_text("x")
    assert digests() == before
    (tmp_path / "set" / "a.csv").write_text("12")
    assert not set(digests()) & set(before)
