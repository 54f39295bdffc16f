"""Long names, cut short where room is scarce."""

from collections.abc import Sequence

LONGEST = 22


def short_names(names: Sequence[str], longest: int = LONGEST) -> dict[str, str]:
    """A label for each name. Labels differ where the names do, be it only at their ends.

    >>> list(short_names(["How satisfied are you with the food?", "How satisfied are you with the room?"]).values())
    ['How sati…the food?', 'How sati…the room?']
    """
    labels: dict[str, str] = {}
    for name in names:
        label = _shortened(name, names, longest) if len(name) > longest else name
        labels[name] = f"{label} ({len(labels) + 1})" if label in labels.values() else label
    return labels


def _shortened(name: str, names: Sequence[str], longest: int) -> str:
    """Keep the start and, if that is not enough, the words at which the name parts from the one most like it."""
    shared = max((_n_shared(name, other) for other in names if other != name), default=0)
    if shared < longest - 4:
        return f"{name[: longest - 1]}…"
    head = longest // 3 + 1
    start = max(head, shared - 6, name.rfind(" ", 0, max(0, shared - 1)) + 1)
    rest = name[start : start + longest - head - 2]
    return f"{name[:head]}…{rest}{'…' * (start + len(rest) < len(name))}"


def _n_shared(one: str, other: str) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
