import contextlib
import gzip
import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pgm_core as pgm
from pgm_core.formats import content
from pgm_core.formats.files import network_bytes, parse_network
from tests.brute_force import networks

NUMBERS = "0.8 0.2 0.7 0.3 0.5 0.5 0.4 0.6 0.2 0.8 0.1 0.9"
GARDEN = pgm.Network.from_tables(
    {
        "Sun": (["dim", "bright"], [], [0.25, 0.75]),
        "Soil": (["sand", "clay", "loam"], [], [0.25, 0.25, 0.5]),
        "Crop": (["None", "Good"], ["Sun", "Soil"], list(map(float, NUMBERS.split()))),
    }
)
XMLBIF = f"""<?xml version="1.0" encoding="US-ASCII"?>
<!DOCTYPE BIF [ <!ELEMENT BIF ( NETWORK )*> <!ATTLIST VARIABLE TYPE (nature|decision) "nature"> ]>
<BIF VERSION="0.3"><NETWORK><NAME>garden</NAME>
<VARIABLE><NAME>Sun</NAME><OUTCOME> dim </OUTCOME><OUTCOME>bright</OUTCOME></VARIABLE>
<VARIABLE TYPE="nature"><NAME>Soil</NAME><OUTCOME>sand</OUTCOME><OUTCOME>clay</OUTCOME><OUTCOME>loam</OUTCOME>
</VARIABLE><VARIABLE><NAME>Crop</NAME><OUTCOME>None</OUTCOME><OUTCOME>Good</OUTCOME></VARIABLE>
<DEFINITION><FOR>Sun</FOR><TABLE>0.25 <!-- 0.5 --> 0.75</TABLE></DEFINITION>
<DEFINITION><FOR>Soil</FOR><TABLE>0.25 0.25 0.5</TABLE></DEFINITION>
<DEFINITION><FOR>Crop</FOR><GIVEN>Sun</GIVEN><GIVEN>Soil</GIVEN><TABLE>{NUMBERS}</TABLE></DEFINITION>
</NETWORK></BIF>"""
NET = """net { note = "100% \\"real\\"; }"; }
node Sun { states = ("dim" "bright"); } % it's "sunny
discrete node Soil { states = (sand clay loam); }
node Crop { label = ""; states = ("None" "Good"); }
potential (Sun |) { data = (1 3); }
potential (Soil) { data = (1 1 2); experience = 4; }
potential (Crop|Sun Soil) { data = (((8 2)(7 3) % dim
    (5 5))((4 6)(2 8)(1 9))); }"""
CROP = f"<parents>Sun Soil</parents><probabilities>{NUMBERS}</probabilities></cpt>"
XDSL = f"""<smile version="1.0" id="garden"><nodes>
<cpt id="Sun"><state id="dim"/><state id="bright"/><probabilities>0.25 0.75</probabilities></cpt>
<cpt id="Soil"><state id="sand"/><state id="clay"/><state id="loam"/><probabilities>.25 .25 .5</probabilities></cpt>
<cpt id="Crop"><state id="None"/><state id="Good"/>{CROP}
</nodes><extensions><genie><node id="Sun"><name>Sunshine</name></node></genie></extensions></smile>"""
FILES = {"g.bif": network_bytes(GARDEN, "bif").decode(), "g.xml": XMLBIF, "g.net": NET, "g.xdsl": XDSL}


def with_node(node):
    return XDSL.replace("</nodes>", node + "</nodes>")


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-16", "\r\n"), ("cp1252", "\r")])
def test_every_format_gives_the_same_network(name, encoding, line_end):
    text = "\n" + FILES[name].replace("Good", "Schön")
    network = parse_network(text.replace("\n", line_end).encode(encoding), name.upper())
    assert network.states == {**GARDEN.states, "Crop": ("None", "Schön")}
    assert network.dag.parents == GARDEN.dag.parents
    assert all(network.tables[name] == pytest.approx(GARDEN.tables[name]) for name in GARDEN.variables)


def test_a_hugin_class_with_numbered_and_interval_nodes():
    text = """class C { inputs = ();
        node N { states = ("" ""); subtype = number; state_values = (0 5); }
        node I { states = ("" ""); subtype = interval; state_values = (0 1 2); }
        potential (N) { data = (1 1); } potential (I) { data = (1 1); } }"""
    assert parse_network(text.encode(), "c.net").states == {"N": ("0", "5"), "I": ("0 to 1", "1 to 2")}


def test_a_deterministic_node_lists_its_states_with_the_last_parent_fastest():
    node = """<deterministic id="D"><state id="a"/><state id="b"/><parents>Sun Soil</parents>
        <resultingstates>a b b a a b</resultingstates></deterministic>"""
    assert parse_network(with_node(node).encode(), "g.xdsl").tables["D"][..., 1].tolist() == [[0, 1, 1], [0, 0, 1]]


def test_noisy_max_is_the_strongest_of_independent_proposals():
    rows = np.random.default_rng(0).dirichlet(np.ones(3), size=6)
    node = f"""<noisymax id="M"><state id="high"/><state id="low"/><state id="off"/><parents>Sun Soil</parents>
        <strengths>1 0 2 0 1</strengths><parameters>{" ".join(map(str, rows.flat))}</parameters></noisymax>"""
    sun_rows, soil_rows = rows[[1, 0]], rows[[3, 4, 2]]
    expected = np.zeros((2, 3, 3))
    for sun, soil, a, b, leak in itertools.product(range(2), *[range(3)] * 4):
        expected[sun, soil, min(a, b, leak)] += sun_rows[sun, a] * soil_rows[soil, b] * rows[5, leak]
    assert parse_network(with_node(node).encode(), "g.xdsl").tables["M"] == pytest.approx(expected)


BROKEN = [
    ("g.xml", XMLBIF.replace('"0.3"', '"0.2"'), "XMLBIF 0.2"),
    ("g.xml", XMLBIF.replace('TYPE="nature"', 'TYPE="decision"'), "Line 5: Soil.*decision"),
    ("g.xml", XMLBIF.replace("<!ELEMENT", '<!ENTITY a "aa"><!ELEMENT'), "Line 2.*entity 'a'"),
    ("g.xml", XMLBIF.replace("0.7 0.3", "0.7 0.4"), "Line 9.*Crop given Sun = dim, Soil = clay"),
    ("g.xml", XMLBIF.replace("0.7 0.3", ""), "Line 9.*10 numbers.*needs 12"),
    ("g.xml", XMLBIF.replace("0.7 0.3", "1e308 1e308"), "Line 9.*sum to inf"),
    ("g.xml", XMLBIF.replace("<FOR>Soil", "<FOR>Sun"), "Line 8.*two tables"),
    ("g.xml", XMLBIF[:-40], "Line 9.*saved whole"),
    ("g.xml", "<catalog/>", "Line 1: Expected <bif>"),
    ("g.net", NET.replace("discrete", "continuous"), "Line 3: Soil.*continuous"),
    ("g.net", NET + "\nutility Profit { }", "Line 9: Profit.*utility"),
    ("g.net", NET.replace("(7 3)", "(0 0)"), "Line 7.*Sun = dim, Soil = clay"),
    ("g.net", NET.replace("(7 3)", "(-7 -3)"), "Line 7.*below 0"),
    ("g.net", NET.replace("(7 3)", "(7 x)"), "Line 7.*'x' in place of a number"),
    ("g.net", NET.replace("data = (1 3)", "model_data = (Binomial (1, 0.5))"), "Line 5.*Sun has no 'data'"),
    ("g.net", NET.replace("potential (Soil)", "%"), "Line 3: Soil has no potential"),
    ("g.net", NET.replace("(Sun |) { data = (1 3)", "(Sun | Crop) { data = (1 3 1 3)"), "cycle"),
    ("g.net", NET[:-9], "saved whole"),
    ("g.xdsl", with_node('<decision id="Plant"/>'), "Line 5: Plant.*decision"),
    ("g.xdsl", with_node('<equation id="Yield"/>'), "Yield.*equation"),
    ("g.xdsl", XDSL.replace('id="Crop"', 'id="Crop" dynamic="plate"'), "Crop.*dynamic"),
    ("g.xdsl", XDSL.replace("Sun Soil", "Sun Sail"), "Line 4.*'Sail'"),
    ("g.bif", FILES["g.bif"].replace("0.7, 0.3", "0.7, 0.4"), "Line 18.*sum to 1.1"),
    ("g.bif", " \n", "is empty"),
    ("g.bif", XMLBIF, r"looks like an XMLBIF network \(\.xmlbif\)"),
    ("g.xml", XDSL, "looks like a GeNIe network"),
    ("g.bif", NET, "looks like a Hugin network"),
    ("g.net", FILES["g.bif"], "looks like a BIF network"),
    ("g.bif", "a,b\n1,2\n", "looks like a table"),
    ("g.bif", "<!DOCTYPE html><html></html>", "looks like a web page"),
    ("g.txt", FILES["g.bif"], "must end in.*looks like a BIF"),
    ("g.bif", gzip.compress(b"network", mtime=0), "gzip"),
    ("g.bif", bytes(range(256)), "binary"),
]


@pytest.mark.parametrize(("name", "text", "message"), BROKEN, ids=[message for _, _, message in BROKEN])
def test_a_bad_file_is_refused_by_name_and_cause(name, text, message):
    with pytest.raises(pgm.InputError, match=f"^{name}: .*{message}"):
        parse_network(text if isinstance(text, bytes) else text.encode(), f"/srv/uploads/{name}")


def binary_variables(count):
    return "".join(f"variable V{i} {{ type discrete [2] {{ a, b }}; }}\n" for i in range(count))


def test_the_limit_on_variables_is_exact():
    tables = "".join(f"probability (V{i}) {{ table .5 .5; }}" for i in range(2000))
    assert len(parse_network((binary_variables(2000) + tables).encode(), "n.bif").variables) == 2000
    with pytest.raises(pgm.TooLargeError, match="2,000 variables"):
        parse_network(binary_variables(2001).encode(), "n.bif")


@pytest.mark.parametrize(("n_parents", "n_children"), [(50, 1), (22, 9)])
def test_a_small_file_cannot_declare_huge_tables(n_parents, n_children):
    parents = " ".join(f"V{i}" for i in range(n_parents))
    tables = "".join(f"probability (V{n_parents + i} | {parents}) {{ default .5 .5; }}" for i in range(n_children))
    with pytest.raises(pgm.TooLargeError, match="cells"):
        parse_network((binary_variables(60) + tables).encode(), "n.bif")


def test_a_file_past_the_size_limit_is_refused(monkeypatch, tmp_path):
    monkeypatch.setattr(content, "MAX_FILE_BYTES", 100)
    (tmp_path / "g.net").write_text(NET)
    with pytest.raises(pgm.TooLargeError, match=r"^g\.net: The file is larger"):
        pgm.load_network(tmp_path / "g.net")


def test_only_two_formats_are_written(tmp_path):
    with pytest.raises(pgm.InputError, match=r"\.bif or \.xmlbif"):
        pgm.save_network(GARDEN, tmp_path / "g.net")


@pytest.mark.parametrize("suffix", ["bif", ".xmlbif"])
@given(
    networks(zeros=True),
    st.lists(
        st.text("ab \"'|,;(){}<>&/*é日\\\t\r\n", max_size=5) | st.sampled_from(["property", "table", "]]>", "=1+1"]),
        min_size=5,
        max_size=5,
        unique=True,
    ),
)
def test_what_is_written_reads_back_exactly(suffix, network, words):
    names = dict(zip(network.variables, words, strict=False))
    renamed = pgm.Network.from_tables(
        {
            names[name]: (words[: table.shape[-1]], [names[parent] for parent in network.dag.parents[name]], table)
            for name, table in network.tables.items()
        }
    )
    assert parse_network(network_bytes(renamed, suffix), f"n.{suffix}").fingerprint == renamed.fingerprint


@pytest.mark.parametrize("name", FILES)
@settings(max_examples=150)
@given(st.floats(0, 1), st.integers(0, 12), st.text('{}()<>;,="|/*%& 9e-', max_size=3).map(str.encode) | st.binary())
def test_a_damaged_file_loads_or_raises_input_error(name, where, length, filler):
    whole = FILES[name].encode()
    start = int(where * len(whole))
    for damaged in (whole[:start], whole[:start] + filler + whole[start + length :]):
        with contextlib.suppress(pgm.InputError):
            network = parse_network(damaged, name)
            assert network.marginal(network.variables).sum() == pytest.approx(1)


@pytest.mark.parametrize("suffix", ["bif", "bifxml"])
@pytest.mark.parametrize("name", ["commute", "random", "insurance"])
def test_pyagrum_loads_what_is_written(tmp_path, name, suffix):
    gum = pytest.importorskip("pyagrum")
    truth = pgm.load_network(name)
    pgm.save_network(truth, tmp_path / f"n.{suffix}")
    loaded = gum.loadBN(str(tmp_path / f"n.{suffix}"))
    for variable, table in truth.tables.items():
        assert tuple(loaded.variable(variable).labels()) == truth.states[variable]
        theirs = loaded.cpt(variable).reorganize(list(truth.dag.family(variable))[::-1]).toarray()
        assert theirs == pytest.approx(table, abs=1e-6)


@pytest.mark.parametrize(("suffix", "reader"), [("bif", "BIFReader"), ("xmlbif", "XMLBIFReader")])
def test_pgmpy_loads_what_is_written(tmp_path, suffix, reader):
    readers = pytest.importorskip("pgmpy.readwrite")
    pgm.save_network(GARDEN, tmp_path / f"n.{suffix}")
    loaded = getattr(readers, reader)(str(tmp_path / f"n.{suffix}")).get_model()
    for variable, table in GARDEN.tables.items():
        theirs = loaded.get_cpds(variable)
        assert tuple(theirs.state_names[variable]) == GARDEN.states[variable]
        axes = [theirs.variables.index(member) for member in GARDEN.dag.family(variable)]
        assert theirs.values.transpose(axes) == pytest.approx(table)
