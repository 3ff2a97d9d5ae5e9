from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lrviz.core.errors import LrvizError
from lrviz.io.samples import SAMPLES
from lrviz.scenes.view_state import Unit
from lrviz.training.history.run import TrainingRun
from lrviz.training.live.player import Player, PlayerReport
from lrviz.training.settings import Settings
from lrviz.workspace import edits
from lrviz.workspace.digits import draw_to
from lrviz.workspace.document import Source
from lrviz.workspace.guidance import guidance
from lrviz.workspace.load_request import LoadRequest
from lrviz.workspace.workspace import Workspace
from tests.cases import dataset_of, six, ward_table


class Bench:
    """A workspace whose player runs each command at once, on this thread."""

    def __init__(self, dataset):
        self.player, self.done = Player(), 0
        self.workspace = Workspace(self.run_command, LoadRequest(dataset, Source("test")))
        self.train(0)

    def run_command(self, command):
        command.apply(self.player)
        self.done += 1

    def train(self, steps):
        for _ in range(steps):
            self.player.advance()
        self.workspace.receive(PlayerReport(self.done, self.player.frame(), self.player.playing))
        return self.workspace.frame


def document(dataset, settings):
    points = dataset.points
    return points.X.tolist(), points.slots.tolist(), dataset.slots, dataset.classes, settings


COMMANDS = {
    "add": lambda w: w.add_points(np.array([[2.0, 1.0], [0.5, 0.5]])),
    "move": lambda w: [w.move_point(i, np.array([3.0, 3])) for i in w.dataset.points.ids[:1]],
    "erase": lambda w: w.erase_points(w.dataset.points.ids[:2]),
    "clear": lambda w: w.clear(),
    "add class": lambda w: w.add_class(),
    "remove class": lambda w: w.remove_class(w.dataset.slots[0]),
    "rename": lambda w: w.rename_class(w.chosen_slot, f"name {len(w.undo_stack.done)}"),
    "rate": lambda w: w.change_settings(learning_rate=w.settings.learning_rate / 2),
    "sgd": lambda w: w.change_settings(optimizer="sgd"),
    "ovr": lambda w: w.change_settings(model="ovr"),
    "sample": lambda w: w.load_points(LoadRequest.of_sample(SAMPLES["three-in-a-row"], w.settings)),
    "reset": lambda w: w.reset(),
    "rewind": lambda w: w.seek(w.frame.step // 2),
}


@given(st.lists(st.tuples(st.sampled_from(list(COMMANDS)), st.integers(0, 4)), max_size=12))
def test_undo_and_redo_retrace_every_change(script):
    bench = Bench(six())
    workspace = bench.workspace
    states = [document(workspace.dataset, workspace.settings)]
    for name, steps in script:
        try:
            COMMANDS[name](workspace)
        except LrvizError:
            continue
        bench.train(steps)
        if len(workspace.undo_stack.done) == len(states):
            states.append(document(workspace.latest.dataset, workspace.latest.settings))

    def trained_on():
        workspace.seek(10**6)
        frame = bench.train(0)
        return document(frame.dataset, frame.settings)

    for expected in states[-2::-1]:
        workspace.undo()
        assert trained_on() == expected
    for expected in states[1:]:
        workspace.redo()
        assert trained_on() == expected


def test_an_edit_while_rewound_drops_the_future_and_undo_brings_it_back():
    bench = Bench(six())
    weights = bench.train(50).fit.model.parameters
    bench.workspace.seek(10)
    bench.train(0)
    COMMANDS["add"](bench.workspace)
    assert bench.train(0).last_step == 10
    bench.workspace.undo()
    bench.workspace.seek(50)
    assert (bench.train(0).fit.model.parameters == weights).all()


def test_an_emptied_class_stops_nothing_and_a_removed_one_shifts_no_colour():
    bench = Bench(six())
    workspace = bench.workspace
    workspace.choose_class(2)
    lone = workspace.add_points(np.array([[5.0, 5.0]]))
    bench.train(10)
    workspace.erase_points(lone)
    frame = bench.train(10)
    assert (frame.step, frame.dataset.class_counts.tolist(), frame.diagnosis) == (
        20,
        [3, 3, 0],
        None,
    )
    workspace.add_points(np.array([[5.0, 5.0]]))
    workspace.remove_class(0)
    assert bench.train(1).dataset.points.slots.tolist() == [1, 1, 1, 2]


def test_one_class_gets_a_hint():
    bench = Bench(dataset_of([(0, 0), (1, 1), (2, 2)], "aab"))
    bench.workspace.erase_points(np.array([2]))
    bench.workspace.toggle_play()
    assert bench.train(0).fit is None
    assert not bench.workspace.playing
    assert "needs points of two classes" in guidance(bench.workspace).text


def test_class_limits():
    workspace = Bench(six()).workspace
    with pytest.raises(LrvizError, match="fewest"):
        workspace.remove_class(0)
    with pytest.raises(LrvizError, match="Press 3"):
        workspace.choose_class(5)
    with pytest.raises(LrvizError, match="already a class"):
        workspace.rename_class(0, "1")
    for _ in range(8):
        workspace.add_class()
    with pytest.raises(LrvizError, match="limit is 10"):
        workspace.add_class()


def test_two_new_classes_bring_the_binary_model_back_and_keep_the_rate():
    workspace = Bench(dataset_of([0, 1, 2], "abc")).workspace
    workspace.change_settings(model="ovr", learning_rate=0.5)
    workspace.load_points(LoadRequest.of_sample(SAMPLES["iris"], workspace.settings))
    assert workspace.settings.model == "ovr"
    workspace.load_points(LoadRequest.of_sample(SAMPLES["xor"], workspace.settings))
    assert (workspace.settings.model, workspace.settings.learning_rate) == ("auto", 0.5)


def test_going_on_after_divergence_advises_a_reset():
    bench = Bench(six())
    bench.workspace.change_settings(learning_rate=0.5, l2=1000)
    assert bench.train(100).diagnosis.code == "diverged"
    bench.workspace.change_settings(l2=0)
    bench.train(20)
    assert "Press Reset" in guidance(bench.workspace).text


def test_changing_the_signs_of_two_values_is_an_edit():
    measured = six().as_measured()
    X = measured.X.copy()
    X[:2, 1] *= -1
    assert measured.with_points(replace(measured.points, X=X)).is_edited
    assert not measured.with_points(replace(measured.points, X=measured.X.copy())).is_edited


def test_a_warning_uses_a_classs_new_name():
    run = TrainingRun(edits.with_class(six(), 2), Settings())
    run.rename(edits.with_name(run.problem.dataset, 2, "Cats").slot_names)
    assert run.problem.empty_classes == ["Cats"]


CHOICES = {
    "threshold": lambda w: w.set_threshold(0.3),
    "unit": lambda w: w.set_unit(0, Unit(10, "years")),
    "slice": lambda w: w.set_feature_value(1, 2),
    "axes": lambda w: w.plot_features((2,)),
    "loss axis": lambda w: w.toggle_loss_option("logarithmic"),
    "landscape axes": lambda w: w.plot_parameters((1, 2)),
    "aspect": lambda w: w.set_equal_aspect(True),
    "band": lambda w: w.adjust(band_hidden=True),
    "drawing": lambda w: draw_to(w, np.array([0.5, 0.5]), True),
}


@pytest.mark.parametrize("choose", CHOICES.values(), ids=CHOICES)
def test_a_choice_that_is_saved_is_a_change(choose):
    workspace = Bench(ward_table(has_counts=False)).workspace
    assert workspace.revision == workspace.shown.source.revision
    choose(workspace)
    assert workspace.revision != workspace.shown.source.revision


def test_looking_around_is_not_a_change():
    bench = Bench(ward_table(has_counts=False))
    workspace = bench.workspace
    workspace.set_equal_aspect(True)
    bench.train(5)
    before = workspace.revision
    workspace.seek(2)
    workspace.zoom(1)
    workspace.fit_view()
    workspace.select(3)
    workspace.choose_class(0)
    workspace.set_threshold(0.5)
    bench.train(0)
    assert workspace.revision == before
