"""What the run shows beside its verdicts."""

from molgauge.catalog.surface.study import published, traditional
from molgauge.catalog.surface.study.claims import require_trained, typical_seconds
from molgauge.catalog.surface.study.experiment import Results
from molgauge.catalog.surface.study.names import (
    ATOMS,
    DESCRIPTOR,
    KERNEL,
    NETWORK,
    PLAIN,
    PLAIN_DESCRIPTOR,
    STAND_IN,
    of_networks,
)
from molgauge.catalog.surface.study.other_radii import BONDI, PROTOR
from molgauge.catalog.surface.study.traditional import EQUAL, OWN
from molgauge.tools.surface.learning.paper.protocol import EPOCHS


def left_out(results: Results) -> str:
    return f"Files that could not be used: {results['skipped']:,}." if results["skipped"] else ""


@of_networks
def scale(results: Results) -> str:
    training = results["trainings"].loc[ATOMS]
    share = 100 * training["items"] * training.epochs / (published.TRAINING_ATOMS * EPOCHS)
    return (
        f"The all-atom network learned from {training['items']:,} atoms for {training.epochs:.3g} epochs, which is "
        f"{share:.2g}% of the authors' training. Its MAE is {results[ATOMS]['MAE']:.2f} Å²; for that many atoms and "
        f"{EPOCHS} epochs, their learning curve gives {published.expected_mae(training['items']):.2f} Å²."
    )


@of_networks
def sum_loss(results: Results) -> str:
    require_trained(results)
    (_, both), (_, alone) = results["sum-loss"].iterrows()
    return (
        f"A batch's sum is off by {both['batch error']:.1f} Å² with the sum loss, and by {alone['batch error']:.1f} Å² "
        f"without. The loss can only remove bias, since a batch's atoms are drawn at random: unbiased errors of the "
        f"same scatter would give {both['batch error by chance']:.1f} and {alone['batch error by chance']:.1f} Å²."
    )


@of_networks
def speed(results: Results) -> str:
    seconds = typical_seconds(results)
    rivals = {STAND_IN: STAND_IN, PLAIN: "the plain reference"}
    times = ", and ".join(f"{told} {1e3 * seconds[name]:.3g} ms" for name, told in rivals.items() if name in seconds)
    return (
        f"For 1,000 atoms the network takes {1e3 * seconds[NETWORK]:.3g} ms, {seconds[NETWORK] / seconds[KERNEL]:.2g} "
        f"times as long as molgauge's exact kernel. Of other exact code: {times}. ARVO is not at hand; the "
        f"paper's figures put it at 4 s. The descriptor takes {1e3 * seconds[DESCRIPTOR]:.2g} ms of the network's "
        f"time, and is {seconds[PLAIN_DESCRIPTOR] / seconds[DESCRIPTOR]:.0f} times as fast as its reference."
    )


def distribution(results: Results) -> str:
    def told(radii: str) -> str:
        atoms = results["areas"].loc[radii].loc["atoms"]
        return f"{atoms['buried, %']:.0f}%, {atoms['median']:.2f} Å² and {atoms['deviation']:.1f} Å²"

    return (
        f"The share of buried atoms, the median and the deviation are {told(BONDI)} with Bondi's radii, and "
        f"{told(PROTOR)} with ProtOr's, which stand for hydrogens too. The paper names no radii."
    )


def radii(results: Results) -> str:
    tools = results["tools"]
    peers = tools.loc[tools.index.intersection(traditional.TOOLS)]
    exact = " and ".join(f"{row[OWN]:.2f}% ({row['own radii']})" for _, row in tools.drop(peers.index).iterrows())
    changed = f"Another table of radii alone moves an exact total by {exact}."
    if peers.empty:
        return changed
    return (
        f"{changed} With equal radii the traditional tools are within {peers[EQUAL].max():.2f}% of exact on average. "
        f"The paper gives {published.TOOLS_ERROR}% for such tools, and {published.PROTEIN_ERROR}% for its network."
    )


FINDINGS = [left_out, scale, distribution, sum_loss, speed, radii]
