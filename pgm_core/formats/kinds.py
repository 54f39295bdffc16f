"""The kinds of file and their endings. A page can name these without loading any reader."""

WORKBOOK = "an Excel workbook (.xlsx) or another zip archive"
TABLE = "a table (.csv or .tsv)"
XML = "a web page or an XML document"
BIF, XMLBIF = "a BIF network (.bif)", "an XMLBIF network (.xmlbif)"
NET, XDSL = "a Hugin network (.net)", "a GeNIe network (.xdsl)"

NETWORK_SUFFIXES = {".bif": BIF, ".xmlbif": XMLBIF, ".bifxml": XMLBIF, ".xml": XMLBIF, ".net": NET, ".xdsl": XDSL}
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")
SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}  # in a tie, the first wins
