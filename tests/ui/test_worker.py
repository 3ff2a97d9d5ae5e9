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


def test_edits_that_wait_are_let_go_but_the_first_keeps_the_future():
    worker, settings = worker_module.Worker(), (Settings(),)
    for command in (
        player.Restart(six(), settings, player.Keepsake()),
        player.Step(1),
        player.Seek(0),
    ):
        worker.send(command)
    edits = [player.Revise(six(shift=n), settings, player.Keepsake()) for n in range(1, 6)]
    for edit in edits:
        worker.send(edit)
    assert [each.command for each in worker._commands if each.command][3:] == [edits[0], edits[-1]]
    worker._obey()
    assert worker._player.experiment.lead.stage.dataset is edits[-1].dataset
    assert edits[0].keepsake.experiment.lead.last_step == 1
