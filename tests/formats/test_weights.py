import json

import numpy as np
import pytest

from molgauge.atomic import replacing
from molgauge.formats.weights import Weights, read_weights, write_weights


def test_weights_come_back_from_a_file_or_its_folder(tmp_path):
    arrays = {"layer.0/weight": np.eye(2, dtype=np.float16)}
    write_weights(tmp_path / "weights.npz", Weights("toy", {"width": 2}, arrays, {"note": "Å"}))
    found = read_weights(tmp_path, "toy")
    assert (found.settings, found.about) == ({"width": 2}, {"note": "Å"})
    np.testing.assert_equal(found.arrays, arrays)
    with pytest.raises(ValueError, match="holds the model 'toy', not 'other'"):
        read_weights(tmp_path / "weights.npz", "other")


def test_pickles_later_versions_and_damage_are_refused(tmp_path):
    file = tmp_path / "weights.npz"
    with pytest.raises(ValueError, match="cannot read"):
        read_weights(file)
    np.savez(file, header=np.array([{"version": 1}], dtype=object))
    with pytest.raises(ValueError, match="allow_pickle"):
        read_weights(file)
    np.savez(file, header=np.frombuffer(json.dumps({"version": 2}).encode(), np.uint8))
    with pytest.raises(ValueError, match="format version 2"):
        read_weights(file)
    for damaged in file.read_bytes()[:-30], b"":
        file.write_bytes(damaged)
        with pytest.raises(ValueError, match="damaged"):
            read_weights(file)


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    (tmp_path / "file").write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "file") as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]
