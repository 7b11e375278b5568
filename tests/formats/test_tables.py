import gzip

import pytest

from molgauge.formats.tables import read_table

NAMES = ["K1", "K2", "K3", "K4"]
NUMBERS = [[1.5, 1234.5, -0.25], [2.25, 987.0, 1.5], [3.007, 15000.25, 2.0], [0.5, 12.0, -1.75]]
HEADER = "name,log P,MW,activity\n"
ROWS = "K1,1.5,1234.5,-0.25\nK2,2.25,987,1.5\nK3,3.007,15000.25,2\nK4,0.5,12,-1.75\n"
CLEAN = HEADER + ROWS
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")

FORMS = {
    "clean": CLEAN,
    "byte-order mark, CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": EUROPEAN.replace(";", "\t"),
    "spaces": CLEAN.replace("log P", "logP").replace(",", "   "),
    "savetxt": "# " + CLEAN.replace("log P", "logP").replace(",", " "),
    "Markdown": "".join(
        f"| {row.replace(',', ' | ')} |\n" for row in (HEADER + "---,---,--:,---\n" + ROWS).split("\n")[:-1]
    ),
    "decimal commas": EUROPEAN,
    "thousands points": EUROPEAN.replace("1234,5", "1.234,5").replace("15000", "15.000"),
    "thousands spaces": EUROPEAN.replace("15000", "15\u00a0000"),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"'),
    "minus sign": CLEAN.replace("-", "−"),
    "letter case": "Name,LOG_P,mw,Activity (pIC50)\n" + ROWS,
    "title": "Series A, measured in 2019\n\nYear,2019\n" + CLEAN,
    "separator line": "sep=;\n" + EUROPEAN,
    "group names": "Compound,Descriptors,Descriptors,Response\n" + CLEAN,
    "merged header": "name,Descriptors,,activity\n,log P,MW,\n" + ROWS,
    "units": HEADER + ",-,g/mol,log(1/M)\n" + ROWS,
    "units in words": HEADER + ",octanol,daltons,molar\n" + ROWS,
    "empty rows and columns": "".join(f",{row.replace(',', ',,', 1)},\n,,,,,,\n\n" for row in CLEAN.splitlines()),
    "total and notes": CLEAN + "Total,7.257,17233.75,1.5\nMean,1.8,4308,0.4\n\nValues are means\nSource: Smith,1999\n",
    "total without a name": CLEAN + ",7.26,17233.75,1.5\n",
    "two files joined": CLEAN.replace("K3", HEADER + "K3"),
}


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "t.csv").write_bytes(text.encode())
        return read_table(tmp_path / "t.csv", **options)

    return read


@pytest.fixture
def workbook(tmp_path):
    def write(**sheets):
        book = pytest.importorskip("openpyxl").Workbook(write_only=True)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "t.xlsx")
        return tmp_path / "t.xlsx"

    return write


def values(table):
    return table.text("name"), table.numbers("logp", "MW", "activity").tolist()


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_table(read, form):
    assert values(read(FORMS[form])) == (NAMES, NUMBERS)


def test_rows_keep_their_lines_and_what_is_passed_over_is_told(read):
    table = read('My series\n\nname,y\n"two\nlines",1\n\nb,2\nc,4\nTotal,7\n')
    assert table.lines == [4, 7, 8]
    assert table.notes == ["passed over row 1 as a title: 'My series'", "passed over row 9 as a summary: 'Total 7'"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("987", ""), "row 3, column MW is empty"),
        (
            CLEAN.replace("987", "n/a").replace("-1.75", ">5"),
            "row 3, column MW is 'n/a'.*row 5, column activity is '>5'",
        ),
        (CLEAN.replace("987", "10²"), "row 3, column MW is '10²', which is not a number"),
        (CLEAN.replace("987", "1e999"), "row 3, column MW"),
        (CLEAN.replace("987", '"1,987"'), "row 3, column MW is '1,987', which could be 1987 or 1.987"),
        (CLEAN + "K5,,,\n", "row 6, column log P is empty"),
        (HEADER + "K0,-,-,-\n" + ROWS, "row 2, column log P is '-'"),
        (HEADER + "K0,high,heavy,inactive\n" + ROWS, "row 2, column log P is 'high'"),
        (CLEAN.replace("K2", "2,4-dichloro"), "row 3 has 5 cells, and the header, row 1, has 4"),
        (CLEAN.replace("K2", '"K2'), "row 3 opens a quote that is never closed"),
        (CLEAN.replace("MW", "name"), "two columns called 'name'"),
        (CLEAN.replace("activity", "activty"), "no column 'activity'. Did you mean 'activty'"),
        (ROWS, "no header: row 1 should name the columns"),
        (HEADER, "no rows under its header"),
        ("\n\n", "it is empty"),
    ],
)
def test_a_fault_is_named(read, text, message):
    with pytest.raises(ValueError, match=message):
        values(read(text, having="activity"))


def test_a_comma_that_may_mean_either_needs_the_option(read):
    text = "x;y\n1,234;1\n2,500;2\n"
    with pytest.raises(ValueError, match="--decimal"):
        read(text).numbers("x")
    assert read(text, decimal=",").numbers("x").tolist() == [[1.234], [2.5]]
    assert read(text, decimal=".").numbers("x").tolist() == [[1234], [2500]]


def test_names_may_be_numbers_or_differ_in_case_alone(read):
    assert read("sample,400,402,y\na,1,2,3\nb,4,5,6\n").names == ["sample", "400", "402", "y"]
    table = read("Es,ES\n1,2\n3,4\n")
    assert table.numbers("ES").tolist() == [[2], [4]]
    with pytest.raises(ValueError, match="could be the column 'Es' or 'ES'"):
        table.numbers("es")


def test_tables_of_text_lose_no_row(read):
    smiles = ["*CCO*", "N", "C#N", "*CC(*)C |$;;$|"]
    assert read("\n".join(["SMILES", *smiles])).text("smiles") == smiles
    table = read("name,smiles,Tg\npoly ethylene oxide,*CCO*,206\nb,N,1\nc,C#N,2\npoly ethylene,*CC*,\n")
    assert (table.lines, table.notes) == ([2, 3, 4, 5], [])


def test_a_row_that_is_a_sum_by_chance_is_kept(read):
    assert len(read("x,y\n0,1\n1,3\n2,4\n3,8\n")) == 4
    assert len(read("x,y\n0.25,1.5\n1,30.01\n2,4\n3.25,35.51\n")) == 3


def test_gzip(tmp_path):
    (tmp_path / "t.TSV.gz").write_bytes(gzip.compress(FORMS["tabs"].encode()))
    assert values(read_table(tmp_path / "t.TSV.gz")) == (NAMES, NUMBERS)


def test_workbook_with_notes_before_its_table(workbook, tmp_path):
    rows = [[None, name, *numbers] for name, numbers in zip(NAMES, NUMBERS, strict=True)]
    rows[0][2] = "1,5"  # text, which must not make thousands of the stored 3.007
    path = workbook(Notes=[["Read me"], ["Twice measured"]], Data=[[], [None, *HEADER.strip().split(",")], *rows])
    (tmp_path / "t.xlsx.gz").write_bytes(gzip.compress(path.read_bytes()))
    for table in read_table(path), read_table(tmp_path / "t.xlsx.gz"):
        assert (values(table), table.lines) == ((NAMES, NUMBERS), [3, 4, 5, 6])


def test_two_tables_need_a_choice_of_sheet(workbook):
    path = workbook(Train=[["x", "y"], [1, 2], [3, 4]], Test=[["x", "z"], [5, 6], [7, 8]])
    with pytest.raises(ValueError, match="'Train', 'Test' each hold a table: choose one with --sheet"):
        read_table(path)
    for chosen in read_table(path, "test"), read_table(path, "2"), read_table(path, having="z"):
        assert chosen.numbers("x").tolist() == [[5], [7]]
    with pytest.raises(ValueError, match=r"no sheet 'Other'\. Choose from: Train, Test"):
        read_table(path, "Other")
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(ValueError, match="no sound xlsx"):
        read_table(path)
