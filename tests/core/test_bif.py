import numpy as np
import pytest

import pgm_core as pgm
from pgm_core.formats.bif import read_bif

HEAD = """network garden { }
variable Sun { type discrete [ 2 ] { dim, bright }; }
variable Soil { type discrete [ 3 ] { <5, 5-12, 12+ }; }
variable Crop { type discrete [ 2 ] { None, Some/All }; }
probability ( Sun ) { table .25, 0.75; }
probability ( Soil ) { table 0.333, 0.333, 0.333; }
"""
ROWS = """probability ( Crop | Sun, Soil ) {
  (bright, 12+) 0.1, 0.9;  (dim, <5) 0.8, 0.2;
  (dim, 5-12) 0.7, 0.3;    (dim, 12+) 0.5, 0.5;
  (bright, <5) 0.5, 0.5;   (bright, 5-12) 0.2, 0.8;
}"""
CLEAN = HEAD + ROWS
SPELLINGS = {
    "rows in any order": CLEAN,
    "table, child slowest": HEAD + "probability(Crop|Sun,Soil){table .8 .7 .5 .5 .2 .1 .2 .3 .5 .5 .8 .9;}",
    "default": CLEAN.replace("(dim, 12+) 0.5, 0.5;", "").replace("(bright, <5)", "default"),
    "quotes, no bar, no commas": CLEAN.replace("Sun", '"Sun"').replace("|", "").replace(",", " "),
    "one line": CLEAN.replace("\n", " "),
    "comments": CLEAN.replace("0.7,", '0.7, /* } " */').replace("\n", " // it's \"so; {\r"),
    "a property below a comment": CLEAN.replace("{ type", "{ // why\n property url = http://example.org ; type"),
    "tables above the variables": ROWS + HEAD,
    "properties": CLEAN.replace("{ type", '{ property "a // b; }"; property url = http://example.org ; type'),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_is_the_same_network(spelling):
    network = read_bif(SPELLINGS[spelling])
    assert network.states["Crop"] == ("None", "Some/All")
    assert network.tables["Crop"][..., 0].tolist() == [[0.8, 0.7, 0.5], [0.5, 0.2, 0.1]]
    assert network.tables["Soil"] == pytest.approx(np.full(3, 1 / 3))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_accents_survive_every_encoding(tmp_path, encoding):
    (tmp_path / "Garden.BIF").write_bytes(CLEAN.replace("Sun", "Été").replace("\n", "\r\n").encode(encoding))
    assert pgm.load_network(str(tmp_path / "Garden.BIF")).variables == ("Été", "Soil", "Crop")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no variables"),
        ("a,b\n1,2\n", "Line 1.*BIF file"),
        (CLEAN[:-30], "ends inside the table of Crop"),
        (HEAD, "Crop has no probability block"),
        (CLEAN.replace("(dim, <5) 0.8, 0.2;", ""), "Line 7.*no row for Sun = dim, Soil = <5"),
        (CLEAN.replace("(dim, 12+)", "(dim, <5)"), "Line 9.*Crop.*twice"),
        (CLEAN.replace("0.7, 0.3", "0.7, 0.4"), "Crop given Sun = dim, Soil = 5-12.*sum to 1.1"),
        (CLEAN.replace("0.7, 0.3", "0,7 0,3"), "Line 9.*4 numbers.*decimal mark"),
        (CLEAN.replace("(dim, 12+)", "(dark, 12+)"), "Line 9.*Sun.*'dark'"),
        (CLEAN.replace("0.7, 0.3;", "0.7, 0.3"), "Line 9.*Crop"),
        (CLEAN.replace("0.7, 0.3", "0.7, O.3"), "Crop has 'O.3'"),
        (CLEAN.replace("0.75; }", "0.75;"), "Sun does not end in"),
        (CLEAN.replace("[ 3 ]", "[ 4 ]"), "Line 3.*Soil declares 4"),
        (CLEAN.replace("Crop | Sun", "Crop | Moon"), "Line 7.*'Moon'"),
        (CLEAN.replace("( Sun ) { table", "( Sun | Crop ) { default"), "cycle"),
        (CLEAN.replace("dim,", '"dim,', 1), "Line 2.*quotation mark"),
        (CLEAN.replace("discrete [ 3 ] { <5, 5-12, 12+ }", "continuous"), "Soil.*continuous"),
    ],
)
def test_a_broken_file_names_its_cause(text, message):
    with pytest.raises(pgm.InputError, match=message):
        read_bif(text)


def test_a_path_that_cannot_be_used_names_its_cause(tmp_path):
    with pytest.raises(pgm.InputError, match=r"Cannot read.*absent\.bif"):
        pgm.load_network(tmp_path / "absent.bif")
    with pytest.raises(pgm.InputError, match="Cannot write"):
        pgm.save_network(read_bif(CLEAN), tmp_path / "absent" / "n.bif")
