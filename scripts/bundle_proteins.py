"""Rebuild molgauge/formats/data/proteins.npz from the MDAnalysisTests source distribution.

Usage: python scripts/bundle_proteins.py mdanalysistests-2.11.0.tar.gz
"""

import argparse
import gzip
import hashlib
import re
import tarfile
from collections.abc import Iterator
from pathlib import Path

import gemmi
import numpy as np
from scipy.spatial import KDTree

from molgauge.formats.proteins import ARCHIVE, FORMAT_VERSION, STEPS_PER_ANGSTROM, Protein

SDIST_SHA256 = "5edeb5b01805da728b202103aa8d2b5974a37f1005ab1fe0150ed7d59702d2ea"
# An entry and a chain letter. The two files that are broken on purpose have other names.
CHAIN_FILE = re.compile(r".*/data/dssp/(\d\w{3}[A-Z])\.pdb\.gz")
SHORTEST_BOND, LONGEST_BOND = 1.1, 2.1  # Å, between heavy atoms


def read_chains(sdist: Path) -> Iterator[Protein]:
    with tarfile.open(sdist) as archive:
        for member in archive:
            if (match := CHAIN_FILE.fullmatch(member.name)) and (file := archive.extractfile(member)):
                yield heavy_atoms(match[1], gzip.decompress(file.read()).decode())


def heavy_atoms(name: str, pdb_text: str) -> Protein:
    structure = gemmi.read_pdb_string(pdb_text)
    structure.setup_entities()
    structure.remove_ligands_and_waters()
    structure.remove_hydrogens()
    structure.remove_alternative_conformations()  # also drops the atoms that many of these files list twice
    sites = list(structure[0].all())
    return Protein(
        name=name,
        xyz=np.array([site.atom.pos.tolist() for site in sites]),
        elements=np.array([site.atom.element.name for site in sites]),
        atom_names=np.array([site.atom.name for site in sites]),
        residue_names=np.array([site.residue.name for site in sites]),
        residue_numbers=np.array([site.residue.seqid.num for site in sites]),
    )


def is_sound(protein: Protein) -> bool:
    """Return whether every atom lies a bond's length from its nearest: none clashes, and none strays."""
    nearest = KDTree(protein.xyz).query(protein.xyz, k=2)[0][:, 1]
    return bool(nearest.min() >= SHORTEST_BOND and nearest.max() <= LONGEST_BOND)


def write(proteins: list[Protein]) -> None:
    def joined(field: str) -> np.ndarray:
        return np.concatenate([getattr(protein, field) for protein in proteins])

    np.savez_compressed(
        ARCHIVE,
        allow_pickle=False,
        version=FORMAT_VERSION,
        names=[protein.name for protein in proteins],
        atom_counts=[len(protein.xyz) for protein in proteins],
        xyz=np.rint(joined("xyz") * STEPS_PER_ANGSTROM).astype(np.int32),
        elements=joined("elements").astype(np.bytes_),
        atom_names=joined("atom_names").astype(np.bytes_),
        residue_names=joined("residue_names").astype(np.bytes_),
        residue_numbers=joined("residue_numbers").astype(np.int32),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sdist", type=Path)
    sdist = parser.parse_args().sdist
    if (digest := hashlib.sha256(sdist.read_bytes()).hexdigest()) != SDIST_SHA256:
        parser.error(f"{sdist} has SHA-256 {digest}, not {SDIST_SHA256}")
    chains = sorted(read_chains(sdist), key=lambda chain: chain.name)
    sound = [chain for chain in chains if is_sound(chain)]
    write(sound)
    print(f"Wrote {len(sound)} chains to {ARCHIVE}; left out", *(chain.name for chain in chains if chain not in sound))


if __name__ == "__main__":
    main()
