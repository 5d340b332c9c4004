import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil
import pytest

from gcnviz.errors import UserError
from gcnviz.long_work import WHILE_WAITING, apart, one_at_a_time


@contextmanager
def waiting_with(function):
    before = WHILE_WAITING.set(function)
    try:
        yield
    finally:
        WHILE_WAITING.reset(before)


def give_up():
    raise TimeoutError


def wait_until_gone(processes):
    deadline = time.monotonic() + 30
    for each in processes:
        while each.is_running() and each.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline, each.cmdline()
            time.sleep(0.05)


def test_only_long_work_that_a_visitor_waits_for_goes_to_a_process_which_ends_if_they_leave():
    assert apart(os.getpid, is_long=True) == os.getpid()
    with waiting_with(lambda: None):
        assert apart(os.getpid, is_long=False) == os.getpid()
        worker = psutil.Process(apart(os.getpid, is_long=True))
    assert worker.nice() == 19
    with waiting_with(give_up), pytest.raises(TimeoutError):
        apart(time.sleep, 600, is_long=True)
    wait_until_gone([worker])


def test_a_process_that_is_killed_for_its_memory_gives_a_sentence():
    with waiting_with(lambda: None), pytest.raises(UserError, match="out of memory"):
        apart(signal.raise_signal, signal.SIGKILL, is_long=True)


def test_a_visitor_who_waits_for_anothers_work_can_give_up_and_other_work_goes_on():
    with one_at_a_time("a graph"), waiting_with(give_up):
        with pytest.raises(TimeoutError), one_at_a_time("a graph"):
            pass
        with one_at_a_time("another graph"):
            pass


def test_the_workers_of_compare_end_with_it():
    words = ["compare", "karate", "--epochs", "100000", "--seeds", "50", "--workers", "2"]
    with subprocess.Popen([sys.executable, "-m", "gcnviz", *words], stderr=subprocess.PIPE) as run:
        family, deadline = [], time.monotonic() + 120
        while sum("LokyProcess" in " ".join(each.cmdline()) for each in family) < 2:
            assert time.monotonic() < deadline
            time.sleep(0.2)
            family = psutil.Process(run.pid).children(recursive=True)
        run.terminate()
        wait_until_gone(family)
        assert run.wait() == 143
