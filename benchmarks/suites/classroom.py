"""A class on one machine. Each student has a seed of their own, and changes a slider every five seconds."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress

import numpy as np

from benchmarks.browser import baseline_server
from benchmarks.students import Student
from benchmarks.timing import Row, against, duration
from tests.driving import Server

SECONDS = 30
HEAVIEST = "network=alarm&n_train=50000&n_validation=50000&replicates=1&loss=hamming_loss"
SLOWEST = "network=random&n_variables=16&n_edges=54&n_train=50000&method=exact&discovery_part=penalty&parent_bound=8"
MANY_LONG_PIECES = "network=insurance&n_train=50000&discovery_part=recovery&methods=order,tabu&score=bdeu"
WORKER_PAGES = [("network=alarm", ""), ("", "sample-size"), ("", "segmentation"), ("mean_regret=0", "model-selection")]


async def hold_class(
    server: Server,
    n_students: int,
    activity: Callable[[Student], Awaitable[None]],
    link: str = "",
    *extra: Awaitable[None],
) -> list[Student]:
    students = [Student(server.url, seed, link) for seed in range(n_students)]
    for student in students:
        await student.join()
    await asyncio.gather(*map(activity, students), *extra)
    await asyncio.gather(*(student.leave() for student in students))
    return students


def slow_wait(students: list[Student]) -> float:
    """The 95th percentile of all waits. An error on any student's page ends the benchmark."""
    if errors := sum(student.errors for student in students):
        raise RuntimeError(f"{errors} errors were shown to students.")
    return float(np.percentile([wait for student in students for wait in student.waits], 95))


def steady(server: Server, n_students: int, link: str = "", *extra: Awaitable[None]) -> float:
    return slow_wait(
        asyncio.run(hold_class(server, n_students, lambda student: student.change_slowly(SECONDS), link, *extra))
    )


async def keep_asking_for_the_heaviest(server: Server) -> None:
    hog, end = Student(server.url, 10**6), asyncio.get_running_loop().time() + SECONDS
    await hog.join()
    while asyncio.get_running_loop().time() < end:
        await hog.change(dict(pair.split("=") for pair in HEAVIEST.split("&")) | {"seed": str(10**6 + hog.sent)})
    await hog.leave()


async def mixed_class_beside_heavy_work(server: Server, link: str, *, abandoned: bool) -> list[Student]:
    """Twenty students on pages that need the worker. Another asks for minutes of work, and waits or leaves at once."""

    async def hog() -> None:
        for seed in range(SECONDS // 3 if abandoned else 1):
            student = Student(server.url, seed, link, "discovery")
            with suppress(TimeoutError):
                await asyncio.wait_for(student.join(), 3 if abandoned else SECONDS)
            await student.leave()

    students = [Student(server.url, seed, *WORKER_PAGES[seed % len(WORKER_PAGES)]) for seed in range(20)]
    for student in students:
        await student.join()
    await asyncio.gather(hog(), *(student.change_slowly(SECONDS, by_seed=True) for student in students))
    await asyncio.gather(*(student.leave() for student in students))
    return students


def beside_heavy_work() -> Iterator[Row]:
    for link, abandoned, who in [
        (SLOWEST, False, "waits for the slowest search"),
        (SLOWEST, True, "opens and closes it every three seconds"),
        (MANY_LONG_PIECES, False, "waits for sixty searches"),
    ]:
        with Server() as server:
            students = asyncio.run(mixed_class_beside_heavy_work(server, link, abandoned=abandoned))
            yield Row(f"20 students on four labs, beside one who {who}", duration(slow_wait(students)))


def run() -> Iterator[Row]:
    with baseline_server() as server:
        plain = steady(server, 100)
    with baseline_server("--runner.postScriptGC=false", "--server.fileWatcherType=none") as server:
        tuned = steady(server, 100)
    with Server() as server:
        ours = steady(server, 100)
        yield against("100 students: 95th-percentile wait", ours, baseline=plain)
        yield against("The same, against the baseline with no collection or file watcher", ours, baseline=tuned)
    with Server() as server:
        yield Row(
            "99 students beside one who asks for the heaviest Alarm view",
            duration(steady(server, 99, "", keep_asking_for_the_heaviest(server))),
        )
    yield from beside_heavy_work()
    with Server() as server:
        yield Row("40 students on Alarm", duration(steady(server, 40, "network=alarm")))
    with Server() as server:
        dragging = asyncio.run(hold_class(server, 100, lambda student: student.drag(SECONDS)))
        yield Row("100 students all dragging: wait after release", duration(slow_wait(dragging)))
