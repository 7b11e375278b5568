import numpy as np
import pytest

import molgauge
from molgauge.formats.weights import SHIPPED, read_weights
from molgauge.tools.surface.learning.corpus import Split, bundled_corpus

torch = pytest.importorskip("torch")

from molgauge.tools.surface.learning.card import card  # noqa: E402
from molgauge.tools.surface.learning.neural import Neural  # noqa: E402
from molgauge.tools.surface.learning.scoring import score  # noqa: E402
from molgauge.tools.surface.learning.trainer import Plan, train  # noqa: E402


@pytest.fixture(scope="module")
def split():
    return Split(*(bundled_corpus().subset(rows) for rows in (range(6), [6], [7])))


@pytest.mark.parametrize("bfloat16", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_a_short_training_learns_and_its_folder_gives_areas(tmp_path, split, bfloat16):
    model = Neural(directions=32, width=8)
    weights = train(model, split, tmp_path, Plan(epochs=8, validations=1, bfloat16=bfloat16))
    error = weights.about["validation"]["mae"]
    assert error < score(model, model.network(), split.validation)["mae"] / 2
    example = split.validation[0]
    found = molgauge.get("sasa", str(tmp_path))(example.xyz, example.radii, 1.4)
    assert np.abs(found - example.areas).mean() == pytest.approx(error)


def test_structures_with_no_backbone_are_learned_from_as_they_are(split):
    side_chains = split.train[0].part(split.train[0].atom_names != "CA")
    batches = Neural().batches([side_chains] * 12, np.random.default_rng(0))
    assert sum(len(batch["areas"]) for batch in batches) == 12 * len(side_chains.xyz)


def test_the_shipped_weights_have_the_default_settings_and_their_card_is_current():
    assert Neural.load(SHIPPED / "neural.npz")[0] == Neural()
    written = card(read_weights(SHIPPED / "neural.npz"), Neural.item, Neural.description)
    assert (SHIPPED / "neural.md").read_text(encoding="utf-8").startswith(written)
