import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import molgauge
from molgauge import UsageError
from molgauge.formats.strd import read_problem
from molgauge.reference.qsar.bilinear import curve
from tests.data import data_file

RNG = np.random.default_rng(0)
X = RNG.normal(size=(20, 3))
Y = X @ [1, -2, 0] + 3 + RNG.normal(0, 0.2, 20)
SERIES = {"a": X[:, 0], "b": X[:, 1], "idle": X[:, 2], "act": Y}
SMILES = ["CCO", "CCCCO", "c1ccccc1", "CCN", "CCCCCCCC", "Clc1ccccc1", "CC(=O)O", "OCCO", "CCOCC", "Oc1ccccc1"]


@pytest.fixture(autouse=True)
def in_project(project):
    return project


@pytest.fixture(scope="module")
def data():
    """Found before `project` hides MOLGAUGE_DATA."""
    return data_file("qsar/selwood.csv").resolve().parent


def table(columns, name="t.csv"):
    with Path(name).open("w", newline="") as file:
        csv.writer(file).writerows(
            [list(columns), *zip(*map(np.ndarray.tolist, map(np.array, columns.values())), strict=True)]
        )
    return name


def fit(method, columns, **options):
    return molgauge.run(method, table(columns), **{"y": "act", "scrambles": 0} | options)


def as_json(project, *words):
    done = project.run("run", *words, "--format", "json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_pls_coefficients_are_in_the_columns_own_units(project):
    name = table({"x1": [1, 2, 3, 4], "x2": [10, 30, 20, 50], "y": [4, 8, 9, 14]})
    found = as_json(project, "pls", name, "--y", "y", "--components", "2")
    assert [*found["coef"], found["intercept"]] == pytest.approx([2, 0.1, 1], rel=1e-10)
    assert (found["columns"], found["components"]) == (["x1", "x2"], 2)


def test_a_small_column_beside_a_huge_one(project):
    name = table({"x1": [1e7, 2e7, 3e7, 4e7], "x2": [0, 1, 0, 1], "y": [1, 7, 3, 9]})
    assert as_json(project, "ols", name, "--y", "y")["coef"] == pytest.approx([1e-7, 5], rel=1e-10)


def test_a_singular_design_names_its_columns(project):
    done = project.run("run", "ols", table(SERIES | {"sum": X[:, 0] + X[:, 1]}), "--y", "act")
    assert (done.returncode, done.stdout) == (2, "")
    assert "the columns a, b and sum are linearly dependent" in done.stderr


def test_filip_has_seven_digits(project, data):
    filip = read_problem(data / "nist_linear/Filip.dat")
    name = table({f"x{power}": column for power, column in enumerate(filip.design.T, 1)} | {"y": filip.y})
    found = as_json(project, "ols", name, "--y", "y")
    assert [found["intercept"], *found["coef"]] == pytest.approx(filip.certified, rel=1e-7)


@pytest.mark.slow
def test_selwood(project, data):
    found = as_json(project, "best-subset", str(data / "selwood.csv"), "--y", "activity", "--size", "3")
    assert (found["columns"], found["label"], found["n"]) == (["MOFI_Y", "LOGP", "SUM_F"], "compound", 31)
    assert [found[key] for key in ("r", "s", "q2_fixed")] == pytest.approx([0.849, 0.460, 0.647], abs=5e-4)
    assert found["f"] == pytest.approx(23.27, abs=5e-3)
    assert found["q2"] < found["q2_fixed"]


def test_every_figure_agrees_with_statsmodels():
    api = pytest.importorskip("statsmodels.api")
    theirs, new = api.OLS(Y, np.c_[X, np.ones(20)]).fit(), np.array([[0, 0, 0], [9, 0, 0]])
    second = table({"ID": [7, 8], "IDLE": new[:, 2], "A": new[:, 0], "B": new[:, 1], "act": ["", 12]}, "new.csv")
    ours = fit("ols", SERIES, predict=second, per="term")
    terms, predicted = ours.to_frame(), theirs.get_prediction(np.c_[new, [1, 1]]).summary_frame()
    assert terms[["low", "high"]].to_numpy() == pytest.approx(theirs.conf_int())
    assert terms.partial_p[:3].tolist() == pytest.approx(theirs.pvalues[:3])
    assert [ours[key] for key in "rsfp"] == pytest.approx(
        [theirs.rsquared**0.5, theirs.scale**0.5, theirs.fvalue, theirs.f_pvalue]
    )
    assert ours["q2"] == pytest.approx(1 - theirs.get_influence().ess_press / theirs.centered_tss)
    assert [each["predicted"] + each["margin"] for each in ours["predictions"]] == pytest.approx(
        predicted.obs_ci_upper.tolist()
    )
    assert [(each["compound"], each["observed"], each["inside"]) for each in ours["predictions"]] == [
        ("7", None, True),
        ("8", 12, False),
    ]


def test_a_compound_that_decides_q2_is_named():
    assert "row 21 alone, missed by" in str(fit("ols", SERIES | {"act": [*Y[:19], Y[19] + 9]}))
    assert "alone" not in str(fit("ols", SERIES))


def test_text_and_csv(project):
    name = table({"name": ["=A", "B", "C", "D"], "log P": [0, 1, 2, 3], "act": [1, 3, 4, 8]})
    text = project.run("run", "ols", name, "--y", "act").stdout
    assert "act = 2.20 (±1.8) log P + 0.700 (±3.4)\nn = 4, R = 0.965, R² = 0.931, s = 0.949, F(1, 2) = 26.89" in text
    assert all(words in text for words in ("y-scrambling, 100 rounds", "under the 5", "applicability domain"))
    rows = project.run("run", "ols", name, "--y", "act", "--format", "csv", "--per", "compound").stdout
    first = next(csv.DictReader(io.StringIO(rows)))
    assert (first["compound"], first["row"], float(first["predicted"])) == ("'=A", "2", pytest.approx(0.7))


@pytest.mark.parametrize("name", ["ID", "No.", "#", "compound", "Cpd no", "mol_id", "Unnamed: 0", ""])
def test_a_numeric_label_is_no_descriptor(name):
    found = fit("ols", {name: range(1, 21)} | SERIES)
    assert (found["columns"], found["compounds"][4]["compound"]) == (["a", "b", "idle"], "5")
    assert "taken as a label" in found["notes"][0]


def test_what_may_be_a_label_or_a_descriptor_is_told():
    columns = {
        "carbons": range(1, 21),
        "NO": [0, 1] * 10,
        "index": X[:, 2] + 9,
        "a": X[:, 0],
        "lab": ["x"] * 20,
        "act": Y,
    }
    found = fit("ols", columns)
    assert found["columns"] == ["carbons", "NO", "index", "a"]
    assert [note.rpartition(": ")[2] for note in found["notes"]] == ["lab", "carbons"]
    assert fit("ols", columns, label="carbons", without="no, index")["columns"] == ["a"]


def test_a_date_is_no_descriptor_and_numbers_with_units_are_not_text():
    assert fit("ols", SERIES | {"Date": range(43800, 43840, 2)})["columns"] == ["a", "b", "idle"]
    with pytest.raises(UsageError, match="row 2, column Ki is '1 nM', which is not a number"):
        fit("ols", SERIES | {"Ki": [f"{value} nM" for value in range(1, 21)]})


def test_a_bad_cell_matters_only_in_a_column_that_is_used():
    columns = SERIES | {"idle": [*X[:19, 2], ">10"]}
    with pytest.raises(UsageError, match="row 21, column idle is '>10'"):
        fit("ols", columns)
    assert fit("ols", columns, x=["b", "A"])["columns"] == ["b", "a"]
    with pytest.raises(UsageError, match=r"the table to predict, new\.csv: row 21, column idle"):
        fit("ols", SERIES, predict=table(columns, "new.csv"))


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("ols", {"x": "a,act"}, "act is both the column to explain and a descriptor"),
        ("ols", {"without": "idel"}, "no column 'idel'. Did you mean 'idle'"),
        ("ols", {"folds": 1}, "--folds must be 2 or more"),
        ("ols", {"descriptors": "all"}, "name a column of SMILES with --smiles"),
        ("pls", {"components": 4}, "must be at most 3"),
        ("regressor", {"hidden": 3}, "--hidden is for --model network"),
        ("bilinear", {}, "name the column of log P or π with --logp: it may be a, b, idle"),
    ],
)
def test_a_wrong_call_is_named(method, options, message):
    with pytest.raises(UsageError, match=message):
        fit(method, SERIES, **options)


@pytest.mark.parametrize("model", ["forward", "backward", "stepwise", "remove"])
def test_stepwise_forms_drop_the_idle_column(model):
    rest = np.c_[X[:, :2], Y, np.ones(20)]
    idle = X[:, 2] - rest @ np.linalg.lstsq(rest, X[:, 2])[0]  # which not even chance relates to the activity
    found = fit("regressor", SERIES | {"same": [1] * 20, "idle": idle}, model=model, scrambles=3)
    assert (found["columns"], found["notes"]) == (["a", "b"], ["left out as constant: same"])
    assert max(found["scrambling"]["q2"]) < 0.5 < found["q2"]


def test_all_components_give_least_squares_with_jackknife_intervals():
    plain, latent = fit("ols", SERIES), fit("pcr", SERIES, components=3)
    assert [*latent["coef"], latent["s"], latent["q2"]] == pytest.approx([*plain["coef"], plain["s"], plain["q2"]])
    left_out = [np.linalg.lstsq(np.delete(np.c_[X, np.ones(20)], i, 0), np.delete(Y, i))[0] for i in range(20)]
    assert latent.to_frame().margin.tolist() == pytest.approx(2.093024 * 19**0.5 * np.std(left_out, axis=0))


def test_repeats_of_a_compound_are_left_out_together():
    once = {"name": [f"c{i}" for i in range(20)]} | SERIES
    assert fit("ols", {name: [*cells, *cells] for name, cells in once.items()})["q2"] == pytest.approx(
        fit("ols", once)["q2"]
    )


@pytest.mark.slow
def test_bilinear(project):
    pi = np.linspace(0, 7, 20)
    name = table({"sigma": X[:, 0], "pi": pi, "MR": X[:, 1], "act": curve(pi, 0.9, 1.5, -3.3, 2) + 0.4 * X[:, 0]})
    found = as_json(project, "bilinear", name, "--y", "act", "--x", "sigma", "--scrambles", "0")
    assert [*(found[key] for key in ("a", "b", "log_beta", "c")), *found["others"]] == pytest.approx(
        [0.9, 1.5, -3.3, 2, 0.4], abs=1e-5
    )
    assert found["notes"] == ["not in the model, unless --x names them: MR"]


@pytest.mark.slow
def test_network_beats_a_line_on_a_parabola():
    pytest.importorskip("sklearn")
    columns = {"logP": (logp := np.linspace(-2, 2, 20)), "act": -(logp**2)}
    found = fit("regressor", columns, model="network", folds=5)
    assert (fit("ols", columns)["q2"] < 0, found["q2"] > 0.8, found["f"]) == (True, True, None)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "options"),
    [("ols", {}), ("pls", {"components": 2}), ("best-subset", {"size": 2}), ("bilinear", {"logp": "a"})],
)
def test_another_implementation_gives_the_same_model(method, options):
    ours, theirs = (fit(method, SERIES, folds=2, using=using, **options).to_frame() for using in (None, "reference"))
    assert theirs[["coef", "s", "q2"]].to_numpy() == pytest.approx(ours[["coef", "s", "q2"]].to_numpy(), rel=1e-4)


def test_descriptors_from_smiles():
    crippen, chem = pytest.importorskip("rdkit.Chem.Crippen"), pytest.importorskip("rdkit.Chem")
    act = [2 * crippen.MolLogP(chem.MolFromSmiles(each)) + 1 for each in SMILES]
    second = table({"smiles": ["OCC"]}, "new.csv")
    found = fit("ols", {"SMILES": SMILES, "act": act}, descriptors="mollogp,TPSA", predict=second)
    assert (found["columns"], found["coef"]) == (["MolLogP", "TPSA"], pytest.approx([2, 0], abs=1e-9))
    assert found["predictions"][0]["predicted"] == pytest.approx(act[0])
    with pytest.raises(UsageError, match=r"row 3, column SMILES is 'C\(C'.*row 11, column SMILES is empty"):
        fit("ols", {"SMILES": [SMILES[0], "C(C", *SMILES[2:-1], ""], "act": act})


def test_discriminant_and_cluster():
    pytest.importorskip("sklearn")
    name = table({"a": X[:, 0] + [20, 0] * 10, "kind": ["Active", "inactive", "active", "inactive"] * 5})
    found = molgauge.run("discriminant", name, y="kind", predict=table({"a": [19, 1]}, "new.csv"))
    assert (found["confusion"], found.to_frame().predicted.tolist()) == ([[10, 0], [0, 10]], ["Active", "inactive"])
    assert molgauge.run("cluster", name).to_frame().cluster.tolist() == [1, 2] * 10
    with pytest.raises(UsageError, match="give --threshold"):
        molgauge.run("discriminant", table(SERIES), y="act")


def test_least_squares_needs_no_extra(project):
    hide = "import sys; sys.modules.update(sklearn=None, rdkit=None, openpyxl=None); import molgauge\n"
    code = hide + "print(molgauge.run('ols', 't.csv', y='act')['n']); molgauge.run('cluster', 't.csv')"
    table(SERIES)
    done = subprocess.run([sys.executable, "-c", code], env=project.environment, capture_output=True, text=True)
    assert (done.stdout, "pip install" in done.stderr.splitlines()[-1]) == ("20\n", True)


@pytest.mark.parametrize("naming", [{}, {"Sample": np.arange(45), "ID": np.repeat(np.arange(15), 3)}])
def test_replicates_do_not_flatter_q2(naming):
    noise = np.repeat(np.random.default_rng(1).normal(size=(15, 31)), 3, axis=0)
    found = fit("pls", naming | {f"d{j}": noise[:, j] for j in range(30)} | {"act": noise[:, 30]}, components=5)
    assert found["q2"] < 0.5 < found["r"] ** 2


@pytest.mark.parametrize("name", ["Compd", "Compd. No.", "PubChem CID", "molregno", "Sr. No."])
def test_the_usual_names_of_ids_are_no_descriptors(name):
    assert fit("ols", {name: np.arange(20) * 7 + 3} | SERIES)["columns"] == ["a", "b", "idle"]


def test_the_activity_in_another_form_is_no_descriptor():
    again = {"IC50_nM": 10 ** (9 - Y), "pIC50 calc": Y + X[:, 2], "residual": X[:, 2] ** 3, "pIC50_SD": np.abs(Y)}
    assert fit("ols", {"a": X[:, 0], "logP calc": X[:, 1], "pIC50": Y} | again, y="pIC50")["columns"] == [
        "a",
        "logP calc",
    ]


@pytest.mark.parametrize("name", ["log Po/w", "lipophilicity"])
def test_a_further_term_is_not_taken_for_log_p(name):
    logp = np.linspace(-1, 6, 20)
    columns = {name: logp, "sigma": X[:, 0], "act": curve(logp, 1, 2, -3, 1) + X[:, 0]}
    assert fit("bilinear", columns, x="sigma")["log_beta"] == pytest.approx(-3)


@pytest.mark.parametrize("word", ["Reference", "SD"])
def test_a_compound_is_not_dropped_for_a_word_in_its_first_cell(word):
    names = {"Role": [word, "Analogue"] * 10, "Name": [f"c{k}" for k in range(20)]}
    assert fit("ols", names | SERIES)["n"] == 20


def test_a_wrong_implementation_gets_no_credit():
    found = fit("ols", SERIES, using=lambda x, y: {"coef": 0 * x[0], "intercept": y.mean(), "r": 0, "s": 1, "f": 0})
    assert found["q2"] < 0 and found["r"] == pytest.approx(0, abs=1e-6)


def test_the_number_of_components_does_not_depend_on_the_order_of_the_rows():
    pytest.importorskip("sklearn")
    from molgauge.tools.qsar.linear import PCR

    rng = np.random.default_rng(0)
    x = rng.normal(size=(25, 12))
    y, orders = x[:, :4].sum(axis=1) + 2 * rng.normal(size=25), [rng.permutation(25) for _ in range(8)]
    assert len({PCR().fit(x[order], y[order]).n_components_ for order in orders}) == 1


def test_a_table_as_r_writes_it():
    rows = (f'"{k + 1}" {a} {str(b > 0).upper()} {y}\n' for k, (a, b, y) in enumerate(zip(*X.T[:2], Y, strict=True)))
    Path("r.csv").write_text('"a" "b" "act"\n' + "".join(rows))
    found = molgauge.run("ols", "r.csv", y="act", x="a,b", scrambles=0)
    assert found["coef"] == fit("ols", {"a": X[:, 0], "b": 1 * (X[:, 1] > 0), "act": Y})["coef"]
