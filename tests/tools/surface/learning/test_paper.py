"""The paper's two models."""

import numpy as np
import pytest

import molgauge
from molgauge.catalog.space import turned
from molgauge.formats.proteins import bundled_proteins
from molgauge.tools.surface.learning.corpus import bundled_corpus
from molgauge.tools.surface.learning.paper import protocol
from molgauge.tools.surface.learning.sampling import about, unrelated
from tests.structure_files import pdb_text

torch = pytest.importorskip("torch")

from molgauge.tools.surface.learning.paper.models import PaperAtoms, PaperResidues  # noqa: E402

both = pytest.mark.parametrize("model", [PaperAtoms(), PaperResidues()], ids=lambda model: model.name)


@pytest.fixture(scope="module")
def corpus():
    return bundled_corpus().subset(range(3))


def started(model, corpus):
    torch.manual_seed(0)
    network = model.network()
    model.initialise(network, corpus)
    return network.eval()


def first_batch(model, corpus):
    batch = next(iter(model.batches(list(corpus), np.random.default_rng(0))))
    return {name: torch.from_numpy(column) for name, column in batch.items()}


def test_the_schedule_is_the_papers():
    rates = np.array([protocol.rate((epoch + 0.5) / 100) for epoch in range(100)])
    np.testing.assert_allclose(rates[1:] / rates[:-1], [0.95] * 50 + [0.85] * 49)
    assert (rates[0], f"{rates[-1]:.3g}") == (1e-3, "2.68e-08")
    shares = [protocol.share_of_sum(done) for done in np.linspace(0, 1, 11)]
    assert (shares == sorted(shares), shares[0] < 1e-4, shares[-1]) == (True, True, 1)


@pytest.mark.parametrize(("model", "inputs"), [(PaperAtoms(), 56 * 5 + 1), (PaperResidues(), 56 * 5 + 57 * 20)])
def test_the_layers_are_the_papers(model, inputs):
    sizes = [layer.in_features for layer in model.network().layers]
    assert sizes == [inputs, 1000, 500, 240, 120, 60, 30, 10]


@both
def test_batches_hold_each_item_once_with_its_own_label(model, corpus):
    batches = list(model.batches(list(corpus), np.random.default_rng(0)))
    assert all(0.75 < len(batch["areas"]) / model.batch < 1.25 for batch in batches)

    def rows(pairs):
        return sorted(row.tobytes() for numbers, areas in pairs for row in np.c_[numbers, areas].astype(np.float32))

    labelled = [(inputs["numbers"], areas) for inputs, areas in map(model.labelled, corpus)]
    assert rows((batch["numbers"], batch["areas"]) for batch in batches) == rows(labelled)


def test_a_trace_is_seen_to_18_angstroms(corpus):
    xyz, types, _ = corpus[0].trace()
    inputs, _ = PaperResidues().labelled(corpus[0])
    for centre, typed in zip(xyz, inputs["types"], strict=True):
        distances = np.linalg.norm(xyz - centre, axis=1)
        near = np.argsort(distances)[: min(57, np.count_nonzero(distances < 18))]  # itself first
        assert typed.tolist() == [*(types[near] + 1), *[0] * (57 - len(near))]


@both
def test_inputs_are_standardised_and_a_signal_reaches_the_output(model, corpus):
    network = started(model, corpus)
    numbers = torch.cat([torch.from_numpy(model.labelled(example)[0]["numbers"]) for example in corpus])
    standard = (numbers - network.mean) * network.scale
    assert standard.mean(dim=0).abs().max() < 1e-2
    assert standard.std(dim=0).median() == pytest.approx(1, abs=0.01)
    assert model.compare(network, corpus[0])[0].std() > 1


@both
def test_rigid_motion_changes_no_area(model, corpus):
    network, example = started(model, corpus), corpus[0]
    moved = example.moved(turned(np.random.default_rng(0), example.xyz) + 30)
    np.testing.assert_allclose(model.compare(network, moved)[0], model.compare(network, example)[0], atol=1e-3)


@pytest.mark.parametrize(("sum_loss", "done", "expected"), [(True, 0, 5), (True, 1, 2), (False, 1, 5)])
def test_the_loss_passes_from_single_errors_to_their_sum(sum_loss, done, expected):
    batch = {"numbers": None, "areas": torch.tensor([3.0, -1.0])}
    loss = PaperAtoms(sum_loss=sum_loss).loss(lambda *inputs: torch.zeros(2), batch, done)
    assert loss.item() == pytest.approx(expected, rel=1e-4)


def test_training_ends_in_float32(corpus):
    model = PaperAtoms()
    network, batch = started(model, corpus), first_batch(model, corpus)
    plain = [model.loss(network, batch, done).item() for done in (0.5, 1)]
    with torch.autocast("cpu", torch.bfloat16):
        assert [model.loss(network, batch, done).item() in plain for done in (0.5, 1)] == [False, True]


def test_l2_is_on_the_layers_weights_alone():
    model = PaperResidues(l2=0.5)
    network = model.network()
    decayed, rest = model.optimizers(network)[0].param_groups
    assert (decayed["weight_decay"], len(decayed["params"]), rest["weight_decay"]) == (1, 8, 0)
    assert len(decayed["params"]) + len(rest["params"]) == len(list(network.parameters()))


@both
@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_it_learns(model, corpus, device):
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("needs a GPU")
    network = started(model, corpus).to(device)
    batch = {name: column[:100].to(device) for name, column in first_batch(model, corpus).items()}
    (optimizer,), losses = model.optimizers(network), []
    for _ in range(25):
        network.zero_grad()
        losses.append(model.loss(network, batch, 0))
        losses[-1].backward()
        optimizer.step()
    assert losses[-1] < min(losses[0], batch["areas"].var(correction=0))  # the best that a constant can do
    assert np.isfinite(model.compare(network, corpus[1])[0]).all()


@pytest.mark.slow
@pytest.mark.parametrize(("model", "method"), [(PaperAtoms(), "sasa"), (PaperResidues(), "residue-sasa")])
def test_a_trained_folder_gives_what_was_scored(tmp_path, corpus, model, method):
    for protein in bundled_proteins()[:3]:
        (tmp_path / f"{protein.name}.pdb").write_text(pdb_text(protein))
    trained = molgauge.train(model.name, tmp_path, tmp_path / "out", epochs=1, settings={"sum_loss": "false"})
    areas, (stored, network), example = molgauge.get(method, str(trained.folder)), model.load(trained.folder), corpus[0]
    args = (example.xyz, example.radii, 1.4) if method == "sasa" else example.trace()[:2]
    assert stored.sum_loss is False
    np.testing.assert_array_equal(areas(*args), stored.compare(network, example)[0])
    assert areas(args[0][:0], args[1][:0], *args[2:]).shape == (0,)
    if method == "sasa":
        with pytest.raises(ValueError, match=r"probe of 1\.4"):
            areas(example.xyz, example.radii, 2.0)


def test_samples_of_a_corpus():
    whole = bundled_corpus()
    small, large = about(whole, 5000), about(whole, 20_000)
    assert small.atoms[:-1].sum() < 5000 <= small.atoms.sum()
    assert large.names[: len(small)].tolist() == small.names.tolist()
    assert (len(about(whole, 1e9)), len(set(unrelated(whole, 7).groups))) == (len(whole), 7)
