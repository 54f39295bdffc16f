"""The labs, one folder each. A folder's `__init__` declares `LAB`, and `pages/` has a file of the folder's name."""

import importlib
import pkgutil
from functools import cache

from pgm_lab.lab import Lab


@cache
def labs_by_folder() -> dict[str, Lab]:
    """In the order of the navigation."""
    found = {
        folder.name: importlib.import_module(f"{__name__}.{folder.name}").LAB
        for folder in pkgutil.iter_modules(__path__)
    }
    return dict(sorted(found.items(), key=lambda item: item[1].rank))


def labs_by_address() -> dict[str, Lab]:
    return {lab.address: lab for lab in labs_by_folder().values()}
