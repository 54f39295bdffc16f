"""Reading and writing network files. The file's ending names its format."""

from os import PathLike
from pathlib import Path

import charset_normalizer

from pgm_core.errors import InputError, TooLargeError
from pgm_core.formats.bif import read_bif, write_bif
from pgm_core.models.network import Network

MAX_FILE_BYTES = 200 * 2**20


def read_network(path: str | PathLike[str]) -> Network:
    """Read a network from a .bif file."""
    path = _bif_path(path)
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise TooLargeError(f"The file is larger than {MAX_FILE_BYTES // 2**20} MB. Use a smaller network.")
        return read_bif(decode(path.read_bytes()))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except InputError as error:
        raise type(error)(f"{path.name}: {error}") from None


def save_network(network: Network, path: str | PathLike[str]) -> None:
    """Write a network to a .bif file, in UTF-8."""
    path = _bif_path(path)
    content = write_bif(network).encode()
    try:
        path.write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Check the path.") from None


def decode(content: bytes) -> str:
    """Turn a file's bytes into text. Without the list of encodings, small Windows files are garbled."""
    text = charset_normalizer.from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if text is None:
        raise InputError("The file is not text. Save it as UTF-8.")
    return str(text)


def _bif_path(path: str | PathLike[str]) -> Path:
    if Path(path).suffix.lower() != ".bif":
        raise InputError(f"{Path(path).name} does not end in .bif. Networks are read and written as BIF.")
    return Path(path)
