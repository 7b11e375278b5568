"""The study of Zhang Yue, Wang Xinmei and Wu Heng's forecast of atomic trajectories by Markov chains."""

from molgauge.catalog.markov.study import figures, findings
from molgauge.catalog.markov.study.claims import CLAIMS
from molgauge.catalog.markov.study.experiment import run_markov_trajectory
from molgauge.declare.exhibits import Table
from molgauge.declare.study import Study

RULE = "After a comma comes what is proposed from a state never left."
GUIDED = f"In 80 forecasts after 20 true steps. Every forecast here is shown the true frames. {RULE}"

markov_trajectory = Study(
    "markov-trajectory",
    title="Forecasting atomic trajectories by Markov chains, and the true frames that it saves",
    source="Zhang Yue, Wang Xinmei and Wu Heng (2016), an improved Markov forecast of atomic trajectories",
    experiment=run_markov_trajectory,
    paper_scale=None,
    claims=CLAIMS,
    tables={
        "guided": Table("Guided forecasts: steps right, %", GUIDED, decimals=1),
        "guided-values": Table("Guided forecasts: values right, %", GUIDED, decimals=1),
        "blind": Table("Blind forecasts: steps right, %", "The same 80 forecasts, with no true frame.", decimals=1),
        "short": Table("Blind forecasts of 5 steps: steps right, %", "Each follows 20 true steps.", decimals=1),
        "saved": Table(
            "Forecasts that save a true frame, %",
            "Of each block's 80, those made without the true frame, up to the first whose positions are wrong.",
            decimals=1,
        ),
        "horizons": Table("The paper's table, %", "At the time step that the claims are judged at.", decimals=1),
        "variants": Table(
            "The open choices, one at a time: right, %",
            f"The improved algorithm, guided, in 80 forecasts at that time step. {RULE}",
            decimals=1,
        ),
    },
    figures=[figures.accuracy, figures.savings],
    findings=findings.FINDINGS,
    choices={
        "Which trajectories?": (
            "The paper does not give its own. These are the XYZ files in the data folder's `trajectories`, or in the "
            "folder itself: their first 300 steps, or all at full scale. Without any, CO₂ is integrated by velocity "
            "Verlet at 300 K, with harmonic, coupled bonds of 1.162 Å and a bend, fitted to 667, 1333 and 2349 cm⁻¹: "
            "3 starts, or 20 at full scale, at each of five time steps. An interval is the range over those runs."
        ),
        "Which unit and time step?": (
            "Ångström. Claims are judged at the time step nearest 0.25 fs, a usual one for ab initio dynamics, and "
            "again at the finest."
        ),
        "What is a step?": "A displacement, so 20 steps take 21 frames, and a block begins at the last one's end.",
        "What is proposed from a state never left?": "That state, or the commonest. Each claim is judged under both.",
        "How are ties broken?": "For the state nearest the present one, and then the lowest.",
        "Is there a chain for each atom or each coordinate?": "For each coordinate.",
        "To what distribution is P applied?": "To the present state.",
        "What must be within 5e-5?": "The displacement, which is kinder. A saved frame needs its positions right.",
        "What is the plain method?": (
            "The likeliest state under Pᵏ, with no true frame. A guided form, which differs from the improved "
            "algorithm only in never updating P, shows what the updating adds."
        ),
        "How many values are in 80 forecasts?": "720, which is 80 × 9. The paper says 750.",
        "How are states clustered?": (
            "By k-means, into 5. A true step that no centre would get right starts a cluster of its own."
        ),
        "Which autoregressive model?": "Order 4 in each coordinate's displacements, fitted to the same 20 steps.",
    },
)
