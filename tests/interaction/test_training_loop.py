from types import SimpleNamespace

import pytest

from lrviz.interaction import training_loop
from lrviz.training.live import commands
from lrviz.training.settings import Settings
from tests.cases import six


@pytest.mark.parametrize("speed", [1, 20, 500])
@pytest.mark.parametrize("rate", [0.001, 1])
def test_pausing_and_the_learning_rate_leave_the_speed_alone(monkeypatch, speed, rate):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(
        training_loop,
        "time",
        SimpleNamespace(perf_counter=lambda: clock.now),
    )
    loop = training_loop.TrainingLoop()
    loop.send(commands.Restart(six(), (Settings(learning_rate=rate),), commands.UndoSnapshot()))
    loop.send(commands.SetSpeed(speed))

    def steps_in_a_second():
        before = loop._player.experiment.primary.last_step
        loop.send(commands.TogglePlay())
        for _ in range(1000):
            loop._run_commands()
            loop._train()
            clock.now += 0.00099999
        return loop._player.experiment.primary.last_step - before

    assert [steps_in_a_second() for _ in range(20)] == 10 * [speed, 0]


@pytest.mark.parametrize("gestures", ["abcde", "aabbb"])
def test_edits_that_wait_are_let_go_but_the_first_keeps_the_future(gestures):
    loop, settings = training_loop.TrainingLoop(), (Settings(),)
    for command in (
        commands.Restart(six(), settings, commands.UndoSnapshot()),
        commands.StepBy(1),
        commands.Seek(0),
    ):
        loop.send(command)
    snapshots = {name: commands.UndoSnapshot() for name in gestures}
    edits = [
        commands.ApplyEdit(six(shift=n), settings, snapshots[g]) for n, g in enumerate(gestures, 1)
    ]
    for edit in edits:
        loop.send(edit)
    assert sum(isinstance(each.command, commands.ApplyEdit) for each in loop._commands) == 1
    loop._run_commands()
    assert loop._player.experiment.primary.problem.dataset is edits[-1].dataset
    assert snapshots.pop("a").experiment.primary.last_step == 1
    assert not any(each.experiment for each in snapshots.values())


def test_a_command_is_answered_before_the_next_step_and_every_slow_step_is_shown(monkeypatch):
    loop = training_loop.TrainingLoop()
    clock = SimpleNamespace(perf_counter=lambda: 0.3 * loop._player.experiment.primary.last_step)
    monkeypatch.setattr(training_loop, "time", clock)
    loop.send(commands.Restart(six(), (Settings(),), commands.UndoSnapshot()))
    loop.send(commands.SetSpeed(float("inf")))
    loop.send(commands.TogglePlay())
    shown = []
    for _ in range(4):
        loop.run_once()
        shown.append(loop.take_report().frame.step)
    assert shown == [0, 2, 3, 4]
