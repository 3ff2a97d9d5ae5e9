import numpy as np
import pytest

from lrviz import LrvizError
from lrviz.scenes.drawing.spans import as_string
from lrviz.training.analysis.loss_surface import FINE
from lrviz.training.settings import Settings
from tests.cases import SIX_FIT, VALLEY_X, VALLEY_Y, blobs, dataset_of, six


def surveyed(user):
    user.choose("tab landscape")
    panel = user.window.panels["landscape"]
    user.wait(
        lambda: (
            panel.live.surface
            and panel.live.surface.is_final_for(user.frame, panel.live.surface.pair)
        )
    )
    user.settle()
    return panel


def note(user):
    return as_string(user.items("landscape")["note"].lines[0])


def test_slice_path_arrow_and_optimum(start):
    user = start(six(), Settings(init=(-1.0, 1.0, 0.5), learning_rate=1, l2=0))
    user.press("Right", "Right")
    surface, items = surveyed(user).live.surface, user.items("landscape")
    here = user.frame.state.parameters[0]
    corner = user.frame.problem.objective.value_and_gradient(np.array([[*surface.low, here[2]]]))[0]
    assert surface.grid.shape == (FINE, FINE)
    assert surface.grid[0, 0] == pytest.approx(corner)
    assert items["path"].points[[0, -1]].tolist() == [[-1, 1], here[:2].tolist()]
    assert items["optimum"].positions[0] == pytest.approx(SIX_FIT[:2], abs=1e-6)
    way, gradient = np.diff(items["gradient"].ends[0], axis=0)[0], user.frame.fit.gradient[0, :2]
    assert way / np.hypot(*way) == pytest.approx(-gradient / np.hypot(*gradient))
    assert "held fixed" in note(user)


def test_other_axes_and_a_click_starts_from_there(start):
    user = start(six(), Settings(init=(-1.0, 1.0, 0.5)))
    user.press("Right")
    held = user.frame.state.parameters[0, 1]
    menu = surveyed(user).buttons["Axes"].menu()
    menu.aboutToShow.emit()
    menu.actions()[1].menu().actions()[2].trigger()
    user.wait(lambda: user.window.panels["landscape"].live.surface.pair == (0, 2))
    surveyed(user)
    user.drag((1, -1), panel="landscape")
    assert user.frame.last_step == 0
    assert user.frame.state.parameters[0] == pytest.approx([1, held, -1], abs=0.05)


@pytest.mark.parametrize(
    ("loss", "verdict"), [("cross-entropy", "stays under"), ("mse", "not convex")]
)
def test_the_chord_test(start, loss, verdict):
    user = start(dataset_of(VALLEY_X, VALLEY_Y), Settings(loss=loss, init=(-2.0, 0.3)))
    surveyed(user)
    user.drag((-2.8, 0), (-1, 0), (0.5, 0), panel="landscape")
    assert verdict in note(user)
    items = user.items("landscape")
    box, ends = items["inset"].corners, items["chord"].ends[0]
    assert not ((box[0] < ends) & (ends < box[2])).all(axis=1).any()
    assert not user.workspace.undo_stack.done


@pytest.mark.parametrize("scale", [1, 100])
def test_a_line_is_slid_and_turned_by_hand_and_becomes_the_mark_to_beat(start, scale):
    user = start(six(scale), Settings(init=(1.0, 0.0, -0.2)))

    def z_at(x, y):
        return user.frame.fit.model.scores(scale * np.array([[x, y]]))[0, 0]

    x = user.items()["boundary"].ends[0, 0, 0] / scale
    user.press("M")
    user.drag(*scale * np.array([(x, 0.2), (0.45, 0.2), (0.5, 0.2)]))
    assert [z_at(0.5, 1), z_at(0.5, -1)] == pytest.approx([0, 0], abs=0.02)
    user.drag(*scale * np.array([(0.5, 0.9), (0.55, 0.9), (0.6, 0.9)]))
    assert [z_at(0.6, 0.9), z_at(0.4, -0.9)] == pytest.approx([0, 0], abs=0.02)
    assert z_at(1, 0) > 0
    assert len(user.workspace.undo_stack.done) == 2
    assert all(value == round(value, 4) for value in user.frame.settings.init)
    by_hand = user.frame.fit.loss
    user.press("Right", "Right")
    assert user.items("loss")["mark"].ends[0, 0, 1] == pytest.approx(by_hand)
    assert user.frame.fit.loss < by_hand


def test_the_axes_follow_the_chosen_class(start):
    user = start(dataset_of(*blobs(3)), Settings(init="random"))
    panel = surveyed(user)
    assert panel.live.surface.pair == (6, 7)  # The class that the Step panel shows.
    user.press("1")
    user.wait(lambda: panel.live.surface.pair == (0, 1))
    user.press("3")
    user.wait(lambda: panel.live.surface.pair == (6, 7))
    here = surveyed(user).plot.shown.items["path"].points[-1]
    assert here.tolist() == user.frame.state.parameters[2, :2].tolist()


def test_a_surface_that_fails_is_not_tried_again_for_the_same_frame(start, monkeypatch):
    attempts = []

    def fail(frame, *_):
        attempts.append(frame)
        raise LrvizError("No surface.")

    monkeypatch.setattr("lrviz.interaction.panels.landscape.compute_surfaces", fail)
    user = start()
    user.choose("tab landscape")
    user.wait(lambda: user.hint == "No surface.")
    user.settle()
    user.press("Right")
    user.wait(lambda: attempts[-1].step == 1)
    assert len(set(attempts)) == len(attempts)
