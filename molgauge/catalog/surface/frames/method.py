"""The method `sasa-frames`."""

from molgauge.catalog import files
from molgauge.catalog.surface.frames import laws, transforms
from molgauge.catalog.surface.frames.inputs import INPUTS
from molgauge.catalog.surface.frames.judges import each_frame
from molgauge.catalog.surface.frames.shrink import shrink
from molgauge.catalog.surface.frames.surveys import is_degenerate, true_areas
from molgauge.catalog.surface.frames.trajectories import protein_trajectory
from molgauge.catalog.surface.sasa import POINTS, POINTS_32, on_gpu, sasa
from molgauge.declare.implementation import Implementation, peer
from molgauge.declare.method import Method, Workload
from molgauge.reference.surface import frames

sasa_frames = Method(
    "sasa-frames",
    "Solvent-accessible surface area of each atom in each frame",
    reference=frames.areas,
    quick_reference=true_areas,
    shape=lambda frames, radii, probe: frames.shape[:2],
    label=lambda index, frames, radii, probe: "frame {}, atom {}".format(*divmod(index, len(radii))),
    inputs=INPUTS,
    degenerate=is_degenerate,
    laws=laws.LAWS,
    variations=transforms.variations,
    disguise=transforms.disguise,
    shrink=shrink,
    classes={name: each_frame(judge) for name, judge in sasa.classes.items()},
    likely_classes=laws.likely_classes,
    workloads={
        "trajectory": Workload(
            "100 frames of bundled protein chains that sway and tumble, with Bondi's radii and a probe of 1.4 Å",
            lambda size: protein_trajectory(100, size // 100),
            sizes=(3_000, 60_900, 200_000),
        ),
        "large-frames": Workload(
            "3 such frames of chains packed together", lambda size: protein_trajectory(3, size // 3), sizes=(90_000,)
        ),
    },
    implementations=(
        Implementation("cpu", "molgauge.implementations.surface.cpu.frames:areas", role="tuned"),
        Implementation("cpu-points", "molgauge.implementations.surface.cpu.points:frame_areas", POINTS, role="tuned"),
        on_gpu("cuda", "frame_areas"),
        on_gpu("cuda-points", "frame_point_areas", POINTS),
        Implementation("reference", "molgauge.reference.surface.frames:areas", role="plain"),
        peer("zsasa", "molgauge.implementations.surface.peers.zsasa:frame_areas", POINTS_32),
        peer("mdtraj", "molgauge.implementations.surface.peers.mdtraj:frame_areas", POINTS_32),
    ),
    files=files.frames,
    starter=Implementation("starter", "molgauge.catalog.surface.frames.starter:areas"),
    item="atom-frame",
    size=lambda frames, radii, probe: frames.shape[0] * frames.shape[1],
    unit=sasa.unit,
    dimensions={"frames": 1, "radii": 1, "probe": 1, "result": 2},
    synonyms={
        "frames": ("trajectory", "traj", "xyz", *sasa.synonyms["xyz"]),
        "radii": sasa.synonyms["radii"],
        "probe": sasa.synonyms["probe"],
    },
    added_to=sasa.added_to,
    factors=sasa.factors,
)
