"""GeNIe's XDSL format.

    <cpt id="Wet"> <state id="no"/> <state id="yes"/> <parents>Rain</parents>
        <probabilities>0.9 0.1 0.2 0.8</probabilities> </cpt>

In a table the child changes fastest, then the last parent. Deterministic and noisy-MAX nodes become full tables.
"""

import math

import numpy as np

from pgm_core.arrays import Floats
from pgm_core.errors import InputError, check_known
from pgm_core.formats.draft import Draft, read_numbers, unsupported
from pgm_core.formats.xml_tree import Element, read_xml
from pgm_core.models.network import Network, checked_table


def read_xdsl(text: str) -> Network:
    """Parse XDSL text, or say what is wrong and on which line."""
    root = read_xml(text, "smile")
    with Draft(line_of=int) as draft:
        draft.position = root.line
        nodes = root.one("nodes", "The file").children
        temporal = {_id(node) for section in root.all("dynamic") for node in section.children}
        for node in nodes:
            draft.position = node.line
            if "dynamic" in node.attributes or _id(node) in temporal:
                raise unsupported(_id(node), "dynamic")
            if node.tag not in _TABLE_READERS:
                raise unsupported(_id(node), node.tag)
            draft.add_variable(_id(node), map(_id, node.all("state")))
        for node in nodes:
            draft.position = node.line
            draft.add_family(_id(node), [name for parents in node.all("parents") for name in parents.text.split()])
        for node in nodes:
            draft.position = node.line
            draft.add_table(_id(node), _TABLE_READERS[node.tag](draft, _id(node), node))
    return draft.network("table")


def _id(element: Element) -> str:
    if "id" not in element.attributes:
        raise InputError(f"A <{element.tag}> has no id. Give it one.")
    return element.attributes["id"]


def _full_table(draft: Draft, child: str, node: Element) -> Floats:
    return draft.read_rows(child, node.one("probabilities", child).text)


def _deterministic_table(draft: Draft, child: str, node: Element) -> Floats:
    *parent_shape, n_states = draft.shapes[child]
    results = node.one("resultingstates", child).text.split()
    if len(results) != math.prod(parent_shape):
        raise InputError(
            f"{child} lists {len(results)} resulting states, but needs {math.prod(parent_shape)}. "
            "Give one for each configuration of its parents."
        )
    numbers = {state: number for number, state in enumerate(draft.states[child])}
    for result in dict.fromkeys(results):
        check_known(f"state of {child}:", result, numbers)
    return np.equal.outer([numbers[result] for result in results], np.arange(n_states)).astype(np.float64)


def _noisy_max_table(draft: Draft, child: str, node: Element) -> Floats:
    """Each parent, and a leak, proposes a state independently, and the child takes the earliest one proposed.

    So P(child ≥ j) is the product of the proposals' P(state ≥ j).
    """
    *parent_shape, n_states = draft.shapes[child]
    n_rows = sum(parent_shape)
    strengths = read_numbers(child, " ".join(element.text for element in node.all("strengths")), n_rows)
    parameters = read_numbers(child, node.one("parameters", child).text, (n_rows + 1) * n_states)
    row = f"{child}'s noisy-MAX row"
    axes = {row: tuple(str(number + 1) for number in range(n_rows + 1)), child: draft.states[child]}
    tails = checked_table(axes, (row, child), parameters)[:, ::-1].cumsum(axis=1)[:, ::-1]
    at_least, start = tails[-1], 0
    for parent, size in zip(draft.parents[child], parent_shape, strict=True):
        state_of_row = strengths[start : start + size]
        if sorted(state_of_row) != list(range(size)):
            raise InputError(f"The strengths of {child} must number each state of {parent} once, from 0.")
        at_least = at_least[..., np.newaxis, :] * tails[start + np.argsort(state_of_row)]
        start += size
    return np.abs(np.diff(at_least, append=0))


_TABLE_READERS = {"cpt": _full_table, "deterministic": _deterministic_table, "noisymax": _noisy_max_table}
