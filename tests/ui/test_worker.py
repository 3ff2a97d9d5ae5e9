from types import SimpleNamespace

import pytest

from lrviz.training import player
from lrviz.training.settings import Settings
from lrviz.ui import worker as worker_module
from tests.cases import six


@pytest.mark.parametrize("speed", [1, 20, 500])
@pytest.mark.parametrize("rate", [0.001, 1])
def test_pausing_and_the_learning_rate_leave_the_speed_alone(monkeypatch, speed, rate):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(worker_module, "time", SimpleNamespace(perf_counter=lambda: clock.now))
    worker = worker_module.Worker()
    worker.send(player.Restart(six(), (Settings(learning_rate=rate),), player.Keepsake()))
    worker.send(player.SetSpeed(speed))

    def steps_in_a_second():
        before = worker._player.experiment.lead.last_step
        worker.send(player.TogglePlay())
        for _ in range(1000):
            worker._obey()
            worker._train()
            clock.now += 0.00099999
        return worker._player.experiment.lead.last_step - before

    assert [steps_in_a_second() for _ in range(20)] == 10 * [speed, 0]


@pytest.mark.parametrize("gestures", ["abcde", "aabbb"])
def test_edits_that_wait_are_let_go_but_the_first_keeps_the_future(gestures):
    worker, settings = worker_module.Worker(), (Settings(),)
    for command in (
        player.Restart(six(), settings, player.Keepsake()),
        player.Step(1),
        player.Seek(0),
    ):
        worker.send(command)
    keepsakes = {name: player.Keepsake() for name in gestures}
    edits = [player.Revise(six(shift=n), settings, keepsakes[g]) for n, g in enumerate(gestures, 1)]
    for edit in edits:
        worker.send(edit)
    assert sum(isinstance(each.command, player.Revise) for each in worker._commands) == 1
    worker._obey()
    assert worker._player.experiment.lead.stage.dataset is edits[-1].dataset
    assert keepsakes.pop("a").experiment.lead.last_step == 1
    assert not any(each.experiment for each in keepsakes.values())
