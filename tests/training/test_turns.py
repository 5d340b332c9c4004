import threading
import time

import pytest

from gcnviz.errors import UserError
from gcnviz.graphs.generators import path
from gcnviz.settings import Settings
from gcnviz.training.tasks import trainer_for
from gcnviz.training.turns import Account, Lane, processes_turn
from gcnviz.ui.components.pace import Pace
from gcnviz.ui.server import greeting


def test_whoever_has_had_least_goes_first():
    lane, order = Lane(1), []

    def work(used):
        lane.enter(used)
        order.append(used)
        lane.leave()

    lane.enter(0)
    threads = [threading.Thread(target=work, args=(used,)) for used in (5, 1, 3)]
    for thread in threads:
        thread.start()
    while lane.waiting < 3:
        time.sleep(0.001)
    lane.leave()
    for thread in threads:
        thread.join()
    assert order == [1, 3, 5]
    assert lane.enter(0) == 5, "a newcomer starts level with the others"


def test_a_short_epoch_does_not_wait_for_a_long_one():
    def short():
        with Account(is_long=False).turn():
            pass

    with Account(is_long=True).turn():
        (thread := threading.Thread(target=short)).start()
        thread.join(30)
        assert not thread.is_alive()


def test_only_one_visitor_has_worker_processes_and_another_can_give_up():
    with processes_turn(lambda: True) as first, processes_turn(lambda: False) as second:
        assert (first, second) == (True, False)
    with processes_turn(lambda: False) as third:
        assert third


def test_frames_slow_with_the_crowd_down_to_one_a_second_and_recover():
    pace, intervals = Pace(), []
    for crowd in (1, 8, 20, 300):
        for picture in range(crowd):
            pace.record(str(picture), 0.004, now=0)
        intervals.append(pace.interval("0"))
    pace.record("0", 0.004, now=10)
    assert [*intervals, pace.interval("0")] == pytest.approx([0.025, 0.128, 0.8, 1, 0.025])


def test_serving_the_room_says_who_can_reach_it():
    assert "Anyone on the network can reach it" in greeting("0.0.0.0", 8501)
    assert greeting("127.0.0.1", 8501) == "gcnviz is at http://127.0.0.1:8501. Ctrl+C stops it."


def test_settings_that_would_exhaust_memory_are_refused_with_the_estimate():
    with pytest.raises(UserError, match=r"about \d{3}\.\d GB"):
        trainer_for(path(1_000_000), Settings(layers=16, hidden=1024))


def test_a_long_run_that_is_paused_in_the_queue_stays_in_the_long_lane():
    account = Account(is_long=True)
    with account.turn(is_wanted=lambda: False):
        pass
    assert account.is_long
