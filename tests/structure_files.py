"""The bundled proteins as files."""

import numpy as np


def pdb_text(protein, kept=slice(None)):
    lines = [
        f"ATOM  {atom + 1:5d}  {protein.atom_names[atom]:3s} {protein.residue_names[atom]:>3s} A"
        f"{protein.residue_numbers[atom]:4d}    {''.join(f'{x:8.3f}' for x in protein.xyz[atom])}"
        f"  1.00  0.00          {protein.elements[atom].upper():>2s}\n"
        for atom in np.arange(len(protein.xyz))[kept]
    ]
    return "".join(lines) + "END\n"
