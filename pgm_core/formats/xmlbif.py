"""XMLBIF 0.3, the XML form of the Bayesian Interchange Format.

    <VARIABLE TYPE="nature"> <NAME>Wet</NAME> <OUTCOME>no</OUTCOME> <OUTCOME>yes</OUTCOME> </VARIABLE>
    <DEFINITION> <FOR>Wet</FOR> <GIVEN>Rain</GIVEN> <TABLE>0.9 0.1 0.2 0.8</TABLE> </DEFINITION>

In a table the child changes fastest, then the last parent.
"""

import html
import re

from pgm_core.errors import InputError
from pgm_core.formats.draft import Draft, unsupported
from pgm_core.formats.xml_tree import read_xml
from pgm_core.models.network import Network

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def read_xmlbif(text: str) -> Network:
    """Parse XMLBIF text, or say what is wrong and on which line."""
    root = read_xml(text, "bif")
    with Draft(line_of=int) as draft:
        draft.position = root.line
        network = root.one("network", "The file")
        version = root.attributes.get("version", "0.2" if network.all("probability") else "0.3")
        if version != "0.3":
            raise InputError(f"This is XMLBIF {version}, whose tables have another order. Save it as XMLBIF 0.3.")
        for variable in network.all("variable"):
            draft.position = variable.line
            name = variable.one("name", "A variable").text
            if (kind := variable.attributes.get("type", "nature")).lower() not in ("nature", "chance", "discrete"):
                raise unsupported(name, kind)
            draft.add_variable(name, [outcome.text for outcome in variable.all("outcome")])
        for definition in network.all("definition"):
            draft.position = definition.line
            child = definition.one("for", "A definition").text
            draft.add_family(child, [given.text for given in definition.all("given")])
            table = definition.one("table", f"The definition of {child}")
            draft.position = table.line
            draft.add_table(child, draft.read_rows(child, table.text))
    return draft.network("<DEFINITION>")


def write_xmlbif(network: Network) -> str:
    """Write XMLBIF 0.3 with one line per parent configuration, and every number in full."""
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', '<BIF VERSION="0.3">', "<NETWORK>", "<NAME>unknown</NAME>"]
    for name in network.variables:
        outcomes = [_element("OUTCOME", state) for state in network.states[name]]
        lines += ['<VARIABLE TYPE="nature">', _element("NAME", name), *outcomes, "</VARIABLE>"]
    for name, parents in network.dag.parents.items():
        rows = network.tables[name].reshape(-1, len(network.states[name])).tolist()
        lines += ["<DEFINITION>", _element("FOR", name), *(_element("GIVEN", parent) for parent in parents)]
        lines += ["  <TABLE>", *(f"    {' '.join(map(repr, row))}" for row in rows), "  </TABLE>", "</DEFINITION>"]
    return "\n".join([*lines, "</NETWORK>", "</BIF>", ""])


def _element(tag: str, name: str) -> str:
    if _NOT_IN_XML.search(name):
        raise InputError(f"The name {name!r} has a control character, which XML cannot hold. Save the network as BIF.")
    spaces = "" if name == name.strip() else ' xml:space="preserve"'
    text = html.escape(name, quote=False).replace("\r", "&#13;")
    return f"  <{tag}{spaces}>{text}</{tag}>"
