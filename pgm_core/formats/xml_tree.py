"""XML as a tree whose elements know their line. A DOCTYPE is allowed; entities, which can expand hugely, are not."""

from dataclasses import dataclass
from xml.parsers import expat

from pgm_core.errors import InputError, TooLargeError

MAX_ELEMENTS = 1_000_000


@dataclass(slots=True)
class Element:
    """Tags and attribute names are in lower case."""

    tag: str
    attributes: dict[str, str]
    line: int
    children: list["Element"]
    pieces: list[str]

    @property
    def text(self) -> str:
        text = "".join(self.pieces)
        return text if self.attributes.get("xml:space") == "preserve" else text.strip()

    def all(self, *tags: str) -> list["Element"]:
        return [child for child in self.children if child.tag in tags]

    def one(self, tag: str, owner: str) -> "Element":
        found = self.all(tag)
        if len(found) != 1:
            raise InputError(f"{owner} has {len(found)} <{tag}> elements. Give it exactly one.")
        return found[0]


def read_xml(text: str, root_tag: str) -> Element:
    """The root element, which must have the given tag."""
    document = Element("", {}, 0, [], [])
    open_elements = [document]
    n_elements = 0
    body = text.lstrip()  # XML forbids blank lines above its declaration, but a pasted file has them
    n_blank_lines = text.count("\n", 0, len(text) - len(body))
    parser = expat.ParserCreate()

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal n_elements
        n_elements += 1
        if n_elements > MAX_ELEMENTS:
            raise TooLargeError(f"The file has more than {MAX_ELEMENTS:,} XML elements. Use a smaller network.")
        lowered = attributes and {name.lower(): value for name, value in attributes.items()}
        element = Element(tag.lower(), lowered, parser.CurrentLineNumber + n_blank_lines, [], [])
        open_elements[-1].children.append(element)
        open_elements.append(element)

    def refuse_entity(name: str, *_: object) -> None:
        line = parser.CurrentLineNumber + n_blank_lines
        raise InputError(f"Line {line}: The file uses the XML entity {name!r}. Write its text out in full.")

    parser.buffer_text = True
    parser.specified_attributes = True  # a DOCTYPE's long default would be copied into every element
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: open_elements.pop()
    parser.CharacterDataHandler = lambda piece: open_elements[-1].pieces.append(piece)
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    try:
        parser.Parse(body, True)
    except expat.ExpatError as error:
        raise InputError(
            f"Line {error.lineno + n_blank_lines}: The XML is broken ({expat.ErrorString(error.code)}). "
            "Check that the file was saved whole, and that a name's < and & are written &lt; and &amp;."
        ) from None
    [root] = document.children
    if root.tag != root_tag:
        raise InputError(f"Line {root.line}: Expected <{root_tag}>, but found <{root.tag}>. Check the file's format.")
    return root
