"""Small trajectories, as XYZ files."""

import numpy as np


def drifting_water(frames, speed=3e-4):
    start = np.array([[1.0, 1.0, 1.0], [1.96, 1.0, 1.0], [0.76, 1.93, 1.0]])
    return start + speed * np.arange(frames)[:, None, None] * np.array([-1, 1, 0.5])


def write_xyz(path, elements, frames, comments=None):
    lines = []
    for frame, comment in zip(frames, comments or [""] * len(frames), strict=True):
        atoms = ("{} {:.8f} {:.8f} {:.8f}".format(name, *xyz) for name, xyz in zip(elements, frame, strict=True))
        lines += str(len(frame)), comment, *atoms
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(lines) + "\n")
    return path
