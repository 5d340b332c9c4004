import time
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gcnviz.live.budget import fair_share
from gcnviz.live.learner import Learner, Recipe
from gcnviz.live.player import Player
from gcnviz.settings import Settings
from gcnviz.training.tasks.known import trainer_for
from tests.examples import KARATE


def learner(**settings):
    return Learner.untrained(Recipe(partial(trainer_for, KARATE, Settings(**settings))))


def player_of(*learners, **options):
    player = Player(learners, **options)
    player.speed = "Full speed"
    return player


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def played(player):
    player.play()
    wait_until(lambda: not player.is_playing)
    return [run.epoch for run in player.runs]


def test_it_plays_to_the_end_and_then_as_far_again():
    player = player_of(learner(epochs=20), learner(epochs=20))
    assert [played(player), played(player)] == [[20, 20], [40, 40]]


def test_pause_holds_step_adds_one_and_reset_starts_the_same_run_again():
    player = player_of(learner(epochs=100_000))
    first = player.runs[0].metrics[0]
    player.play()
    wait_until(lambda: player.cursor > 3)
    player.pause()
    paused_at = player.cursor
    time.sleep(0.05)
    player.step()
    assert (player.cursor, player.last, player.is_playing) == (paused_at + 1, paused_at + 1, False)
    player.reset()
    assert (player.runs[0].metrics, player.cursor) == ([first], 0)


def test_play_after_a_rewind_replays_every_epoch_and_then_trains_on():
    seen = []

    def is_watching():
        seen.append((player.cursor, player.last))
        return True

    player = player_of(learner(epochs=8), is_watching=is_watching)
    for _ in range(5):
        player.step()
    player.seek(2)
    assert played(player) == [8]
    assert seen == [(3, 5), (4, 5), (5, 5), (6, 6), (7, 7)]


def test_a_finished_run_is_replayed_to_its_end_and_no_further():
    player = player_of(learner(epochs=8))
    played(player)
    player.seek(2)
    assert (played(player), player.cursor) == ([8], 8)


def test_a_run_that_joins_late_catches_up_and_reset_spares_it():
    first, second = learner(epochs=10), learner(epochs=6, model="mlp")
    played(player_of(first))
    history, pair = first.run.metrics[:], player_of(first, beside=second)
    assert (pair.cursor, played(pair), pair.cursor) == (10, [10, 6], 10)
    assert first.run.metrics == history
    pair.reset()
    assert [run.epoch for run in pair.runs] == [0, 6]


def test_a_run_that_has_rested_goes_on_exactly_as_it_would_have():
    rested, straight = learner(), learner()
    for _ in range(6):
        rested.step()
        rested.rest()
        straight.step()
    assert [each.loss for each in rested.run.metrics] == [
        pytest.approx(each.loss) for each in straight.run.metrics
    ]


def test_it_stops_when_nobody_is_watching():
    assert played(player_of(learner(), is_watching=lambda: False)) == [1]


def test_a_failure_stops_it_until_it_is_reset():
    player = player_of(learner(learning_rate=1e30))
    played(player)
    assert "NaN" in player.failure
    player.reset()
    assert not player.failure


@given(st.lists(st.integers(0, 100), min_size=1, max_size=8), st.integers(0, 500))
def test_the_fair_share_is_the_largest_cap_that_fits(sizes, budget):
    cap = fair_share(sizes, budget)
    assert sum(min(size, cap) for size in sizes) <= budget
    assert cap >= max(sizes) or sum(min(size, cap + 1) for size in sizes) > budget
