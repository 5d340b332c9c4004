"""Identical runs are computed once, and are still each visitor's own, bit for bit."""

from dataclasses import replace
from functools import partial

import pytest
from numpy.testing import assert_equal

from gcnviz.live.learner import Learner, Recipe
from gcnviz.live.player import Player
from gcnviz.live.sharing import SharedEpochs
from gcnviz.settings import Settings
from gcnviz.sources.source import Source
from gcnviz.training import memory
from gcnviz.training.tasks.known import trainer_for
from gcnviz.training.trainer import Trainer
from gcnviz.ui.session.documents import Document
from gcnviz.ui.session.training.runs import Wanted
from tests.examples import KARATE


def learner(likeness, data=KARATE, settings=None):
    return Learner.untrained(Recipe(partial(trainer_for, data, settings or Settings()), likeness))


def stepped(learner, epochs):
    for _ in range(epochs):
        learner.step()
    assert not learner.failure
    return learner


def assert_same(one, other):
    (first, checkpoint), (second, its_checkpoint) = one.saved(), other.saved()
    assert first.metrics == second.metrics
    assert_equal(dict(first.snapshots[-1].weights), dict(second.snapshots[-1].weights))
    assert_equal(vars(checkpoint), vars(its_checkpoint))


def test_a_class_trains_each_epoch_once(monkeypatch):
    steps, step = [], Trainer.step
    monkeypatch.setattr(Trainer, "step", lambda self: steps.append(step(self)))
    students = [learner("lesson") for _ in range(5)]
    for k, student in enumerate(students):
        stepped(student, 10 + k)
    assert (len(steps), [each.run.epoch for each in students]) == (14, [10, 11, 12, 13, 14])


@pytest.mark.parametrize(
    ("name", "choices"),
    [
        ("karate", {}),
        ("homophily", {}),
        ("karate", {"model": "gat"}),
        ("karate", {"model": "label-propagation"}),
        ("karate", {"task": "link-prediction"}),
        ("regions", {"graphs": 40, "side": 3, "pooling": "diffpool"}),
    ],
)
def test_one_who_follows_leads_is_left_alone_and_changes_the_rate_has_their_own_run(name, choices):
    source = Source(name, choices=choices)
    data = source.load()
    settings, likeness = source.settings(data), (name, *choices.values())
    alone, student, other = (learner(each, data, settings) for each in (None, likeness, likeness))
    stepped(other, 5)
    assert_same(stepped(student, 3), stepped(alone, 3))
    assert_same(stepped(student, 4), stepped(alone, 4))
    slower = Recipe(partial(trainer_for, data, replace(settings, learning_rate=1e-3)), "slower")
    for each in (student, alone):
        assert each.amend(slower)
    assert_same(stepped(student, 3), stepped(alone, 3))
    assert_same(stepped(other, 5), stepped(learner(None, data, settings), 10))


def test_a_latecomer_trains_the_epochs_that_are_no_longer_kept(monkeypatch):
    monkeypatch.setattr(SharedEpochs, "room", 60_000)
    early, late, alone = learner("full"), learner("full"), learner(None)
    stepped(early, 20)
    assert (early.shared.get(1), early.shared.size <= 60_000) == (None, True)
    assert_same(stepped(late, 25), stepped(alone, 25))
    assert_same(stepped(early, 5), alone)


def test_more_epochs_for_one_are_not_more_for_the_other():
    eager, other = (learner("short", settings=Settings(epochs=2)) for _ in range(2))
    stepped(eager, 2).prolong()
    assert (stepped(eager, 1).is_finished, stepped(other, 3).is_finished) == (False, True)


def test_nothing_is_shared_of_a_users_file_nor_between_two_seeds():
    public = Document.of(Source("karate"), None)
    one, same, other = (Wanted.on(public, Settings(seed=k)).recipe.likeness for k in (0, 0, 1))
    assert one == same != other
    assert Wanted.on(replace(public, is_private=True), Settings()).recipe.likeness is None


def test_a_run_that_finds_no_room_to_wake_in_says_so_and_goes_on_later(monkeypatch):
    player = Player([stepped(learner(None), 2)])
    player.seek(2)
    player.learners[0].rest()
    with monkeypatch.context() as crowded:
        crowded.setattr(memory, "free_bytes", lambda: 0)
        player.step()
    assert ("GB" in player.problem, player.failure, player.last) == (True, "", 2)
    player.step()
    assert (player.problem, player.last) == ("", 3)


def test_a_class_that_shares_a_run_needs_the_memory_of_few_and_the_last_goes_on_alone(monkeypatch):
    monkeypatch.setattr(memory, "_claims", type(memory._claims)())
    monkeypatch.setattr(memory, "free_bytes", lambda: 3 * memory.memory_needed(KARATE, Settings()))
    *others, last = (learner("many") for _ in range(10))
    stepped(last, 2)
    for each in others:
        last.shared.leave(each)
    assert (stepped(last, 1).run.epoch, last.obstacle) == (3, "")
