import contextlib
import csv
import datetime
import io
import pickle
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pgm_core as pgm
from pgm_core.formats import cells
from pgm_core.formats.columns import ColumnChoice
from pgm_core.formats.export import table_bytes
from pgm_core.formats.tables import apply_plan, parse_table, plan_table, read_table


def parsed(content, name="t.csv", **options):
    return parse_table(content if isinstance(content, bytes) else content.encode(), name, **options)


def read(content, name="t.csv", **options):
    raw = parsed(content, name)
    return apply_plan(raw, plan_table(raw, **options))


def as_rows(data):
    return [list(data.variables), *data.to_frame().astype(str).to_numpy().tolist()]


def written(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def one_column(values, **choice):
    raw = parsed(written([["x", "y"], *([value, "y0"] for value in values)], delimiter=";"))
    return plan_table(raw, choices={"x": ColumnChoice(**choice)}).columns[0]


# Longer than the top rows, which are read separately.
CLEAN = [["Größe", "Pain", "Code"]] + [["groß", "None", "01"], ["klein, fein", "NA", "1"], ["?", 'a "b"', "1"]] * 50
TEXT = written(CLEAN)
SAVED = {
    "semicolons, Windows": written(CLEAN, delimiter=";").encode("cp1252"),
    "tabs, UTF-16": written(CLEAN, delimiter="\t").encode("utf-16"),
    "all quoted, old Mac": written(CLEAN, quoting=csv.QUOTE_ALL, lineterminator="\r"),
    "spaces around quotes": written(CLEAN, quoting=csv.QUOTE_ALL).replace('","', '" , "'),
    "title": "Survey, autumn, year 2\n\n" + TEXT,
    "export notes": "# Exported: today, 9:00\n# Source: class\n" + TEXT,
    "separator hint": "sep=;\n" + written(CLEAN, delimiter=";"),
    "group names": "Body,Other,\n" + TEXT,
    "empty rows": TEXT.replace("01\r\n", "01\n\n,,\n"),
    "rows of spaces": TEXT.replace("01\r\n", "01\n  \n"),
    "empty columns": written([["", row[0], " ", *row[1:], ""] for row in CLEAN]),
    "some rows end in a separator": TEXT.replace("01\r\n", "01,\n"),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(how):
    assert as_rows(read(SAVED[how])) == CLEAN


@pytest.mark.parametrize(("cell", "encoding"), [("−399,5", "utf-8"), ("µ±½", "cp1252"), ("€°", "cp1252")])
def test_signs_are_not_garbled(cell, encoding):
    assert read(("x;y\n" + f"{cell};k\n" * 4 + "100,5;k\n" * 36).encode(encoding)).states["x"].count(cell) == 1


def test_a_workbook_is_read_from_the_sheet_with_the_table():
    content = workbook(Notes=[["Read me"], ["first"]], Data=[["Survey"], [], *([None, *row] for row in CLEAN)])
    assert as_rows(read(content, "t.xlsx")) == CLEAN
    assert parsed(content, "t.xlsx", sheet="Notes").top[1] == (2, ("first",))
    assert parsed(content, "t.xlsx").sheets == ("Sheet", "Notes", "Data")


def test_workbook_cells_read_as_excel_shows_them():
    content = workbook(Data=[list("abcd"), [True, 2.0, 0.1 + 0.2, datetime.date(2020, 1, 2)]])
    assert as_rows(read(content, "t.xlsx"))[1] == ["TRUE", "2", "0.3", "2020-01-02"]


@pytest.mark.parametrize(
    ("text", "header_row", "names"),
    [
        ("Survey, autumn\n\na,b\nx,y\nx,z\n", 3, ("a", "b")),
        ("Survey\n\na\nx\nx\n", 3, ("a",)),
        ("a,b\n\nx,y\nz,w\n", 1, ("a", "b")),
        ("a,,c\nx,y,z\nx,y,w\n", 1, ("a", "Column 2", "c")),
        (",a\nr1,x\nr2,y\nr3,y\n", 1, ("Column 1", "a")),
        ("a,a,a (2)\nx,y,z\n", 1, ("a", "a (3)", "a (2)")),
        ("2019,2020\n1,2\n3,2\n", 1, ("2019", "2020")),
        ("x,y\nx,z\nw,y\n", 0, ("Column 1", "Column 2")),
        ("weight\n1,5\n2,5\n3\n", 1, ("weight",)),
        ("a;b\n1,5;2,5\n3,5;2,5\n", 1, ("a", "b")),
    ],
)
def test_the_header_is_found(text, header_row, names):
    assert (plan_table(parsed(text)).header_row, read(text).variables) == (header_row, names)


def test_the_header_and_the_separator_can_be_chosen():
    assert as_rows(read("a,b\nc,d\ne,f\n", header_row=2)) == [["c", "d"], ["e", "f"]]
    assert len(read("a,b\nc,d\ne,f\n", header_row=0)) == 3
    assert parsed("a;b,c\nd;e,f\n", separator=",").top[0].cells == ("a;b", "c")
    with pytest.raises(pgm.InputError, match="Row 9 cannot be the header"):
        read("a,b\nc,d\n", header_row=9)


def test_a_row_of_totals_is_skipped_only_if_it_adds_up():
    text = "kind,n\na,2\nb,3\nTotal,5\n"
    assert (len(read(text)), len(read(text, skip_last_row=False)), len(read(text.replace("5", "4")))) == (2, 3, 3)


def test_a_row_of_units_is_skipped_and_a_row_of_gaps_is_not():
    text = "kind,weight\n,kg\n" + "".join(f"a,{number}.5\n" for number in range(20))
    assert (len(read(text)), len(read(text, skip_units_row=False)), len(read(text.replace("kg", "NA")))) == (20, 21, 21)


def test_spellings_merge_into_the_commonest_and_short_codes_stay_apart():
    words, codes = ["YES", "Yes", "Yes ", "not  sure", "not sure", "not sure"], ["AA", "Aa", "aa", "Aa"]
    assert one_column(words).states == ("not sure", "Yes")
    assert len(one_column(words, merge_spellings=False).states) == 4
    assert one_column(["Bath", "Bath", "Bath.", "Ｂａｔｈ", "é1", "é1", "e\u03011"]).states == ("Bath", "é1")
    assert one_column(codes).states == ("AA", "Aa", "aa")
    assert "kept apart" in one_column(codes).notes[1]
    assert one_column(codes, merge_spellings=True).states == ("Aa",)


def test_empty_cells_are_a_state_unless_their_rows_are_dropped():
    text = "a,b\nx,\n,y\nmissing,y\n"
    assert as_rows(read(text))[1:] == [["x", "missing"], ["missing (empty)", "y"], ["missing", "y"]]
    assert as_rows(read(text, choices={"a": ColumnChoice(drop_missing=True)}))[1:] == [
        ["x", "missing"],
        ["missing", "y"],
    ]
    assert len(read(text, choices={"a": ColumnChoice(keep=False, drop_missing=True)})) == 3


def test_identifiers_and_free_text_are_left_out_until_asked_for():
    assert "identifier" in one_column(range(100, 2000, 7)).notes[0]
    assert one_column(range(100, 2000, 7), keep=True).binned
    assert "free text" in one_column(f"note {i}" for i in range(30)).notes[0]
    assert len(one_column((f"note {i}" for i in range(30)), keep=True).states) == 30


def test_few_numbers_and_codes_keep_their_spelling():
    assert one_column(["10", "9", "NA", "9"]).states == ("9", "10", "NA")
    assert len(one_column([f"{i:02}" for i in range(20)] * 2).states) == 20


@pytest.mark.parametrize(
    "spell",
    [
        str,
        "{:,}".format,
        "{:e}".format,
        "${:,.2f}".format,
        "{} kg".format,
        lambda number: f"({-number})" if number < 0 else number,
        lambda number: f"{-number}-" if number < 0 else str(number).replace("1", "１"),
        lambda number: str(number).replace(".", ",").replace("-", "−"),
        lambda number: f"{number:_}".replace(".", ",").replace("_", "."),
        lambda number: f"{number:_}".replace(".", ",").replace("_", "\xa0"),
    ],
)
def test_numbers_are_binned_however_they_are_spelled(spell):
    column = one_column([*(spell(100 * i + 0.5) for i in range(-4, 36)), "NA", ""], n_bins=4)
    assert column.states == (
        *("under 600", "600 to under 1600", "1600 to under 2600", "2600 or more"),
        *("NA", "missing"),
    )


@given(st.lists(st.floats(-1e9, 1e9) | st.just(0.0), min_size=2, max_size=60), st.integers(2, 20))
def test_every_number_lies_in_its_bin_and_no_bin_is_empty(numbers, n_bins):
    numbers = [*numbers, 1.5, 2.5]
    raw = parsed(written([["x", "y"], *([number, "k"] for number in numbers), ["", "k"]]))
    plan = plan_table(raw, choices={"x": ColumnChoice(binned=True, n_bins=n_bins)})
    data = apply_plan(raw, pickle.loads(pickle.dumps(plan)))
    ends = np.array([-np.inf, *plan.columns[0].edges, np.inf])
    codes = data.codes["x"][:-1]
    assert ((ends[codes] <= numbers) & (numbers < ends[codes + 1])).all()
    assert data.counts(["x"]).all()
    assert len(data.states["x"]) <= min(12, n_bins + 1)


def test_bins_never_look_at_another_column():
    raw = pickle.loads(pickle.dumps(parsed("x,y\n" + "".join(f"{i}.5,{'k' * (i > 20)}\n" for i in range(40)))))
    dropping = plan_table(raw, choices={"y": ColumnChoice(drop_missing=True)})
    assert dropping.n_rows == 19
    assert dropping.columns[0] == plan_table(raw).columns[0]


def test_declared_states_are_kept_and_enforced(tmp_path):
    (tmp_path / "t.csv").write_text("a,b\nyes,1\nYES,2\n")
    assert read_table(tmp_path / "t.csv", {"a": ["yes", "no"]}).states == {"a": ("yes", "no"), "b": ("1", "2")}
    with pytest.raises(pgm.InputError, match="column b: '2'"):
        read_table(tmp_path / "t.csv", states={"b": [0, 1]})


def zipped(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


BROKEN = [
    ("t.csv", "", "is empty"),
    ("t.csv", ",,\n,,\n", "table is empty"),
    ("t.csv", "a,b\n", "no rows below"),
    ("t.csv", TEXT + "groß,No", "Line 152 has 2 cell"),
    ("t.csv", TEXT + "a,b,c,d", "Line 152 has 4 cells"),
    ("t.csv", "a,b\nx,y\nx,y,z\nx,y\n", "Line 3 has 3 cells"),
    ("t.csv", "a,b\nr1,x,y\nr2,x,z\nr3,w,y\n", "Line 2 has 3 cells"),
    ("t.csv", TEXT + 'a,b,"c\nd,e,f\n', "Line 152.*quotation mark"),
    ("t.csv", "id\n" + "\n".join(map(str, range(50))), "No column is kept"),
    ("t.csv", bytes(range(256)), "binary"),
    ("t.csv", workbook(Data=CLEAN), "looks like an Excel workbook"),
    ("t.csv", "network n {\n}\n", "looks like a BIF network"),
    ("t.xlsx", TEXT, "looks like a table"),
    ("t.xlsx", workbook(Data=CLEAN)[:-99], "cut short"),
    ("t.xlsx", zipped(letter="Dear class"), "not an Excel workbook"),
    ("t.xlsx", zipped(sheet=" " * 2**23), "unpacks to 8 MB"),
    ("t.xlsx", workbook(Data=[["a"], {16384: "b"}]), "column 16,384"),
    ("t.csv", "a," * 201 + "\n" + "b," * 201, "more than 200 columns"),
    ("t.csv", "a,b\n" + "x" * 2**21, "Line 2 has over"),
]


@pytest.mark.parametrize(("name", "content", "message"), BROKEN, ids=[message for _, _, message in BROKEN])
def test_a_bad_file_is_refused_by_name_and_cause(name, content, message):
    with pytest.raises(pgm.InputError, match=f"^{name}: .*{message}"):
        read(content, f"C:\\uploads\\{name}")


def test_the_limits_are_exact(monkeypatch):
    assert len(read("a\n" + "x\n" * 1_000_000)) == 1_000_000
    with pytest.raises(pgm.TooLargeError, match="1,000,000 rows"):
        read("a\n" + "x\n" * 1_000_001)
    assert len(read(written([[f"c{i}" for i in range(200)], ["x"] * 200])).variables) == 200
    monkeypatch.setattr(cells, "MAX_TABLE_CELLS", 449)
    with pytest.raises(pgm.TooLargeError, match="449 cells"):
        read(TEXT)


@pytest.mark.parametrize(("name", "whole"), [("t.csv", TEXT.encode()), ("t.xlsx", workbook(Data=CLEAN[:9]))], ids="cx")
@settings(max_examples=100)
@given(st.floats(0, 1), st.integers(0, 12), st.text(',;"\t\r\n 9', max_size=4).map(str.encode) | st.binary())
def test_a_damaged_file_loads_or_raises_input_error(name, whole, where, length, filler):
    start = int(where * len(whole))
    for damaged in (whole[:start], whole[:start] + filler + whole[start + length :]):
        with contextlib.suppress(pgm.InputError):
            data = read(damaged, name)
            assert all(data.counts([variable]).sum() == len(data) > 0 for variable in data.variables)


@pytest.mark.parametrize("name", pgm.CATALOG)
@pytest.mark.parametrize("n_rows", [1, 300])
def test_a_downloaded_sample_uploads_as_the_same_data(name, n_rows):
    sample = pgm.load_network(name).sample(n_rows, rng=0)
    assert as_rows(read(table_bytes(sample))) == as_rows(sample)
    assert read(table_bytes(sample), states=sample.states).states == sample.states


AWKWARD = ["=1+1", "+x", "-x", "@a", "-1", "<b>x</b>", "$a$", "[a](b)", "Yes", "yes", "missing", "a [as is]", "net {"]
words = st.text("aA1.' \"=-,;|\t\r\né日{<", max_size=4) | st.sampled_from(AWKWARD)
state_lists = st.lists(words, min_size=1, max_size=4, unique=True) | st.just([str(number) for number in range(30)])


@settings(max_examples=150)
@given(st.dictionaries(words, state_lists.map(tuple), min_size=1, max_size=3), st.sampled_from([1, 5, 120]))
def test_awkward_names_and_states_come_back_and_never_start_a_formula(states, n_rows):
    rng = np.random.default_rng(0)
    sample = pgm.Dataset(states, {name: rng.integers(len(own), size=n_rows) for name, own in states.items()})
    content = table_bytes(sample)
    assert as_rows(read(content)) == as_rows(sample)
    for row in csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")):
        for cell in row:
            assert not cell.lstrip().startswith(("=", "+", "-", "@")) or float(cell.removesuffix(" [as is]")) <= 0


def test_results_keep_their_numbers_and_guard_their_text():
    frame = pd.DataFrame({"=loss": [-1.5, np.inf, np.nan], "note": ["-x", -2, None]}, index=["@a", "+b", "c"])
    assert list(csv.reader(table_bytes(frame.rename_axis("model")).decode("utf-8-sig").splitlines())) == [
        ["model", "'=loss", "note"],
        ["'@a", "-1.5", "'-x"],
        ["'+b", "inf", "-2"],
        ["c", "", ""],
    ]
