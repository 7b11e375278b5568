"""Structure files that the tests write for themselves, from the bundled chains or from nothing."""

from typing import NamedTuple

import numpy as np

from molgauge.formats.proteins import bundled_proteins


class Atom(NamedTuple):
    name: str
    residue: str
    number: int
    xyz: tuple
    element: str = ""
    chain: str = "A"
    record: str = "ATOM"
    altloc: str = " "


def protein(index=0, residues=None, **fields):
    chain = bundled_proteins()[index]
    columns = chain.atom_names, chain.residue_names, chain.residue_numbers, chain.xyz, chain.elements
    numbers = np.unique(chain.residue_numbers)[:residues]
    return [Atom(*row)._replace(**fields) for row in zip(*columns, strict=True) if row[2] in numbers]


def centres(atoms):
    return np.array([atom.xyz for atom in atoms], dtype=float)


def placed(atoms, xyz):
    return [atom._replace(xyz=centre) for atom, centre in zip(atoms, xyz, strict=True)]


def moved(atoms, offset):
    return placed(atoms, centres(atoms) + offset)


def wrapped(atoms, box):
    return placed(atoms, centres(atoms) @ np.linalg.inv(box) % 1 @ box)


def dimer():
    """Return two copies of a chain, as A and B, that touch and do not clash."""
    first = protein()
    xyz = centres(first)
    gaps = ((step, np.linalg.norm(xyz[:, None] - xyz - [step, 0, 0], axis=2).min()) for step in range(15, 60))
    step = next(step for step, gap in gaps if gap > 3)
    return first, moved(protein(chain="B"), [step, 0, 0])


def zigzag(count, start=(0, 0, 0), number=1, residue="PEG", per_residue=3):
    """Return a straight chain of ethylene oxide's heavy atoms."""
    names = ["C1", "O1", "C2"]
    return [
        Atom(names[k % 3], residue, number + k // per_residue, np.add(start, [1.2 * k, 0.85 * (k % 2), 0]), chain=" ")
        for k in range(count)
    ]


def water(xyz, number, residue="SOL", names=("OW", "HW1", "HW2")):
    offsets = [0, 0, 0], [0.96, 0, 0], [-0.24, 0.93, 0], [0.1, 0.1, 0]
    return [Atom(name, residue, number, np.add(xyz, at), chain=" ") for name, at in zip(names, offsets, strict=False)]


def pdb_lines(atoms):
    def line(serial, atom):
        name = atom.name if len(atom.name) > 3 or len(atom.element) > 1 else f" {atom.name}"
        return (
            f"{atom.record:6}{serial % 100_000:5} {name:4}{atom.altloc}{atom.residue:>3}".ljust(21)
            + f"{atom.chain}{np.fmod(atom.number, 10_000):4}    {atom.xyz[0]:8.3f}{atom.xyz[1]:8.3f}{atom.xyz[2]:8.3f}"
            + f"  1.00  0.00          {atom.element.upper():>2}\n"
        )

    return "".join(line(serial, atom) for serial, atom in enumerate(atoms, 1))


def cell(edge, group="P 1"):
    return f"CRYST1{edge:9.3f}{edge:9.3f}{edge:9.3f}  90.00  90.00  90.00 {group:11}   1\n"


def pdb(*models, head=""):
    if len(models) == 1:
        return f"{head}{pdb_lines(models[0])}END\n"
    return head + "".join(f"MODEL {k:8}\n{pdb_lines(each)}ENDMDL\n" for k, each in enumerate(models, 1)) + "END\n"


def gro(atoms, box=None):
    edges = (np.zeros((3, 3)) if box is None else box)[[0, 1, 2, 0, 0, 1, 1, 2, 2], [0, 1, 2, 1, 2, 0, 2, 0, 1]] / 10
    lines = (
        f"{atom.number:5}{atom.residue:5}{atom.name:>5}{k:5}" + "".join(f"{x / 10:10.5f}" for x in atom.xyz) + "\n"
        for k, atom in enumerate(atoms, 1)
    )
    return f"title\n{len(atoms)}\n{''.join(lines)}{''.join(f'{edge:10.5f}' for edge in edges)}\n"


def xyz_text(atoms, comment=""):
    lines = (f"{atom.element or atom.name[0]} {' '.join(f'{x:.4f}' for x in atom.xyz)}\n" for atom in atoms)
    return f"{len(atoms)}\n{comment}\n{''.join(lines)}"


def pqr(atoms):
    return "".join(
        f"ATOM {k} {atom.name} {atom.residue} {atom.chain} {atom.number} "
        + " ".join(f"{x:.3f}" for x in atom.xyz)
        + " -0.1000 2.0000\n"
        for k, atom in enumerate(atoms, 1)
    )


def mmcif(*models):
    tags = "group_PDB id type_symbol label_atom_id label_comp_id auth_asym_id auth_seq_id Cartn_x Cartn_y Cartn_z"
    head = "".join(f"_atom_site.{tag}\n" for tag in [*tags.split(), "pdbx_PDB_model_num"])
    rows = (
        f"{atom.record} {k} {atom.element or '?'} {atom.name} {atom.residue} {atom.chain} {atom.number} "
        + " ".join(f"{x:.3f}" for x in atom.xyz)
        + f" {model}\n"
        for model, atoms in enumerate(models, 1)
        for k, atom in enumerate(atoms, 1)
    )
    return f"data_test\nloop_\n{head}{''.join(rows)}"


WRITERS = {"pdb": pdb, "cif": mmcif, "pqr": pqr, "gro": gro, "xyz": xyz_text}


def saved(folder, name, text):
    path = folder / name
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path
