import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psutil
import pytest

import pgm_core as pgm
from pgm_lab.bench import Bench
from pgm_lab.running import runner
from pgm_lab.running.calls import Call
from pgm_lab.running.costs import is_long
from pgm_lab.running.logbook import Logbook
from pgm_lab.settings.values import Settings
from pgm_lab.shell import worker

SERVER = worker.SharedServer(lambda share: None)


def process_id(n_rows):
    return os.getpid()


def test_the_cache_is_keyed_by_content():
    first, same, other = (pgm.random_network(rng=seed) for seed in (1, 1, 2))
    curves = [
        Bench(Settings({})).run(pgm.complexity_curve, truth, n_train=20, n_validation=20, rng=0)
        for truth in (first, same, other)
    ]
    assert curves[0] is curves[1] is not curves[2]


def test_the_cache_is_bounded_by_size():
    truth = pgm.load_network("alarm")
    calls = [Call(pgm.Network.sample, (truth, 500_000), {"rng": seed}) for seed in range(5)]  # 18 MB each
    for call in calls:
        runner.run(call)
    assert [runner.is_cached(call) for call in calls] == [False, False, True, True, True]


def test_long_work_runs_in_another_process():
    assert runner.run(Call(process_id, (), {"n_rows": 10**6}), SERVER) != os.getpid()
    assert runner.run(Call(process_id, (), {"n_rows": 10}), SERVER) == os.getpid()


def test_all_visitors_share_one_worker_which_is_replaced_if_it_dies():
    def worker_of_a_new_thread():
        with ThreadPoolExecutor(1) as visitor:
            return visitor.submit(worker.do, os.getpid, lambda share: None).result()

    first = worker_of_a_new_thread()
    assert worker_of_a_new_thread() == first
    with pytest.raises(pgm.InputError, match="stopped"):
        worker.do(partial(os._exit, 1), lambda share: None)
    assert worker_of_a_new_thread() not in (first, os.getpid())


def test_work_is_dropped_when_its_visitor_moves_on():
    class MovedOn(Exception):
        pass

    def progress(share):
        raise MovedOn

    call = Call(pgm.complexity_replicates, (pgm.load_network("alarm"), 100, 100), {"n_replicates": 100_000})
    with pytest.raises(MovedOn):
        runner.run(call, worker.SharedServer(progress))
    assert not runner.is_cached(call)


def test_postponed_work_gives_the_same_record_as_work_done_here():
    bench, truth = Bench(Settings({}), Logbook(SERVER)), pgm.load_network("asia")
    assert bench.later(pgm.complexity_replicates, truth, 30, 30, n_replicates=3, rng=7) is None
    runner.run(*bench.logbook.postponed, SERVER)
    record = bench.later(pgm.complexity_replicates, truth, 30, 30, n_replicates=3, rng=7)
    assert record.to_frame().equals(pgm.complexity_replicates(truth, 30, 30, n_replicates=3, rng=7).to_frame())


@pytest.mark.parametrize(
    ("experiment", "network", "options", "long"),
    [
        (pgm.complexity_curve, "commute", {"n_train": 100, "n_validation": 1000}, False),
        (pgm.complexity_curve, "commute", {"n_train": 50_000, "n_validation": 1000}, True),
        (pgm.search_replay, "sachs", {"n_train": 1000}, False),
        (pgm.search_replay, "sachs", {"n_train": 1000, "method": "exact"}, True),
        (pgm.selection_trial, "commute", {"n_train": 100}, False),
        (pgm.selection_trial, "commute", {"n_train": 100, "rules": pgm.Rules(n_splits=10)}, True),
        (pgm.penalty_path, "commute", {"n_train": 1000}, True),
        (pgm.segment_street, None, {}, True),
    ],
)
def test_the_cost_follows_the_sizes_the_method_and_the_folds(experiment, network, options, long):
    assert is_long(Call(experiment, (pgm.load_network(network),) if network else (), options)) == long


def sleep_after_signing(path):
    path.write_text(str(os.getpid()))
    time.sleep(600)


def test_endless_work_holds_up_nobody_and_ends_with_its_visitor(tmp_path):
    class Left(Exception):
        pass

    def heartbeat(share):
        if has_left.is_set():
            raise Left

    has_left, signature = threading.Event(), tmp_path / "process"
    with ThreadPoolExecutor(1) as visitor:
        endless = visitor.submit(worker.do, partial(sleep_after_signing, signature), heartbeat)
        try:
            while not (signature.exists() and signature.read_text()):
                time.sleep(0.05)
            busy = psutil.Process(int(signature.read_text()))
            assert worker.do(os.getpid, lambda share: None) != busy.pid
        finally:
            has_left.set()
        assert isinstance(endless.exception(), Left)
    busy.wait(30)
