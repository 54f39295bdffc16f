"""What a visitor has brought. It lives in the server's memory, for them alone, and in no link."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pgm_core as pgm

if TYPE_CHECKING:
    from pgm_core.formats.cells import RawTable


@dataclass
class Uploads:
    network: pgm.Network | None = None
    network_name: str = ""
    n_networks: int = 0  # how many have been brought; editing one makes no new one
    table: "RawTable | None" = None
    table_file: bytes = b""  # to read it again, by another sheet or separator
    reading: Any = None  # the table under the visitor's latest decisions

    @property
    def nbytes(self) -> int:
        tables = self.network.tables.values() if self.network else ()
        of_table = 2 * self.table.nbytes + len(self.table_file) if self.table else 0
        return sum(table.nbytes + 1000 for table in tables) + of_table
