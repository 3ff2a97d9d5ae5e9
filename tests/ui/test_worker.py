from types import SimpleNamespace

import pytest

from lrviz.training.live import commands
from lrviz.training.settings import Settings
from lrviz.ui.runtime import worker as worker_module
from tests.cases import six


@pytest.mark.parametrize("speed", [1, 20, 500])
@pytest.mark.parametrize("rate", [0.001, 1])
def test_pausing_and_the_learning_rate_leave_the_speed_alone(monkeypatch, speed, rate):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(
        worker_module,
        "time",
        SimpleNamespace(perf_counter=lambda: clock.now, thread_time=lambda: 0),
    )
    worker = worker_module.Worker()
    worker.send(commands.Restart(six(), (Settings(learning_rate=rate),), commands.UndoSnapshot()))
    worker.send(commands.SetSpeed(speed))

    def steps_in_a_second():
        before = worker._player.experiment.primary.last_step
        worker.send(commands.TogglePlay())
        for _ in range(1000):
            worker._run_commands()
            worker._train()
            clock.now += 0.00099999
        return worker._player.experiment.primary.last_step - before

    assert [steps_in_a_second() for _ in range(20)] == 10 * [speed, 0]


@pytest.mark.parametrize("gestures", ["abcde", "aabbb"])
def test_edits_that_wait_are_let_go_but_the_first_keeps_the_future(gestures):
    worker, settings = worker_module.Worker(), (Settings(),)
    for command in (
        commands.Restart(six(), settings, commands.UndoSnapshot()),
        commands.StepBy(1),
        commands.Seek(0),
    ):
        worker.send(command)
    snapshots = {name: commands.UndoSnapshot() for name in gestures}
    edits = [
        commands.ApplyEdit(six(shift=n), settings, snapshots[g]) for n, g in enumerate(gestures, 1)
    ]
    for edit in edits:
        worker.send(edit)
    assert sum(isinstance(each.command, commands.ApplyEdit) for each in worker._commands) == 1
    worker._run_commands()
    assert worker._player.experiment.primary.problem.dataset is edits[-1].dataset
    assert snapshots.pop("a").experiment.primary.last_step == 1
    assert not any(each.experiment for each in snapshots.values())


@pytest.mark.parametrize(("seconds", "steps_per_frame"), [(0.001, 1), (0.02, 4), (0.3, 1)])
def test_slow_batch_steps_share_a_frame(monkeypatch, seconds, steps_per_frame):
    worker = worker_module.Worker()

    def clock():
        return seconds * worker._player.experiment.primary.last_step

    monkeypatch.setattr(
        worker_module, "time", SimpleNamespace(perf_counter=clock, thread_time=clock)
    )
    worker.send(commands.Restart(six(), (Settings(),), commands.UndoSnapshot()))
    worker.send(commands.SetSpeed(float("inf")))
    worker.send(commands.TogglePlay())
    shown = []
    for _ in range(13):
        worker._run_once()
        if report := worker.take_report(may_wait=False):
            shown.append(report.frame.step)
    assert shown == list(range(1, 14, steps_per_frame))
