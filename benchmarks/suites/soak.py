"""The server's memory while 100 students keep drawing new samples for ten minutes."""

import asyncio
import time
from collections.abc import Iterator

from benchmarks.students import PAUSE, SIZES, Student
from benchmarks.suites.classroom import hold_class, slow_wait
from benchmarks.timing import Row
from tests.driving import Server

MINUTES = 10


async def never_the_same_sample(student: Student) -> None:
    end = time.monotonic() + 60 * MINUTES
    await asyncio.sleep(student.random.uniform(0, PAUSE))
    while time.monotonic() < end:
        changes = {"seed": str(student.random.randrange(2**32)), "n_train": str(student.random.choice(SIZES))}
        student.waits.append(await student.change(changes))
        await asyncio.sleep(max(0, PAUSE - student.waits[-1]))


def run() -> Iterator[Row]:
    readings = []

    async def watch(server: Server) -> None:
        for _ in range(MINUTES):
            await asyncio.sleep(60)
            readings.append(server.megabytes())

    with Server() as server:
        students = asyncio.run(hold_class(server, 100, never_the_same_sample, "", watch(server)))
    yield Row("Memory after each minute, in MB", ", ".join(f"{reading:.0f}" for reading in readings))
    slow_wait(students)  # raises if any student saw an error
