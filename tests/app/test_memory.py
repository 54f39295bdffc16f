"""Variables with very many states, in a process whose memory is capped."""

import subprocess
import sys

import numpy as np
import pytest

import pgm_core as pgm
from pgm_core.formats.files import network_bytes
from tests.driving import ROOT
from tests.student import Student, every_part

N_STATES = 660
ROOM = 700 * 2**20


def visit_every_part():
    import resource

    import psutil

    rng, states = np.random.default_rng(0), [f"s{number}" for number in range(N_STATES)]
    rows = [",".join(row) for row in rng.choice(states, size=(9000, 3))]
    rare = np.full(N_STATES, 1 / N_STATES)
    network = pgm.Network.from_tables(dict.fromkeys("ABC", (states, [], rare)))
    student = Student("your-network").upload("network", "wide.bif", network_bytes(network, "bif"))
    student.open("your-data").upload("table", "wide.csv", "\n".join(["A,B,C", *rows]).encode())
    cap = psutil.Process().memory_info().vms + ROOM
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    for part in [*every_part(), "discovery?method=pc", "discovery?method=exact", "overfitting?loss=hamming_loss"]:
        student.open(f"{part}{'&' if '?' in part else '?'}{'table' if 'your-data' in part else 'network'}=own")
        print(part, student.screen.refusal or "drawn", flush=True)


@pytest.mark.exhaustive
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_no_view_asks_for_more_memory_than_it_has_checked():
    command = [sys.executable, "-c", f"from {__name__} import visit_every_part; visit_every_part()"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "your-data?data_part=predict drawn" in done.stdout
