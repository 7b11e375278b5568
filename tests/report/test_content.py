"""What a report says of each kind of record."""

import base64
import csv
import re
from xml.etree import ElementTree

import pytest

from molgauge.declare.accuracy import Accuracy
from molgauge.report.pages import write_report
from molgauge.report.pages.commands import repeating
from molgauge.report.pages.compose import compose
from molgauge.report.pages.document import Listing, Paragraph
from molgauge.report.pages.render.markdown import markdown
from molgauge.report.pages.render.svg import drawings
from tests.report import samples
from tests.report.samples import entry, law, run, timing


def text_of(*records):
    return markdown(compose(records))


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def words_in(svg):
    return [element.text for element in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def test_study_opens_with_its_verdicts_and_ends_with_its_provenance():
    in_order = [
        "# The size of random walks",
        "| Size grows as the root of N | 0.5026 | 0.50263 (0.49710 to 0.50312) | within 0.0001 | ✓ reproduced |",
        "| 16.571% | 16.9000% | within 0.0001 | ◐ supported at reduced scale or on other data |",
        "| 1 | 1.0000003 | within 10⁻⁹ | ✗ not reproduced |",
        "| at most 1 | NaN | within 0.0001 | ? inconclusive at this scale or on these data |",
        "(Their program was never released.) | 80 | — | within 0.0001 | – not testable |",
        "| linear | 16.571 |\n| scaling | −0.143 |\n| none | ∞ |",
        "Which deviation?",
        "Only the scaling law extrapolates.",
        samples.PROVENANCE["commit"],
        "numpy 2.4.6",
        "Abacus 9, 2 cores",
        "11, 505 to 508",
        samples.HASH,
        "molgauge reproduce walks --seed 505",
    ]
    text = text_of(samples.study())
    places = [text.index(part) for part in in_order]
    assert places == sorted(places)


def test_reason_that_claims_share_is_given_once():
    text = text_of(samples.study(claims=[samples.claim(name, 4 / 9, 4 / 9, reason="It agrees.") for name in "xy"]))
    assert "| y | 0.444444 | 0.444444 | within 0.0001 | ✓ reproduced (a) |\n\n(a) It agrees.\n" in text
    assert text.count("It agrees.") == 1


def test_broken_study_is_reported_beside_the_others():
    broken = samples.study(title="Other", status="broken", reason="ZeroDivisionError", claims=[], tables=[])
    glance = text_of(samples.study(), broken).split("\n## ")[1]
    assert all(part in glance for part in ("✓ 1 reproduced", "✗ the study broke", "ZeroDivisionError"))


def test_table_keeps_the_decimals_that_its_study_declares():
    declared = samples.table(["N", "z"], [[4096, 1.5], [50000, None]]) | {"decimals": 3}
    assert "| 4096 | 1.500 |\n| 50,000 | — |" in text_of(samples.study(tables=[declared]))


def test_data_files_keep_every_digit_and_travel_inside_the_page(tmp_path):
    write_report([samples.study()], tmp_path)
    first = rows_of(tmp_path / "tables/walks-claims.csv")[0]
    assert [first[key] for key in ("published", "measured", "low", "high")] == [
        "0.5026",
        "0.502631",
        "0.4971",
        "0.50312",
    ]
    assert [row["error"] for row in rows_of(tmp_path / "tables/walks-errors.csv")] == ["16.571183", "-0.14312", "inf"]
    latex = (tmp_path / "tables/walks-errors.tex").read_text(encoding="utf-8")
    assert "\\begin{tabular}{lr}" in latex
    assert "scaling & \\ensuremath{-}0.143 \\\\\nnone & \\ensuremath{\\infty} \\\\" in latex
    links = re.findall(r'download="(.*?)" href=".*?base64,(.*?)"', (tmp_path / "index.html").read_text("utf-8"))
    inside = {name: base64.b64decode(data) for name, data in links}
    assert inside == {path.name: path.read_bytes() for path in (tmp_path / "tables").iterdir()}


def test_every_kind_of_series_is_drawn_and_no_value_vanishes_unremarked():
    (figure,) = compose([samples.study(figures=[samples.every_kind_of_series()])]).figures()
    lines, points, bars, histogram, _ = map(words_in, drawings(figure))
    assert {"mean", "theory"} <= set(lines)
    assert "0" in points, "an error of zero has a place on a logarithmic axis"
    assert {"near", "far", "50.0", "0"} <= set(bars)
    assert "counts" in histogram
    assert "not finite" in figure.caption


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("values", [[], ["nan", "inf"], [0, 0], [-1, 1e300], [0, 1e-320], [1e-300, 1e99]], ids=str)
def test_awkward_values_can_be_drawn(values):
    x = list(range(len(values)))
    flat = [samples.series(kind, x, values, low=values, high=values) for kind in ("line", "points")]
    standing = [samples.series("bars", x, values), samples.series("histogram", [*x, 2], values)]
    panels = [samples.panel(*drawn, x_log=True, y_log=True) for drawn in (flat, standing)]
    (figure,) = compose([samples.study(figures=[samples.figure(*panels)])]).figures()
    assert all("R" in words_in(svg) for svg in drawings(figure))


def test_check_is_a_matrix_with_its_failures_below():
    text = text_of(samples.check())
    assert "| absent (not installed: pip install absent) | exact | none tried | – not checked |" in text
    above, matrix, below = text.partition(
        "| Law | cpu | rival |\n| --- | --- | --- |\n"
        "| shape (It obeys shape.) | ✓ held | ◐ waived |\n| mirror (It obeys mirror.) | ✓ held | ✗ failed |"
    )
    assert matrix
    assert "a peer: does not set the exit status" in above
    assert all(part in below for part in ("shape (waived): lists only", "FAILED mirror", "xyz = [[3.0, 4.0, 0.0]]"))


def test_replay_says_what_still_fails():
    text = text_of(run("replay", entry("k.py:f", law("shape"), law("mirror", "failed"))))
    assert all(part in text for part in ("shape.) | ✓ now passes", "mirror.) | ✗ still fails", "FAILED mirror"))


def test_benchmark_ranks_and_plots_each_implementation():
    document = compose([samples.bench()])
    fastest, small, large = document.tables()[:3]
    assert [cell.text for cell in fastest.rows[0]] == ["cloud-50", "cpu", "5.00 µs", "plain", "300 ms"]
    assert [[cell.text for cell in row[:2]] for row in small.rows] == [["cpu", "1"], ["plain", "2"], ["rival", "wrong"]]
    assert large.rows[-1][2].text == "not timed"
    errors, scaling = document.figures()
    assert [(each.label, *each.x, *each.y) for each in errors.panels[0].series] == [
        ("plain", 0.3, 0.1),
        ("cpu", 5e-6, 0),
    ]
    sizes = {each.label: each.x for each in scaling.panels[0].series}
    assert sizes == {"plain": [50], "cpu": [50, 500], "rival (wrong)": [50, 500]}


def test_benchmark_of_a_method_with_no_unique_answer_shows_no_error():
    document = compose([samples.bench(error=None)])
    assert [figure.title for figure in document.figures()] == ["Scaling with size"]
    assert "Error" not in markdown(document)


def test_only_workloads_of_one_size_share_a_curve():
    timings = [timing(size, 1.0, input=f"{name}-{size}") for name in ("melt", "coil") for size in (5, 50)]
    timings += [timing(8, 1.0, input="short-8"), timing(80, 1.0, input="long-80")]
    _, scaling = compose([run("bench", entry("cpu", timings=timings))]).figures()
    assert [panel.title for panel in scaling.panels] == ["melt", "coil", "short-8, long-80"]


MINE = entry("my k.py:f", accuracy=Accuracy("points", 960, True), timings=[])
CPU, PEER = entry("cpu", role="tuned", target="m:f", timings=[]), entry("rival", role="peer", timings=[])


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        (samples.check(), "check toy --seed 7"),
        (samples.bench(), "bench toy --seed 7 --threads 1"),
        (run("check", CPU, thorough=True, timeout=2.5), "check toy cpu --seed 7 --thorough --timeout 2.5"),
        (run("check", PEER | {"decides": True}), "check toy rival --seed 7"),
        (run("check", entry("mine", target="k.py:f", accuracy=Accuracy("slices", 9))), "check toy mine --seed 7"),
        (run("check", entry("f", target="/src/k.py:f")), "check toy /src/k.py:f --seed 7"),
        (run("check", MINE, CPU), "check toy 'my k.py:f' cpu --points 960 --float32 --seed 7"),
        (run("bench", MINE, CPU, PEER), "bench toy 'my k.py:f' --points 960 --float32 --seed 7 --threads 1"),
        (run("bench", entry("k.py:f", timings=[]), threads=2), "bench toy k.py:f --seed 7 --threads 2 --alone"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_command_that_repeats_a_run(record, expected):
    assert [block.text for block in repeating(record) if isinstance(block, Listing)] == [f"molgauge {expected}"]


def test_function_with_no_file_gets_no_command():
    (note,) = repeating(run("check", entry("closure", target="")))
    assert isinstance(note, Paragraph)
    assert "pass it to molgauge.check" in note.text
