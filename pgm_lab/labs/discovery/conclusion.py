"""Why a search ended where it did. A cause is named only if this run shows it."""

import pgm_core as pgm
from pgm_core.experiments.discovery import SearchReplay
from pgm_core.learning.limits import largest_table, table_bound
from pgm_lab.units import Unit, counted


def conclusion(replay: SearchReplay, max_parents: int | None, unit: Unit) -> str:
    method, found = replay.result.method, replay.result.score
    wrong = f"the result has {counted(replay.shd[-1], 'wrong edge')} ({_kinds(replay)})"
    if replay.hidden:
        spurious = _pairs(replay, "spurious")
        result = f"joins {spurious}, which the truth does not join" if spurious else "adds no spurious edge"
        return f"With {replay.hidden} hidden: the search {result}; KL is undefined, as the model lacks a variable."
    if not pgm.shd(replay.result.dag, replay.true_dag):
        turned = f" No data could set its {counted(replay.shd[-1], 'reversed edge')} right." if replay.shd[-1] else ""
        return f"Recovered: the result is equivalent to the true graph, which is all that data can show.{turned}"
    if found is None or method == "pc":
        missing = _pairs(replay, "missing")
        return (
            f"The tests mislead: {wrong}.{missing and f' They saw no direct link in {missing}.'} Draw new samples: an "
            "error that keeps coming back is not chance."
        )
    gap, rows = unit.say(abs(replay.true_score - found)), f"summed over the {len(replay.train):,} rows"
    if obstacle := _obstacle(replay, max_parents):
        return f"{obstacle}, so the true graph is out of reach, and {wrong}."
    if replay.got_stuck:
        return f"The search got stuck: {wrong}, and the true graph scores {gap} higher, {rows}."
    if method == "exact":
        return f"The data prefers another graph: {wrong}, yet scores best of all, {gap} above the true graph, {rows}."
    return (
        f"The true graph is not the best-scoring: {wrong}, yet it scores {gap} higher, {rows}. Another method may "
        "find a better graph still."
    )


def _obstacle(replay: SearchReplay, max_parents: int | None) -> str:
    """What rules out the true graph. It then rules out its whole class, whose largest families are the same."""
    true_dag = replay.true_dag
    child = max(true_dag.variables, key=lambda name: len(true_dag.parents[name]))
    n_parents = len(true_dag.parents[child])
    if replay.result.method == "chow_liu" and n_parents > 1:
        return f"A tree is too simple: {child} truly has {n_parents} parents"
    if max_parents is not None and n_parents > max_parents:
        return f"The bound on parents is too low: it is {max_parents}, and {child} truly has {n_parents}"
    if (n_cells := largest_table(true_dag, replay.train)) > (bound := table_bound(replay.train)):
        return f"Too few rows for so large a table: the search allows {bound:,} cells, and the truth needs {n_cells:,}"
    return ""


def _kinds(replay: SearchReplay) -> str:
    counts = replay.comparisons[-1].counts
    kinds = {"missing": counts["missing"], "spurious": counts["spurious"]}
    kinds["wrongly directed"] = counts["reversed"] + counts["misoriented"]
    return ", ".join(f"{count} {kind}" for kind, count in kinds.items() if count)


def _pairs(replay: SearchReplay, status: str) -> str:
    pairs = [f"{edge.parent}–{edge.child}" for edge in replay.comparisons[-1].edges if edge.status == status]
    return ", ".join(pairs[:3]) + (f" and {len(pairs) - 3} more" if pairs[3:] else "")
