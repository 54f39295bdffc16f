"""Reading and writing network files. The file's ending names its format."""

from os import PathLike
from pathlib import Path

from pgm_core.errors import InputError, check_type, checks_types
from pgm_core.formats.bif import read_bif, write_bif
from pgm_core.formats.content import as_utf8, blaming, check_content, looks_like, misnamed, read_bytes, suffix_of
from pgm_core.formats.kinds import BIF, NET, NETWORK_SUFFIXES, XDSL, XML, XMLBIF
from pgm_core.formats.net import read_net
from pgm_core.formats.xdsl import read_xdsl
from pgm_core.formats.xmlbif import read_xmlbif, write_xmlbif
from pgm_core.models.network import Network

_READERS = {BIF: read_bif, XMLBIF: read_xmlbif, NET: read_net, XDSL: read_xdsl}
_WRITERS = {BIF: write_bif, XMLBIF: write_xmlbif}


def parse_network(content: bytes, file_name: str) -> Network:
    """Read a network from a file's bytes. A message names the file, the cause and, where there is one, the line."""
    with blaming(file_name):
        check_content(content)
        expected = NETWORK_SUFFIXES.get(suffix_of(file_name))
        if expected is None:
            found = looks_like(content)
            hint = f" This one looks like {found}." if found else ""
            raise InputError(f"A network file's name must end in one of {', '.join(NETWORK_SUFFIXES)}.{hint}")
        try:
            return _READERS[expected](as_utf8(content).decode())
        except InputError:
            found = looks_like(content)
            is_other_xml = found == XML and expected in (XMLBIF, XDSL)  # then the reader's message says more
            if found and found != expected and not is_other_xml:
                raise misnamed(found, expected) from None
            raise


def network_bytes(network: Network, suffix: str) -> bytes:
    """A network as the UTF-8 bytes of a "bif" or "xmlbif" file. The suffix may have its dot."""
    kind = NETWORK_SUFFIXES.get("." + suffix.lower().removeprefix("."))
    if kind not in _WRITERS:
        raise InputError(f"Networks are written as .bif or .xmlbif, not as {suffix!r}. Choose one of those endings.")
    return _WRITERS[kind](network).encode()


def read_network(path: str | PathLike[str]) -> Network:
    """Read a network from a BIF, XMLBIF, Hugin NET or GeNIe XDSL file."""
    return parse_network(read_bytes(path), Path(path).name)


@checks_types
def save_network(network: Network, path: str | PathLike[str]) -> None:
    """Write a network to a .bif or .xmlbif file, in UTF-8."""
    check_type("path", path, Path, str, PathLike)
    content = network_bytes(network, Path(path).suffix)
    try:
        Path(path).write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Check the path.") from None
