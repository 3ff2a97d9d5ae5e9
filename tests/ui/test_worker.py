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
