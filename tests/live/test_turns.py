import math
import threading
import time
from contextlib import contextmanager
from functools import partial
from itertools import count
from types import SimpleNamespace

import pytest

from gcnviz.live import turns
from gcnviz.live.pace import Pace
from gcnviz.live.turns import CpuUsage, Job, PageQueue, Scheduler


def job_of(work, *, times=1, used=0.0, rate=math.inf, is_long=False):
    """A job that stops itself after so many calls of `work`."""
    stopped, calls = threading.Event(), count(1)

    def advance():
        work()
        if next(calls) == times:
            stopped.set()

    return Job(advance, lambda: rate, CpuUsage(is_long, used), stopped)


def long_epoch():
    until = time.thread_time() + 0.05
    while time.thread_time() < until:
        pass


def finish(*jobs):
    assert all(job.stopped.wait(60) for job in jobs)


@contextmanager
def occupied(start, **settings):
    """Hold one thread in a job that is given to `start`."""
    has_begun, may_end = threading.Event(), threading.Event()
    start(job_of(lambda: (has_begun.set(), may_end.wait(120)), **settings))
    assert has_begun.wait(60)
    try:
        yield
    finally:
        may_end.set()


def test_whoever_has_had_least_goes_first_and_all_share_one_thread():
    scheduler, order, threads = Scheduler(1), [], set()

    def work(used):
        order.append(used)
        threads.add(threading.current_thread())

    jobs = [job_of(partial(work, used), used=used) for used in (5, 1, 3)]
    with occupied(scheduler.add):
        for job in jobs:
            scheduler.add(job)
    finish(*jobs)
    assert order == [1, 3, 5]
    (thread,) = threads
    thread.join(60)
    assert not thread.is_alive()

    scheduler.add(newcomer := job_of(lambda: None))
    finish(newcomer)
    assert newcomer.usage.seconds == 5, "a newcomer starts level with the others"


def test_a_scheduler_runs_as_many_at_once_as_it_has_threads():
    scheduler, third = Scheduler(2), job_of(lambda: None)
    with occupied(scheduler.add), occupied(scheduler.add):
        scheduler.add(third)
        assert not third.stopped.wait(0.05)
    finish(third)


def test_a_job_that_is_not_yet_due_holds_up_nobody():
    scheduler, calls = Scheduler(1), []
    scheduler.add(slow := job_of(partial(calls.append, "slow"), times=2, rate=0.001))
    assert not slow.stopped.wait(0.1), "the scheduler falls asleep meanwhile"
    scheduler.add(quick := job_of(partial(calls.append, "quick"), times=3, rate=200))
    finish(quick)
    slow.stopped.set()
    assert calls == ["slow", "quick", "quick", "quick"]


def test_two_jobs_at_full_speed_both_advance():
    scheduler, has_run = Scheduler(1), [threading.Event(), threading.Event()]
    jobs = [job_of(each.set, times=math.inf) for each in has_run]
    jobs[1].usage.seconds = 0.05
    for job in jobs:
        scheduler.add(job)
    advanced = [each.wait(60) for each in has_run]
    for job in jobs:
        job.stopped.set()
    assert advanced == [True, True]


@pytest.mark.parametrize(("rate", "late", "epochs"), [(4, 0, 1), (4, 0.3, 2), (5, 10, 3)])
def test_a_late_job_makes_up_half_a_second_at_most(monkeypatch, rate, late, epochs):
    calls = []
    job = job_of(partial(calls.append, None), times=100, rate=rate)
    now = job.due + late
    monkeypatch.setattr(turns, "time", SimpleNamespace(monotonic=lambda: now, thread_time=float))
    job.take_turn()
    assert len(calls) == epochs


def test_a_job_at_full_speed_runs_up_no_arrears():
    job, start = job_of(lambda: None), time.monotonic()
    job.due -= 10
    job.take_turn()
    assert job.due >= start


def test_a_job_that_raises_is_stopped_and_the_scheduler_goes_on(caplog):
    scheduler, jobs = Scheduler(1), [job_of(lambda: 1 / 0), job_of(lambda: None)]
    for job in jobs:
        scheduler.add(job)
    finish(*jobs)
    assert "ZeroDivisionError" in caplog.text


def test_a_short_epoch_does_not_wait_for_a_long_one():
    with occupied(Job.start, is_long=True):
        (short := job_of(lambda: None)).start()
        finish(short)


def test_a_job_whose_epochs_prove_long_leaves_the_short_scheduler():
    def work():
        if next(calls):
            has_moved.set()
            may_end.wait(120)
        long_epoch()

    calls, has_moved, may_end = count(), threading.Event(), threading.Event()
    job_of(work, times=2).start()
    assert has_moved.wait(60)
    (short := job_of(lambda: None)).start()
    finish(short)
    may_end.set()


def test_a_long_run_that_is_paused_in_its_turn_belongs_to_the_long_scheduler():
    for job in (job_of(lambda: None, is_long=True), job_of(long_epoch)):
        job.take_turn()
        assert job.usage.is_long


def test_a_scheduler_goes_on_when_a_job_cannot_move_to_the_other(monkeypatch, caplog):
    monkeypatch.setattr(turns.LONG_EPOCHS, "add", lambda job: 1 / 0)
    scheduler = Scheduler(1)
    for job in (job_of(long_epoch, times=2), job_of(lambda: None)):
        scheduler.add(job)
        finish(job)
    assert "ZeroDivisionError" in caplog.text


def test_pages_run_one_by_one_but_none_holds_the_others_up_for_long():
    def second_gets_in(queue, patience):
        has_entered = threading.Event()

        def enter():
            with queue.turn():
                has_entered.set()

        with queue.turn():
            threading.Thread(target=enter).start()
            outcome = has_entered.wait(patience)
        assert has_entered.wait(30)
        return outcome

    assert not second_gets_in(PageQueue(longest_turn=600), patience=0.1)
    assert second_gets_in(PageQueue(longest_turn=0.01), patience=30)


def test_frames_slow_with_the_crowd_down_to_one_a_second_and_recover():
    now, intervals = 0, []
    pace = Pace(lambda: now)
    for crowd in (1, 8, 20, 300):
        for picture in range(crowd):
            pace.note(str(picture))
        intervals.append(pace.interval(cost=0.004))
    now = 10
    assert [*intervals, pace.interval(0.004)] == pytest.approx([0.025, 0.12, 0.249, 1, 0.025])


def test_one_who_takes_long_epochs_from_others_stays_out_of_the_short_scheduler():
    job = job_of(lambda: None, times=2, rate=1)
    job.shared_epoch = lambda: 0.5
    job.take_turn()
    assert job.usage.is_long
