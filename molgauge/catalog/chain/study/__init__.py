"""The study of Yang Yunhao's tutorial on the size of freely jointed chains."""

from molgauge.catalog.chain.study import figures, findings
from molgauge.catalog.chain.study.claims import CLAIMS
from molgauge.catalog.chain.study.experiment import run_chain_size
from molgauge.declare.exhibits import Table
from molgauge.declare.study import Study

ERROR = "Mean of |prediction − b√N| / (b√N), in percent."

chain_size = Study(
    "chain-size",
    title="The size of a freely jointed chain, and which models extrapolate it",
    source="Yang Yunhao (Fudan University), tutorial on end-to-end distance, radius of gyration and scaling",
    experiment=run_chain_size,
    seed=505,
    paper_scale="quick",
    claims=CLAIMS,
    tables={
        "errors": Table(
            "Extrapolation error, %",
            f"{ERROR} The models learn from nine N between 8 and 128. In range: N = 24, 48, 96. Longer: 192 to 512.",
            decimals=3,
            errors=True,
        ),
        "errors-over-seeds": Table(
            "Extrapolation error over seeds, %",
            f"{ERROR} Far longer: N = 1,024, 2,048, 4,096. Each seed draws new chains. The networks start from the "
            "tutorial's weights, except for those with fresh starts.",
            decimals=3,
        ),
        "sizes": Table(
            "Sampled and exact sizes, nm²",
            "Means of 6,000 chains with b = 1 nm. z is the distance from the exact mean, in standard errors.",
            decimals=3,
        ),
    },
    figures=[
        figures.conformations,
        figures.distributions,
        figures.short_chains,
        figures.training_loss,
        figures.extrapolation,
        figures.errors_by_range,
        figures.errors_to_4096,
    ],
    findings=findings.FINDINGS,
    choices={
        "How closely must a figure match?": (
            "To its printed digits. The network's errors get 0.02 in range and 0.1 beyond it, because round-off alone "
            "moves them over 6,000 steps of training."
        ),
        "Where is back-propagation checked?": (
            "At random weights of the tutorial's shape that keep every unit off its kink, for all parameters, with a "
            "step of 1e-6. The measure is the largest absolute difference."
        ),
        "What does another seed change?": (
            "The chains. The three networks keep the tutorial's starting weights; a separate row draws those anew too."
        ),
        "How are chains longer than 512 drawn?": (
            "6,000 for each N, from a generator of their own, so that the tutorial's draws stay as they are."
        ),
        "What is a network with log inputs?": (
            "The same network and training, given log N and log b, standardised. Its target stays R, not log R."
        ),
    },
)
