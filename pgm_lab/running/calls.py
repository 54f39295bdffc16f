"""A call of an experiment, known by what its arguments hold."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Generic, TypeVar
from weakref import WeakKeyDictionary

import pgm_core as pgm
from pgm_core.records import Record

Result = TypeVar("Result")

_keys_of_records: WeakKeyDictionary[Record, Hashable] = WeakKeyDictionary()


@dataclass(frozen=True)
class Call(Generic[Result]):
    """A `pgm_core` function with its arguments."""

    experiment: Callable[..., Result]
    args: tuple[Any, ...]
    kwargs: Mapping[str, Any]

    @cached_property
    def key(self) -> Hashable:
        return self.experiment, _content(self.args), _content(self.kwargs)

    def work(self) -> Callable[..., Result]:
        return partial(self.experiment, *self.args, **self.kwargs)

    def note_result(self, result: object) -> None:
        """Another experiment may take a record as its argument, and then knows it by this call."""
        if isinstance(result, Record) and type(result).__eq__ is object.__eq__:
            _keys_of_records[result] = self.key


def _content(value: Any) -> Hashable:
    """A key that depends on what a value holds, never on its name or address."""
    match value:
        case str() | int() | float() | None:
            return value
        case pgm.Network() | pgm.Dataset():
            return type(value).__name__, value.fingerprint
        case pgm.DAG():
            return value.variables, value.edges
        case Mapping():
            return tuple((name, _content(item)) for name, item in value.items())
        case list() | tuple():
            return tuple(map(_content, value))
    return value if isinstance(value, pgm.Rules) else _keys_of_records[value]
