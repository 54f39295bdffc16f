"""What a visitor has brought. It lives in the server's memory, for them alone, and in no link."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import pgm_core as pgm
from pgm_core.arrays import Floats

if TYPE_CHECKING:
    from pgm_core.formats.cells import RawTable


UNDOABLE = 10


class Version(NamedTuple):
    """The visitor's network as it was before an edit or a replacement."""

    network: pgm.Network
    name: str
    drafts: Mapping[str, Floats]


@dataclass
class Uploads:
    network: pgm.Network | None = None
    network_name: str = ""
    n_networks: int = 0  # how many have been brought; editing one makes no new one
    drafts: Mapping[str, Floats] = field(default_factory=dict)  # by variable: a table that is typed but not saved
    versions: tuple[Version, ...] = ()
    table: "RawTable | None" = None
    table_file: bytes = b""  # to read it again, by another sheet or separator
    reading: Any = None  # the table under the visitor's latest decisions

    def replace_network(self, network: pgm.Network, name: str, drafts: Mapping[str, Floats]) -> None:
        if self.network:
            self.versions = (*self.versions, Version(self.network, self.network_name, self.drafts))[-UNDOABLE:]
        self.network, self.network_name, self.drafts = network, name, drafts

    def undo(self) -> None:
        if self.versions:
            (self.network, self.network_name, self.drafts), self.versions = self.versions[-1], self.versions[:-1]

    @property
    def nbytes(self) -> int:
        networks = filter(None, [self.network, *(version.network for version in self.versions)])
        tables = {id(table): table for network in networks for table in network.tables.values()}.values()
        of_table = 2 * self.table.nbytes + len(self.table_file) if self.table else 0
        return sum(table.nbytes + 1000 for table in tables) + of_table
