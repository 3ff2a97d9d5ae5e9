from types import SimpleNamespace

import pytest

from lrviz.interaction import pacing


class FakeView:
    is_out_of_date = True

    def __init__(self, cost=0.0):
        self.cost, self.draws = cost, 0

    def refresh(self):
        self.draws += 1


def pacer_of(panels, control, is_streaming):
    session = SimpleNamespace(is_streaming=is_streaming, is_interacting=False)
    pacer = pacing.Pacer(session, SimpleNamespace(primary="0", panels={}))
    for index, panel in enumerate(panels):
        pacer.add_panel(str(index), panel)
    pacer.add_controls([control])
    return pacer


@pytest.mark.parametrize(("primary_cost", "side_draws"), [(0, 120), (0.004, 60), (0.05, 15)])
def test_side_panels_share_the_time_that_the_primary_leaves(primary_cost, side_draws):
    primary, control = FakeView(primary_cost), FakeView()
    others = [FakeView(0.003), FakeView(0.003)]
    pacer = pacer_of([primary, *others], control, is_streaming=True)
    for _ in range(120):
        pacer.draw()
    assert (primary.draws, control.draws) == (120, 120 // pacing.CONTROLS_EVERY)
    assert [each.draws for each in others] == pytest.approx([side_draws] * 2, abs=1)


def test_everything_is_drawn_once_the_frames_stop():
    *panels, control = views = [FakeView(1.0) for _ in range(4)]
    pacer_of(panels, control, is_streaming=False).draw()
    assert [each.draws for each in views] == [1, 1, 1, 1]
