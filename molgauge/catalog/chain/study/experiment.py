"""The tutorial's protocol, repeated over seeds and carried further."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from molgauge.catalog.chain.study import identities
from molgauge.declare.run import Run
from molgauge.tools.chain import tutorial
from molgauge.tools.chain.tutorial import Samples, fit_models, sample_chains

Results = dict[str, Any]

SEEDS = {"quick": 20, "full": 200}  # the tutorial's own protocol is whole at both scales
FAR = (1024, 2048, 4096)
RANGES = {"in range": tutorial.IN_RANGE, "longer": tutorial.LONGER, "far longer": FAR}
FRESH, LOG = "network, fresh starts", "network, log inputs"
MODELS = ("linear", "network", FRESH, LOG, "scaling", "analytic")


def run_chain_size(scale: str, seed: int, data: Path | None, run: Run) -> Results:
    run.progress("the tutorial's protocol", 0)
    own = tutorial.run_tutorial(seed)
    seeds, trials = run.seeds(SEEDS[scale]), []
    for turn, each in enumerate(seeds):
        run.progress(f"seed {turn + 1} of {len(seeds)}", turn / len(seeds))
        trials.append(run.step(f"seed {each}", partial(_trial, each)))
    by_length = pd.concat([errors for _, errors in trials], keys=seeds, names=["seed"])
    by_range = {name: by_length[by_length.index.isin(lengths, level="N")] for name, lengths in RANGES.items()}
    errors = {name: rows.groupby("seed", sort=False).mean() for name, rows in by_range.items()}
    return {
        "tutorial": own,
        "networks": [fit_models(own.samples, network_seeds=[start]) for start in tutorial.NETWORK_SEEDS],
        "identities": identities.measured(own.samples, np.random.default_rng(seed)),
        # Each of these three has rows for every seed, the run's own first.
        "figures by seed": pd.DataFrame([figures for figures, _ in trials], index=seeds),
        "errors by length": by_length,
        "errors by range": errors,
        "errors": pd.DataFrame(own.errors).T[["in range", "longer"]].rename_axis("model"),
        "errors-over-seeds": _spread(errors),
        "sizes": _sizes(own.samples),
    }


def _trial(seed: int) -> tuple[dict[str, float], pd.DataFrame]:
    """Return one seed's headline figures, and each model's mean error at each N."""
    samples = sample_chains(seed, longer=tutorial.LONGER + FAR)
    fitted = fit_models(samples)
    starts = np.random.default_rng([seed, 1]).integers(2**32, size=len(tutorial.NETWORK_SEEDS)).tolist()
    errors = fitted.row_errors | {
        FRESH: fit_models(samples, network_seeds=starts).row_errors["network"],
        LOG: fit_models(samples, log_inputs=True).row_errors["network"],
    }
    theirs = ~np.isin(samples.segments, FAR)
    figures = {
        "exponent of N": fitted.exponents[0],
        "exponent of b": fitted.exponents[1],
        "largest z": float(max(samples.r2.z[theirs].max(), samples.rg2.z[theirs].max())),
    }
    return figures, pd.DataFrame(errors, columns=MODELS).groupby(fitted.rows.segments).mean().rename_axis("N")


def _spread(errors: dict[str, pd.DataFrame]) -> pd.DataFrame:
    return pd.DataFrame(
        {"range": name, "model": model, "median": values.median(), "least": values.min(), "greatest": values.max()}
        for name, by_seed in errors.items()
        for model, values in by_seed.items()
    )


def _sizes(samples: Samples) -> pd.DataFrame:
    columns: dict[str, Any] = {"N": samples.segments}
    for name, size in ("R²", samples.r2), ("Rg²", samples.rg2):
        columns |= {f"mean {name}": size.mean, f"exact {name}": size.exact, f"z of {name}": size.z}
    return pd.DataFrame(columns)
