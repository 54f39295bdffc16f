"""A file's bytes: getting them, turning them into text, and telling what a wrongly named file really is."""

import codecs
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path, PureWindowsPath

import charset_normalizer

from pgm_core.errors import InputError, TooLargeError, check_type
from pgm_core.formats.kinds import BIF, NET, TABLE, WORKBOOK, XDSL, XML, XMLBIF

MAX_FILE_BYTES = 200 * 2**20


_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_NOT_TEXT = "The file is binary, or text in an encoding that cannot be read. Save it as UTF-8 text."
_SIGNATURES = {
    b"PK\x03\x04": WORKBOOK,
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel workbook (.xls)",
    b"\x1f\x8b": "a gzip archive",
    b"%PDF-": "a PDF document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"{\\rtf": "a rich-text document",
}
_PATTERNS = {
    XMLBIF: r"(?is)\A\s*+<[?!B].*?(?:<|DOCTYPE )BIF\b|\A\s*+<BIF\b",
    XDSL: r"(?s)\A\s*+(?:<[?!].*?)?<smile\b",
    XML: r"(?i)\A\s*+<(?:\?xml|!doctype|html\b)",
    BIF: r"(?m)^[ \t]*+(?:network|variable)\b[^,;\t{\n]{0,200}+\s*+\{",
    NET: r"(?m)^[ \t]*+(?:net|(?:node|class) \w++)\s*+\{",
    "a JSON document": r'\A\s*+(?:\[\s*+)?\{\s*+"',
    TABLE: r"\A(?:[^{}\n]*+\n){0,20}?(?:[^{}\n,;\t]*+[,;\t][^{}\n]*+(?:\n|\Z)){2}[^{}]*+\Z",
}


def read_bytes(path: str | PathLike[str]) -> bytes:
    check_type("path", path, Path, str, PathLike)
    try:
        with Path(path).open("rb") as file, blaming(Path(path).name):
            _check_size(Path(path).stat().st_size)
            return file.read()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def check_content(content: bytes) -> None:
    _check_size(len(content))
    if re.fullmatch(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*+", content):
        raise InputError("The file is empty. Check that it was saved.")


def as_utf8(content: bytes) -> bytes:
    """A text file's bytes in UTF-8, without a byte-order mark."""
    if kind := _binary_kind(content):
        raise InputError(f"The file is not text: it looks like {kind}. Check its name, or save it as plain text.")
    encoding = _encoding(content)
    utf8 = content if encoding == "utf_8" else content.decode(encoding).encode()
    if b"\0" in utf8:
        raise InputError(_NOT_TEXT)
    return utf8.removeprefix(codecs.BOM_UTF8)


def looks_like(content: bytes) -> str | None:
    """What the start of the file suggests that it is."""
    start = content[:8192].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").decode("latin-1")  # keywords are ASCII
    return _binary_kind(content) or next((kind for kind, rule in _PATTERNS.items() if re.search(rule, start)), None)


def misnamed(kind: str, expected: str) -> InputError:
    return InputError(f"The file looks like {kind}, not {expected}. Choose another file, or correct its name's ending.")


def suffix_of(file_name: str) -> str:
    return PureWindowsPath(file_name).suffix.lower()


@contextmanager
def blaming(file_name: str) -> Iterator[None]:
    """Put the file's name, without any folder, in front of a message."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{PureWindowsPath(file_name).name}: {error}") from None  # this class splits at / and \ alike


def _encoding(content: bytes) -> str:
    """The first encoding that fits. The library's own ranking expects prose, and garbles a table of signs like −."""
    fitting = charset_normalizer.from_bytes(
        content, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    if not fitting:
        raise InputError(_NOT_TEXT)
    return min((match.encoding for match in fitting), key=_ENCODINGS.index)


def _check_size(n_bytes: int) -> None:
    if n_bytes > MAX_FILE_BYTES:
        raise TooLargeError(f"The file is larger than {MAX_FILE_BYTES // 2**20} MB. Use a smaller one.")


def _binary_kind(content: bytes) -> str | None:
    return next((kind for signature, kind in _SIGNATURES.items() if content.startswith(signature)), None)
