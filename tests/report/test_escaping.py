"""Other people's words stay words, in every format."""

import csv
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from molgauge.report.pages import write_report
from molgauge.report.pages.document import Cell, Column, Table
from molgauge.report.pages.render import latex, markdown
from molgauge.report.pages.render.csv import table_csv
from tests.report import samples

TEXT = "_../<i>$\\x$ [a](b)|```{{1}}&lt;链"
GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])


class Parsed(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    """The same study twice: with awkward words, and with a plain one in their place."""
    folders = tmp_path_factory.mktemp("awkward") / "out", tmp_path_factory.mktemp("plain")
    for text, folder in zip((TEXT, "zzz"), folders, strict=True):
        write_report([samples.study_of(text)], folder)
    return folders


@pytest.mark.parametrize(("name", "to_html"), [("index.html", str), ("report.md", GITHUB.render)], ids=["html", "md"])
def test_words_add_no_markup_and_lose_no_character(reports, name, to_html):
    awkward, plain = (Parsed(to_html((folder / name).read_text(encoding="utf-8"))) for folder in reports)
    assert awkward.tags == plain.tags
    assert awkward.text.count(TEXT) == plain.text.count("zzz") > 20


def test_labels_of_a_figure_are_not_mathtext(reports):
    (file,) = reports[0].glob("figures/*.svg")
    labels = [element.text for element in ElementTree.parse(file).iterfind(".//{*}text")]
    assert labels.count(TEXT) == 5  # the title, both axes, the category and the legend


def test_file_names_are_plain_distinct_and_inside_the_folder(reports):
    parent = reports[0].parent
    names = [str(path.relative_to(parent)) for path in parent.rglob("*") if path.is_file()]
    assert len(names) == 3 + 1 + 3 * 2
    assert all(re.fullmatch(r"out/(tables/|figures/)?[a-z0-9-]+\.[a-z]+", name) for name in names)


def test_control_characters_are_spelled_out(tmp_path):
    write_report([samples.study_of("\x1b[2J\0\ud800")], tmp_path)
    for path in tmp_path.rglob("*.*"):
        assert not re.search("[\0\x1b]", path.read_text(encoding="utf-8")), path.name
    assert "\\x1b[2J\\x00\\ud800" in (tmp_path / "index.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("text", ["# a", "- a", "+ a", "1. a", "2) a", "> a", "---", "===", "~~a~~", "*a*", "![a](b)"])
def test_markdown_starts_no_block(text):
    parsed = Parsed(GITHUB.render(markdown.escaped(text)))
    assert (parsed.tags, parsed.text.strip()) == (["p"], text)


def test_csv_holds_no_formula_and_keeps_negative_numbers():
    formulas, others = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", " =1", "\n=1"], [-1.5, -2e-9, "-3", "-inf", 'a,"b"\n']
    rows = [[Cell("", data={"=A": value})] for value in formulas + others]
    written = csv.reader(table_csv(Table("t", "", [Column("=A")], rows)).splitlines(keepends=True))
    assert [cell for (cell,) in written] == [f"'{text}" for text in ["=A", *formulas]] + list(map(str, others))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("$a_1^2 & 5% #~", r"\$a\_1\textasciicircum{}2 \& 5\% \#\textasciitilde{}"),
        ("[1cm]\n\n--seed", "{[}1cm{]}  -{}-seed"),
        ("λ ≤ 10⁻⁷", r"\ensuremath{\lambda} \ensuremath{\leq} 10\textsuperscript{\ensuremath{-}7}"),
    ],
)
def test_latex_prints_what_it_is_given(text, expected):
    assert latex.escaped(text) == expected
