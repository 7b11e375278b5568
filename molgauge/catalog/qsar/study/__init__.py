"""The study of a lecture's advice on QSAR models. The slides report no results, so each rule is given a test."""

from molgauge.catalog.qsar.study.activities import ASSAY, NAMES
from molgauge.catalog.qsar.study.claims import CLAIMS
from molgauge.catalog.qsar.study.experiment import run_qsar
from molgauge.catalog.qsar.study.findings import FIGURES, FINDINGS
from molgauge.declare.exhibits import Table
from molgauge.declare.study import Study

GOOD = "A good fit has R² ≥ 0.6; from and to are the 95% interval of their share."

qsar = Study(
    "qsar",
    title="The textbook's advice on QSAR models, put to the test",
    source="Unsigned lecture slides on common modelling methods in drug design",
    experiment=run_qsar,
    paper_scale=None,
    claims=CLAIMS,
    tables={
        "chance": Table("Fits to noise", f"n compounds and m descriptors, all independent and normal. {GOOD}", 2),
        "chance-selected": Table("Fits to noise, after selection", f"6 descriptors for 30 compounds. {GOOD}", 2),
        "collinearity": Table(
            "Collinearity",
            "30 compounds; true coefficients and noise of 1. Errors are root mean squares: of the last coefficient, "
            "and of what the coefficients predict for new compounds like the old.",
            decimals=2,
        ),
        "selection": Table("Exhaustive and greedy selection on Selwood", decimals=3),
        "remedies": Table(
            "Remedies for too many descriptors, on Selwood",
            "Leaving one out. The last column chooses the descriptors or the number of components anew in each fold.",
            decimals=3,
        ),
        "searches": Table("NIST's nonlinear problems", "At the scale quick, the hardest with up to 3 parameters."),
        "digits": Table(
            "Correct digits on NIST's linear problems",
            "Of the worst coefficient, in the worst order of the rows that was tried. The two problems without an "
            "intercept lie outside the method ols.",
            decimals=1,
        ),
        "activities": Table("R² on compounds left out", f"Medians over random splits of the assay {ASSAY}.", 3),
    },
    figures=FIGURES,
    findings=FINDINGS,
    choices={
        "What do the slides claim?": (
            "They give rules and recommend methods, without results. Each claim here is our reading of one, and every "
            "threshold is ours. That any program will do for least squares is something that they take for granted."
        ),
        "What is a chance correlation?": "R² of 0.6 or more from pure noise. Seldom means in at most 5% of tables.",
        "When is collinearity trouble?": "When it doubles the error of a coefficient.",
        "When does a model predict?": "At Q² of 0.5 or more, with every choice made inside the folds.",
        "Where do the searches look?": (
            "A single search starts from NIST's first, further start. The others look between 0 and three times it, "
            "and may descend out of that box. The genetic and annealed searches end with DFP."
        ),
        "What may a search spend?": (
            "10,000 evaluations, or 2,500 at the scale quick. Each start of a design gets a fifth of that, and the "
            "closing DFP as much again. So the searches are not equally dear: see the table."
        ),
        "When is a problem solved?": "When the sum of squares is within 0.01% of the certified one.",
        "Which network, and which descriptors?": (
            f"Four tanh units at their default settings, untuned, on RDKit's {', '.join(NAMES)}. The splits are "
            "random, so close analogues lie on both sides, and they overlap, so the interval is of this one series."
        ),
    },
)
