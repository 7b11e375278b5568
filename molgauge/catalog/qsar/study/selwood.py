"""Selwood's 31 antimycins with 53 descriptors: greedy against exhaustive selection, and what each remedy predicts."""

import numpy as np
import pandas as pd

from molgauge.implementations.qsar.best_subset import best_subsets
from molgauge.implementations.qsar.ols import regression
from molgauge.tools.qsar.run.compounds import Compounds
from molgauge.tools.qsar.stepwise import select
from molgauge.tools.qsar.validation import cross_validate, explained


def selection(compounds: Compounds, largest: int) -> pd.DataFrame:
    x, y, rows = compounds.x, compounds.activities(), []
    for size, best in enumerate(best_subsets(x, y, largest), 1):
        greedy = select(x, y, "forward", p_enter=1, most=size).columns
        named = {
            f"{name} subset": ", ".join(compounds.names[j] for j in np.sort(columns))
            for name, columns in (("best", best), ("forward", greedy))
        }
        fits = {"best R": regression(x[:, np.sort(best)], y).r, "forward R": regression(x[:, greedy], y).r}
        rows.append({"size": size, **fits, **named})
    return pd.DataFrame(rows)


def remedies(compounds: Compounds) -> pd.DataFrame:
    from molgauge.tools.qsar.linear import PCR, PLS, BestSubset, Stepwise

    x, y, rows = compounds.x, compounds.activities(), {}
    models = {"PLS": PLS(), "PCR": PCR(), "stepwise": Stepwise()}
    models |= {"forward, 3": Stepwise("forward", p_enter=1, most=3), "best subset, 3": BestSubset(3)}
    for name, model in models.items():
        inside, fitted = cross_validate(x, y, model).q2, model.fit(x, y)
        fixed = type(model)(fitted.n_components_) if name in ("PLS", "PCR") else None
        rows[name] = {
            "R²": explained(y, fitted.predict(x)),
            "Q², choice held fixed": cross_validate(x[:, fitted.selected_], y, fixed).q2,
            "Q²": inside,
        }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("model")
