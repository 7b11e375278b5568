import pytest

from molgauge import Accuracy, UsageError
from molgauge.catalog.surface.sasa import sasa
from molgauge.declare.registry import Registry

HEAD = '[tool.molgauge.implementations.mine]\nmethod = "sasa"\ntarget = "kernel.py:areas"\n'


def declared(folder):
    return [implementation for _, implementation in Registry([sasa], folder).own()]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pyproject.toml", HEAD),
        ("molgauge.toml", HEAD),
        ("molgauge.toml", HEAD.replace("tool.molgauge.", "")),
        ("molgauge.toml", "\ufeff" + HEAD.replace("\n", "\r\n")),
    ],
)
def test_declaration_is_found_from_a_subfolder(project, name, text):
    project.write(name, text + "points = 960\nfloat32 = true\nlimits = { probe = 1.4, radii = [1, 2.2] }\n")
    (mine,) = declared(project.folder / "site")
    assert mine.accuracy == Accuracy("points", 960, float32=True)
    assert mine.limits == {"probe": (1.4, 1.4), "radii": (1.0, 2.2)}
    assert mine.root == str(project.folder)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEAD + "point = 960", "Did you mean 'points'"),
        (HEAD + "points = 960\nslices = 20", "one accuracy class"),
        (HEAD + "points = 9.5", "whole number"),
        (HEAD + 'points = "960"', "positive number"),
        (HEAD + 'float32 = "yes"', "true or false"),
        (HEAD + 'length-unit = "mm"', "Choose from: angstrom, nm"),
        (HEAD + "limits = { radii = [2, 1] }", "lowest, highest"),
        (HEAD + "limits = { probe = -1 }", "no valid input"),
        (HEAD + "limits = { atoms = 1000 }", "needs both ends"),
        (HEAD + "limits = { radius = 1 }", "Did you mean 'radii'"),
        (HEAD + 'waive = { layout = "why" }', "Did you mean 'memory-layout'"),
        (HEAD + 'waive = { scale = "" }', "needs its reason"),
        (HEAD.replace("mine", "cpu"), "already has"),
        (HEAD.replace('"sasa"', '"sas"'), "Did you mean 'sasa'"),
        (HEAD.partition("target")[0], "target is missing"),
        (HEAD + "points 960", "line 4"),
    ],
)
def test_wrong_declaration_names_file_and_cause(project, text, cause):
    project.write("pyproject.toml", text)
    with pytest.raises(UsageError, match=f"pyproject.toml.*{cause}"):
        declared(project.folder)


def test_claim_is_about_the_undeclared_targets(project):
    claim = Accuracy("points", 100)
    assert [each.accuracy for each in Registry([sasa]).resolve(sasa, ["a.py:f", "cpu"], claim)] == [claim, Accuracy()]
    assert Registry([sasa]).resolve(sasa, ["zsasa"], claim)[0].accuracy == claim
    with pytest.raises(UsageError, match="name the target"):
        Registry([sasa]).resolve(sasa, [], claim)
