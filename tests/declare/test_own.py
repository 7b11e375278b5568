"""A user's own Method, Law and Study."""

import sys
from dataclasses import replace

import numpy as np
import pytest

import molgauge
from molgauge import Measurement, Method, Seed, Tag, UsageError, Workload, input_kind, law
from molgauge.catalog.chain.rg import rg
from molgauge.declare.inputs import Domain, invalid
from molgauge.declare.registry import Registry

OWN = """
    import numpy as np
    import pandas as pd
    from molgauge import Claim, Measurement, Method, Study, Workload, input_kind, law

    def total(x):
        return x.sum()

    def wrong(x):
        return x[1:].sum()

    @input_kind("numbers")
    def numbers(rng, domain):
        yield (rng.uniform(1, 2, 9),)

    @law("heavier", "The unit of mass is immaterial.")
    def heavier(trial, rng, xyz, masses):
        yield Measurement((xyz, masses), trial(xyz, masses), trial(xyz, 4 * masses))

    method = Method("total", "A sum", total, inputs=[numbers], workloads={
        "line": Workload("a line", lambda n: (np.linspace(1, 2, n),), [50]),
    })
    study = Study("sums", lambda scale, seed, data: {"t": pd.DataFrame({"x": [1, 2]})}, [
        Claim("It is three", published=3, measure=lambda tables: tables["t"].x.sum(), within=0.1),
    ])
"""
NAMES = {"methods": ("total", "method"), "laws": ("rg", "heavier"), "studies": ("sums", "study")}
MINE = '[tool.molgauge.implementations.mine]\nmethod = "total"\ntarget = "own_science:total"\n'


@pytest.fixture(params=["table", "project's entry point", "installed entry point"])
def own(request, project, monkeypatch):
    """A project that gets a method, a law and a study in one of three ways, seen from a subfolder."""
    text = ""
    for table, (key, name) in NAMES.items():
        target = f"own_science.py:{name}"
        text += {
            "table": f"[tool.molgauge.{table}]\n{key} = {[target] if table == 'laws' else target!r}\n",
            "project's entry point": f'[project.entry-points."molgauge.{table}"]\n{key} = "own_science:{name}"\n',
            "installed entry point": f"[molgauge.{table}]\n{key} = own_science:{name}\n",
        }[request.param]
    installed = request.param.startswith("installed")
    project.write("site/" * installed + "own_science.py", OWN)
    project.write("site/own-1.dist-info/METADATA", "Name: own\nVersion: 1\n")
    project.write("site/own-1.dist-info/entry_points.txt", text * installed)
    project.write("pyproject.toml", MINE + text * (not installed))
    project.folder = project.folder / "sub folder"
    project.folder.mkdir()
    monkeypatch.chdir(project.folder)
    yield project
    sys.modules.pop("own_science", None)


def test_method_and_law_are_found(own):
    registry = Registry([rg])
    assert [(method.name, each.name) for method, each in registry.own()] == [("total", "mine")]
    assert "heavier" in registry.method("rg").all_laws


@pytest.mark.slow
def test_every_command_takes_them(own):
    listed = own.run("list").stdout
    assert ("total(x)" in listed, "sums" in listed, "heavier" in own.run("list", "rg").stdout) == (True,) * 3
    assert molgauge.bench("total").to_frame()["status"].tolist() == ["timed"]
    assert molgauge.reproduce("sums", scale="full").to_frame()["verdict"].tolist() == ["reproduced"]
    failed = molgauge.check("total", "own_science:wrong", seed=0)
    assert (failed.exit_status, molgauge.replay(failed).exit_status, molgauge.replay(failed, "mine").passed) == (
        1,
        1,
        1,
    )
    statuses = molgauge.check("rg", "reference", seed=0).to_frame().set_index("law")["status"]
    assert statuses["heavier"] == "held"


def test_broken_package_stops_only_its_own_method(project):
    project.write("site/toy-1.dist-info/entry_points.txt", "[molgauge.methods]\ntoy = tests.toy:toi\n")
    assert Registry([rg]).method("rg") is rg
    with pytest.raises(UsageError, match=r"installed package toy, .*molgauge\.methods.*Did you mean 'toy'"):
        Registry([rg]).method("toy")


def mean(x):
    if not len(x):
        raise ValueError("no numbers")
    return x.mean()


@input_kind("numbers")
def numbers(rng, domain):
    yield (rng.uniform(1, 2, 9),)


def declared(**changes):
    return Method(**{"name": "mean", "summary": "A mean", "reference": mean, "inputs": [numbers]} | changes)


def drawing(draw):
    return [input_kind("odd")(draw)]


def measuring(measure):
    return [law("odd", "It is odd.")(measure)]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"reference": "mean"}, "reference=FUNCTION"),
        ({"inputs": []}, "needs inputs="),
        ({"inputs": [mean]}, "@input_kind"),
        ({"laws": [mean]}, "@law"),
        ({"laws": measuring(mean) * 2}, "two laws named 'odd'"),
        ({"answer": "uniqe"}, "Did you mean 'unique'"),
        ({"answer": "any"}, "needs laws="),
        ({"dimensions": {"results": 1}}, "Did you mean 'result'"),
        ({"workloads": {"line": mean}}, r"Workload\("),
        ({"shape": (3,)}, "shape= of the method mean must be a function"),
        ({"shape": lambda x: (3,)}, r"reference of mean returned a single number, but shape \(3,\)"),
        ({"inputs": drawing(lambda rng, domain: (np.ones(3),))}, "must use yield"),
        ({"inputs": drawing(lambda rng, domain: iter([np.ones(3)]))}, "tuple of arguments"),
        ({"inputs": drawing(lambda rng, domain: iter([]))}, "yields no input"),
        ({"inputs": drawing(lambda rng, domain: iter([(1, 2)]))}, r"gives 2 values, but the reference takes \(x\)"),
        ({"inputs": drawing(lambda rng: iter([]))}, "input kind 'odd' raised TypeError"),
        ({"inputs": drawing(lambda rng, domain: iter([(["C", "H"],)]))}, r"gives x as \['C', 'H'\].*as codes"),
        ({"reference": lambda x: x[9]}, r"reference of mean raised IndexError.*\n.*test_own\.py:\d+"),
        ({"reference": lambda x: None}, "returned NoneType"),
        ({"reference": lambda x: np.nan}, "NaN"),
        ({"disguise": lambda rng, domain, x: (x,)}, "molgauge.Changed"),
        ({}, "nothing to time"),
        ({"workloads": {"line": Workload("a line", np.ones, [3])}}, "workload line must give a tuple"),
    ],
)
def test_wrong_method_is_refused_with_the_cause(project, changes, cause):
    with pytest.raises(UsageError, match=cause):
        molgauge.bench(declared(**changes), np.mean)


@pytest.mark.parametrize(
    ("measure", "cause"),
    [
        (lambda trial, rng, x: trial(x) > 0, "must use yield"),
        (lambda trial, rng, x: iter([True]), "must yield Measurement"),
        (lambda trial, rng, x: iter([Measurement((x,), x, x[:, None])]), "different shapes"),
        (lambda trial, x: iter([]), "raised TypeError"),
    ],
)
def test_wrong_law_is_named(measure, cause):
    with pytest.raises(UsageError, match=f"the law 'odd' .*{cause}"):
        list(measuring(measure)[0].measure(mean, None, np.ones(3)))


def test_law_that_raises_is_an_error_and_no_failure(project):
    record = molgauge.check(declared(laws=measuring(lambda trial, rng, x: iter([x[9]]))), lambda x: x.mean())
    (entry,) = record.implementations
    assert (record.exit_status, "the law 'odd' raised IndexError" in entry["reason"]) == (2, True)


def test_inferred_parts_catch_a_stale_answer(project):
    kept = {}
    kinds = [numbers, invalid("nothing", numbers, lambda x: (x[:0],))]
    laws = measuring(lambda trial, rng, x: iter([Measurement((x,), 0, trial(x), relation="at least")]))
    stale = lambda x: kept.setdefault(id(x), (x, x.sum() / 9))[1]  # noqa: E731
    record = molgauge.check(declared(inputs=kinds, laws=laws), stale, seed=0)
    statuses = record.to_frame().set_index("law")["status"]
    assert statuses[statuses != "held"].to_dict() == {"fresh-answer": "failed", "invalid-input": "advice"}


def test_inferred_disguise_is_new_only_where_the_answer_stays():
    rng, x = np.random.default_rng(0), np.full(5, 0.1)
    assert not np.array_equal(declared().disguise(rng, Domain(), x).args[0], x)
    on_an_edge = declared(reference=lambda x: np.sum(x == 0.1))
    with pytest.raises(molgauge.UsageError, match="a cache would pass for speed"):
        on_an_edge.disguise(rng, Domain(), x)
    free = declared(answer="any", laws=measuring(mean))
    assert free.disguise(rng, Domain(), x, Seed(0)).args[1] != Seed(0)


@pytest.mark.parametrize("domain", [Domain(float32=True), Domain(realistic_only=True)])
def test_inferred_disguise_is_new_in_single_precision_and_adds_no_error(domain):
    x = np.linspace(0.1, 0.9, 50)
    changed = declared().disguise(np.random.default_rng(0), domain, x)
    assert not np.array_equal(changed.args[0].astype(np.float32), x.astype(np.float32))
    assert changed.carry(changed.args[0].mean()) == x.mean()


@pytest.mark.parametrize("changes", [{}, {"answer": "any", "laws": measuring(mean)}])
def test_input_that_cannot_be_made_new_is_refused_only_when_timed(changes):
    method = declared(inputs=drawing(lambda rng, domain: iter([(np.arange(9),)])), **changes)
    method.require_sound()
    with pytest.raises(molgauge.UsageError, match="Give the method disguise="):
        method.disguise(np.random.default_rng(0), Domain(), np.arange(9))


def test_answer_whose_length_follows_the_values_is_kept(project):
    def above(x):
        return np.flatnonzero(x > 1.5)

    method = declared(reference=above, variations=lambda rng, domain, x: iter([("all large", (x + 1,))]))
    record = molgauge.check(method, above, seed=0)
    assert record.to_frame().set_index("law")["status"]["results-kept"] == "held"


def test_inferred_parts_follow_a_new_reference_in_several_parts():
    method = replace(declared(), reference=lambda x: (x.mean(), x), inputs=[replace(numbers, tags=Tag.EDGE)])
    assert method.shape(np.ones(4)) == (5,)


def test_inferred_shrinking_keeps_inputs_valid_and_counts_whole():
    tried = []
    method = declared(reference=lambda x, power: 1 / x[2] ** power)
    method.shrink((np.full(9, 0.123), 2), lambda args: tried.append(args) or True, 0)
    assert (tried[-1][0].tolist(), repr(tried[-1][1])) == ([0.1] * 3, "2")
