import numpy as np

from lrviz.scenes.drawing.pixels import pixel_view
from lrviz.scenes.drawing.primitives import Circles, Markers, Scene, Stroke
from lrviz.web.plots import MAX_MARKERS, _sampled


def test_a_sample_of_many_points_keeps_those_that_are_ringed():
    positions = np.random.default_rng(0).standard_normal((50_000, 2))
    positions[7] = -0.0
    rings = np.vstack([positions[11::499], (0.0, 0.0)])
    items = {
        "points": Markers(positions, np.zeros(len(positions), np.intp), 4),
        "rings": Circles(rings, 8, Stroke("#000000", 1)),
    }
    markers, _ = _sampled(Scene(pixel_view(100, 100), items))
    assert set(map(tuple, rings)) <= set(map(tuple, markers.positions))
    assert len(markers.positions) <= MAX_MARKERS + len(rings)
