"""The declarations of every method, by family."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from molgauge.declare.method import Method


def methods() -> "list[Method]":
    # Imported here, since `molgauge run` needs none of them and must start quickly.
    from molgauge.catalog.chain.chain import chain as random_chains
    from molgauge.catalog.chain.mlp_gradient import mlp_gradient
    from molgauge.catalog.chain.rg import rg
    from molgauge.catalog.chain.split import split
    from molgauge.catalog.markov.forecast import forecast
    from molgauge.catalog.markov.transition_matrix import transition_matrix
    from molgauge.catalog.qsar.bilinear import bilinear
    from molgauge.catalog.qsar.linear.best_subset import best_subset
    from molgauge.catalog.qsar.linear.latent import pcr, pls
    from molgauge.catalog.qsar.linear.ols import ols
    from molgauge.catalog.qsar.regressor import regressor
    from molgauge.catalog.surface.frames.method import sasa_frames
    from molgauge.catalog.surface.gradient.method import sasa_gradient
    from molgauge.catalog.surface.residues.method import residue_sasa
    from molgauge.catalog.surface.sasa import sasa

    return [
        sasa,
        sasa_frames,
        sasa_gradient,
        residue_sasa,
        rg,
        random_chains,
        mlp_gradient,
        split,
        transition_matrix,
        forecast,
        ols,
        pls,
        pcr,
        best_subset,
        bilinear,
        regressor,
    ]
