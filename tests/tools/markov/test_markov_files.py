"""`run forecast` and `run transition-matrix`, and those methods' `--input`."""

import numpy as np
import pytest

import molgauge
from molgauge.tools.markov.scoring import forecasters, score
from molgauge.tools.markov.trajectory import _Clock, coordinates
from molgauge.tools.markov.transitions import read_states
from tests.trajectory_files import drifting_water, write_xyz

pytestmark = pytest.mark.usefixtures("project")


def test_file_is_scored_as_its_frames_are_with_hydrogens(tmp_path):
    frames = drifting_water(130) + 1e-3 * np.sin(0.2 * np.arange(130))[:, None, None]
    rows = molgauge.run("forecast", write_xyz(tmp_path / "a.xyz", "CHH", frames))
    expected = score([frames.round(8).reshape(130, 9)], forecasters())
    for column in "forecaster", "kind", "values", "values_right", "steps_right", "frames_saved":
        assert rows[column].tolist() == [row[column] for row in expected]


def test_options_trajectory_and_using(tmp_path, project):
    frames = drifting_water(60)
    first, rest = write_xyz(tmp_path / "a.xyz", "OHH", frames[:1]), write_xyz(tmp_path / "b.xyz", "OHH", frames)
    project.write("rest.py", "def f(history, steps):\n    return history[[-1] * steps]\n")
    options = {"forecaster": "improved", "never_left": "stay", "ahead": 5, "hydrogens": False}
    rows = molgauge.run("forecast", first, trajectory=rest, using="rest.py:f", **options)
    assert rows[["forecaster", "kind", "values", "steps_right", "frames_saved"]].to_numpy().tolist() == [
        ["improved", "guided", 30, 100, 0],
        ["improved", "blind", 30, 100, 10],
        ["using", "blind", 30, 0, 0],
    ]


def test_crossing_a_box_that_breathes_is_no_jump(tmp_path):
    frames, edges = drifting_water(40, speed=0.1), 10 + 0.01 * np.arange(40)
    wrapped = np.where(frames < 0, frames + edges[:, None, None], frames)
    comments = [f'Lattice="{edge} 0 0 0 {edge} 0 0 0 {edge}"' for edge in edges]
    read = coordinates(write_xyz(tmp_path / "a.xyz", "OHH", wrapped, comments))
    moves = np.diff(np.concatenate([batch for batch in read if not isinstance(batch, str)]), axis=0)
    # Once across, an atom's image moves with the edge, by 0.01 a frame.
    assert np.abs(moves - np.diff(frames.reshape(40, 9), axis=0)).max() < 0.0101


def test_bad_trajectories_and_notes(tmp_path, project):
    write_xyz(tmp_path / "short.xyz", "OHH", drifting_water(21))
    write_xyz(tmp_path / "coarse.xyz", "OHH", drifting_water(30, speed=0.0123).round(3))
    other = write_xyz(tmp_path / "mixed.xyz", "SHH", drifting_water(5)).read_text()
    project.write("mixed.xyz", (tmp_path / "coarse.xyz").read_text() + other)
    done = project.run("run", "forecast", ".", "--forecaster", "plain", "--ahead", "3", "--format", "csv")
    assert (done.returncode, len(done.stdout.splitlines())) == (1, 5)
    for words in "it has 21 frames", "frame 30 has other atoms", "multiples of 0.001 Å":
        assert words in done.stderr


def test_uneven_times_are_noted_across_batches():
    clock = _Clock()
    assert [len(list(clock.notes(np.array(times)))) for times in ([0.0], [1.0, 2.0], [4.0], [9.0])] == [0, 0, 1, 0]


@pytest.mark.parametrize("text", ["-7\n5\n-7\n5\n900\n", "# states\n-7, 5,-7 5\t9.0e+02"])
def test_states_of_any_sign_are_counted(project, text):
    project.write("s.txt", text)
    rows = molgauge.run("transition-matrix", "s.txt").iloc[:, 1:].to_numpy().tolist()
    assert rows == [[-7, 5, 1, 2], [5, -7, 0.5, 2], [5, 900, 0.5, 2], [900, 900, 1, 0]]
    twice = molgauge.run("transition-matrix", "s.txt", power=2)
    assert twice[twice["from"] == -7][["to", "probability"]].to_numpy().tolist() == [[-7, 0.5], [900, 0.5]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("0 1\n1 0\n", "several rows"), ("1\n1.5\n", "line 2 has '1.5'"), ("1,,2", "''"), ("# no\n", "no states")],
)
def test_bad_states_are_refused(tmp_path, text, cause):
    (tmp_path / "s.txt").write_text(text)
    with pytest.raises(ValueError, match=cause):
        read_states(tmp_path / "s.txt")
