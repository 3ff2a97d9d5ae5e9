import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lrviz.scenes.drawing.geometry import winning_region, zero_line


def area(polygon):
    u, v = polygon.T
    return abs(u @ np.roll(v, 1) - v @ np.roll(u, 1)) / 2


def test_vertical_and_horizontal_lines_cross_the_whole_square():
    assert sorted(zero_line(np.array([2.0, 0, -1])).tolist()) == [[0.5, 0], [0.5, 1]]
    assert sorted(zero_line(np.array([0, 4.0, -1])).tolist()) == [[0, 0.25], [1, 0.25]]


@pytest.mark.parametrize("plane", [(0, 0, 0), (0, 0, 1), (1, 1, 5), (1, 1, -2)])
def test_no_line_where_the_score_does_not_change_sign(plane):
    assert zero_line(np.array(plane, dtype=float)) is None


@given(st.lists(st.tuples(*3 * [st.integers(-4, 4)]), min_size=2, max_size=10))
def test_regions_tile_the_square_and_hold_their_winner(rows):
    planes = np.array(rows, dtype=float)
    regions = [winning_region(planes, k) for k in range(len(planes))]
    assert sum(map(area, regions)) == pytest.approx(1)
    for k, region in enumerate(regions):
        if area(region) > 1e-9:
            assert (planes @ [*region.mean(axis=0), 1]).argmax() == k
