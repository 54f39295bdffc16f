"""How one column's texts become states. Every decision here sees that column alone."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pgm_core.arrays import Integers
from pgm_core.errors import InputError, TooLargeError, check_count, check_known
from pgm_core.formats.cells import RawColumn
from pgm_core.formats.escaping import unescape
from pgm_core.formats.numeric import bin_edges, bin_names, read_decimals

MISSING = "missing"
MAX_BINNED_STATES = 12  # a column with more distinct numbers than this is binned
DEFAULT_BINS = 5
MAX_WORDS = 4  # among numbers, this many words such as NA keep their own states
MANY_STATES = 1000
MAX_STATES = 10_000

_NARROW = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}  # East Asian keyboards type Ａ for A


@dataclass(frozen=True)
class ColumnChoice:
    """What the user wants for one column. None leaves a decision to the reader."""

    keep: bool | None = None
    merge_spellings: bool | None = None
    binned: bool | None = None
    n_bins: int | None = None
    decimal_mark: Literal[".", ","] | None = None
    drop_missing: bool = False


AS_WRITTEN = ColumnChoice(keep=True, merge_spellings=False, binned=False)


@dataclass(frozen=True)
class ColumnPlan:
    """What becomes of one column. `notes` tells it in sentences."""

    name: str
    position: int  # in `RawTable.columns`
    n_distinct: int
    n_missing: int
    can_bin: bool
    keep: bool = False
    merge_spellings: bool = False
    binned: bool = False
    n_bins: int = DEFAULT_BINS  # as asked for: ties can leave fewer
    decimal_mark: str = "."
    drop_missing: bool = False
    spellings: tuple[tuple[str, ...], ...] = ()  # of one word each, the commonest first
    edges: tuple[float, ...] = ()
    states: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    state_of_text: Integers = field(default_factory=lambda: np.zeros(0, np.uint8), repr=False, compare=False)


def plan_column(
    name: str,
    position: int,
    column: RawColumn,
    choice: ColumnChoice,
    *,
    separator: str | None = None,
    declared: tuple[str, ...] | None = None,
) -> ColumnPlan:
    """Decide about a column of observations. With `declared` states, every cell must be one of them."""
    return _Planner(name, position, column, choice, separator).plan(declared)


class _Planner:
    """Works on the distinct texts that occur and their counts, never on the rows."""

    def __init__(self, name: str, position: int, column: RawColumn, choice: ColumnChoice, separator: str | None):
        if choice.decimal_mark is not None:
            check_known("decimal mark", choice.decimal_mark, (".", ","))
        counts = np.bincount(column.codes, minlength=len(column.texts))
        self.choice, self.n_texts = choice, len(counts)
        self.occurring = np.flatnonzero(counts[1:]) + 1
        self.texts, self.counts = column.texts.take(self.occurring), counts[self.occurring]
        self.numbers, mark = read_decimals(self.texts, separator=separator, mark=choice.decimal_mark)
        self.is_number = ~np.isnan(self.numbers)
        self.notes: list[str] = []
        can_bin = int(self.is_number.sum()) > 1
        self.decided = ColumnPlan(name, position, len(self.texts), int(counts[0]), can_bin, decimal_mark=mark)

    def decide(self, **decisions: Any) -> None:
        self.decided = replace(self.decided, **decisions)

    def plan(self, declared: tuple[str, ...] | None) -> ColumnPlan:
        if reason := self.reason_to_leave_out(is_declared=declared is not None):
            return replace(self.decided, notes=(f"Left out: {reason}.",))
        binned = self.is_measurement() if self.choice.binned is None else self.choice.binned
        if declared is not None:
            states, state_numbers = self.match(declared)
        elif binned:
            states, state_numbers = self.bin()
        else:
            states, state_numbers = self.spell()
        missing_state = self.place_missing(states, is_declared=declared is not None)
        state_of_text = np.full(self.n_texts, missing_state, dtype=np.min_scalar_type(len(states) - 1))
        state_of_text[self.occurring] = state_numbers
        notes = (f"Kept, with {_counted(len(states), 'state')}.", *self.notes)
        return replace(self.decided, keep=True, states=tuple(states), notes=notes, state_of_text=state_of_text)

    def reason_to_leave_out(self, *, is_declared: bool) -> str | None:
        n_distinct, n_filled = len(self.texts), int(self.counts.sum())
        if self.choice.keep is False:
            return "as you chose"
        if self.choice.keep or is_declared or self.choice.binned:
            return None
        if not n_filled:
            return "every cell is empty"
        if n_distinct == n_filled and self.is_number.all() and (self.numbers == self.numbers.round()).all():
            is_count = n_distinct > 3 and (np.diff(self.numbers) == 1).all()
            if is_count or n_distinct > MAX_BINNED_STATES:
                return "its whole numbers all differ, so it looks like an identifier"
        if n_distinct > MAX_BINNED_STATES and not self.is_measurement():
            if n_distinct >= 0.7 * n_filled:
                return f"{n_distinct:,} of its {n_filled:,} values differ, so it looks like free text or an identifier"
            if n_distinct > MANY_STATES:
                return f"its {n_distinct:,} different values are too many to learn from"
        return None

    def is_measurement(self) -> bool:
        """Many numbers, few words among them, and no leading zeros, which mark codes."""
        n_numbers = int(self.is_number.sum())
        if n_numbers <= MAX_BINNED_STATES:
            return False
        has_few_words = len(self.texts) - n_numbers <= MAX_WORDS
        is_numeric = has_few_words or self.counts[self.is_number].sum() >= 0.9 * self.counts.sum()
        return bool(is_numeric) and not pc.any(pc.match_substring_regex(self.texts, r"^0\d+$")).as_py()

    def bin(self) -> tuple[list[str], Integers]:
        name = self.decided.name
        n_bins = DEFAULT_BINS if self.choice.n_bins is None else self.choice.n_bins
        check_count(f"The number of bins for {name}", n_bins, least=2)
        if not self.decided.can_bin:
            raise InputError(f"Column {name} has fewer than two different numbers, so it cannot be binned.")
        is_word = ~self.is_number
        if is_word.sum() > MAX_WORDS:
            words, word_numbers = ["not a number"], np.zeros(is_word.sum(), dtype=np.intp)
        else:
            labels = self.merged(self.texts.filter(is_word), self.counts[is_word])
            words = sorted(set(labels))
            word_numbers = np.array([words.index(label) for label in labels], dtype=np.intp)
        room = MAX_BINNED_STATES - len(words) - bool(self.decided.n_missing and not self.choice.drop_missing)
        edges = bin_edges(self.numbers[self.is_number], self.counts[self.is_number], min(n_bins, room))
        bins = bin_names(edges)
        state_numbers = np.searchsorted(edges, self.numbers, side="right")
        state_numbers[is_word] = len(bins) + word_numbers
        self.decide(binned=True, n_bins=n_bins, edges=edges)
        self.notes.append(
            f"Its {self.is_number.sum():,} different numbers go into {_counted(len(bins), 'bin')}, "
            f"as equally filled as ties allow: {'; '.join(bins)}."
        )
        if pc.any(pc.match_substring(self.texts.filter(self.is_number), ",")).as_py():
            role = "is the decimal mark" if self.decided.decimal_mark == "," else "separates thousands"
            self.notes.append(f"The comma {role}.")
        if words:
            self.notes.append(f"Cells without a number ({self.counts[is_word].sum():,}) become {_listed(words)}.")
        names = bins + words
        return [f"{state} (text)" if state in names[:at] else state for at, state in enumerate(names)], state_numbers

    def spell(self) -> tuple[list[str], Integers]:
        """One state for each value: numbers in their order, then words in the alphabet's."""
        labels = self.merged(self.texts, self.counts)
        sizes = dict(zip(labels, np.where(self.is_number, self.numbers, np.inf).tolist(), strict=True))
        states = sorted(sizes, key=lambda label: (sizes[label], label.casefold(), label))
        return states, _positions(labels, states)

    def match(self, declared: tuple[str, ...]) -> tuple[list[str], Integers]:
        """The declared state that each value spells, if need be in another letter case."""
        known, groups = set(declared), _groups(declared)
        merge = not _are_short_codes(declared) if self.choice.merge_spellings is None else self.choice.merge_spellings
        labels = []
        for text in self.texts:
            label = unescape(text.as_py())
            if label not in known and merge and len(alike := groups.get(_plain(label), [])) == 1:
                self.notes.append(f"{label!r} is read as {alike[0]!r}.")
                label = alike[0]
            check_known(f"state in column {self.decided.name}:", label, known if label in known else declared)
            labels.append(label)
        self.decide(merge_spellings=merge)
        return list(declared), _positions(labels, declared)

    def merged(self, texts: pa.StringArray, counts: Integers) -> list[str]:
        """Each text's state: itself, or the commonest of its spellings."""
        if len(texts) > MAX_STATES:
            raise TooLargeError(
                f"Column {self.decided.name} has {len(texts):,} different values, and the limit is {MAX_STATES:,}. "
                "Bin it, or leave it out."
            )
        labels = [unescape(text) for text in texts.to_pylist()]
        by_frequency = [label for _, label in sorted(zip((-counts).tolist(), labels, strict=True))]
        spellings = tuple(tuple(group) for group in _groups(by_frequency).values() if len(group) > 1)
        merge = not _are_short_codes(labels) if self.choice.merge_spellings is None else self.choice.merge_spellings
        self.decide(merge_spellings=merge, spellings=spellings)
        why_apart = "they look like short codes" if self.choice.merge_spellings is None else "you chose so"
        for group in spellings[:5]:
            fate = f"are merged into {group[0]!r}" if merge else f"are kept apart, because {why_apart}"
            self.notes.append(f"The spellings {_listed(group)} {fate}.")
        if len(spellings) > 5:
            self.notes.append(f"The same goes for {_counted(len(spellings) - 5, 'more group')} of spellings.")
        commonest = {label: group[0] for group in spellings for label in group} if merge else {}
        return [commonest.get(label, label) for label in labels]

    def place_missing(self, states: list[str], *, is_declared: bool) -> int:
        """The number of the state that empty cells take. It is added to `states` if it is new."""
        self.decide(drop_missing=self.choice.drop_missing)
        cells = _counted(self.decided.n_missing, "empty cell")
        if not self.decided.n_missing:
            return 0
        if self.choice.drop_missing:
            self.notes.append(f"It has {cells}: such rows are dropped.")
            return 0
        state = MISSING
        if not is_declared:
            while state in states:
                state += " (empty)"
            states.append(state)
        elif state not in states:
            raise InputError(f"Column {self.decided.name} has {cells}. Fill them, or add {MISSING!r} to its states.")
        self.notes.append(f"It has {cells}, read as the state {state!r}.")
        return states.index(state)


def _plain(label: str) -> str:
    """What spellings of one word share: all but letter case, letter width, spacing and a final full stop."""
    words = unicodedata.normalize("NFC", label.translate(_NARROW)).lower().split()
    return re.sub(r"(?<=[^\W\d]{2})\.$", "", " ".join(words))


def _groups(labels: Iterable[str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for label in dict.fromkeys(labels):
        groups[_plain(label)].append(label)
    return groups


def _are_short_codes(labels: Iterable[str]) -> bool:
    """AA, Aa and aa are three genotypes."""
    return all(len(label) <= 2 for label in labels)


def _positions(labels: Iterable[str], states: Sequence[str]) -> Integers:
    position = {state: index for index, state in enumerate(states)}
    return np.array([position[label] for label in labels], dtype=np.intp)


def _listed(labels: Sequence[str]) -> str:
    return ", ".join(map(repr, labels[:6])) + (", ..." if len(labels) > 6 else "")


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
