import time

from gcnviz.live.player import Player
from gcnviz.settings import Settings
from gcnviz.training.tasks.known import trainer_for
from tests.examples import KARATE


def player_of(*, is_watching=lambda: True, **settings):
    player = Player(
        lambda: [trainer_for(KARATE, Settings(**settings)) for _ in range(2)], is_watching
    )
    player.speed = "Full speed"
    return player


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def test_it_plays_to_the_end_and_then_as_far_again():
    player = player_of(epochs=20)
    for end in (20, 40):
        player.play()
        wait_until(lambda: not player.is_playing)
        assert [run.epoch for run in player.runs] == [end, end]


def test_pause_holds_step_adds_one_and_reset_starts_the_same_run_again():
    player = player_of(epochs=100_000)
    first = player.runs[0].metrics[0]
    player.play()
    wait_until(lambda: player.epoch > 3)
    player.pause()
    paused_at = player.epoch
    time.sleep(0.05)
    player.step()
    assert (player.epoch, player.is_playing) == (paused_at + 1, False)
    player.reset()
    assert player.runs[0].metrics == [first]


def test_it_stops_when_nobody_is_watching():
    player = player_of(is_watching=lambda: False)
    player.play()
    wait_until(lambda: not player.is_playing)
    assert player.epoch == 1


def test_a_failure_stops_it_until_it_is_reset():
    player = player_of(learning_rate=1e30)
    player.play()
    wait_until(lambda: not player.is_playing)
    assert "NaN" in player.failure
    player.reset()
    assert not player.failure
