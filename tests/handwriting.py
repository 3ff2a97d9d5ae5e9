"""Scripted pen strokes for the ten digits, in two styles each, with the faults of a mouse."""

import numpy as np


def arc(x, y, x_radius, y_radius, start, stop):
    """Angles are in degrees, anticlockwise from the right."""
    angles = np.radians(np.linspace(start, stop, 14))
    return list(zip(x + x_radius * np.cos(angles), y - y_radius * np.sin(angles), strict=True))


# In a box 6 wide and 10 high, with y downward.
STYLES = {
    0: [[arc(3, 5, 3, 5, 90, 450)], [arc(3, 5, 4, 5, 60, 440)]],
    1: [[[(3, 0), (3, 10)]], [[(1.5, 2.5), (3.5, 0), (3.5, 10)]]],
    2: [
        [[*arc(3, 2.7, 2.7, 2.7, 160, -35), (0, 10), (6, 10)]],
        [[*arc(2.8, 2, 2.4, 2, 170, 0), (4, 6), (0.5, 9.8), (3, 9.4), (6.5, 9.8)]],
    ],
    3: [
        [arc(2.8, 2.4, 2.7, 2.4, 150, -90) + arc(2.8, 7.4, 3.1, 2.6, 90, -150)],
        [[(0.5, 0), (5.5, 0), *arc(2.7, 7, 3.2, 3, 100, -150)]],
    ],
    4: [
        [[(1.5, 0), (0, 6), (6, 6)], [(4.6, 1), (4.4, 10)]],
        [[(4.5, 10), (4.5, 0), (0, 6.8), (6.5, 6.8)]],
    ],
    5: [
        [[(5.5, 0), (1, 0), (0.6, 4.5), *arc(2.7, 6.9, 3.1, 3.1, 120, -145)]],
        [[(0.8, 0), (0.5, 4), *arc(2.5, 7, 3, 3, 95, -130)], [(0.8, 0.3), (6, 0)]],
    ],
    6: [
        [arc(4.5, 6.5, 4.5, 6.5, 90, 180) + arc(3, 7.2, 3, 2.8, 180, 530)],
        [arc(3.3, 5, 3.3, 5, 55, 200) + arc(3.1, 7.2, 2.8, 2.8, 210, 540)],
    ],
    7: [
        [[(0, 0), (6, 0), (2, 10)]],
        [[(0, 0.3), (5.5, 0), (2.5, 10)], [(1.5, 5), (6.3, 5)]],
    ],
    8: [
        [arc(3, 2.3, 2.4, 2.3, -90, 270), arc(3, 7.3, 3, 2.7, 90, 450)],
        [[*arc(3, 2.2, 2.6, 2.2, 0, 220), *arc(3, 7.7, 2.7, 2.3, 40, -220), (5.6, 2.2)]],
    ],
    9: [
        [arc(3, 2.8, 2.9, 2.8, 0, 360) + arc(2.6, 6, 3.3, 4, 0, -130)],
        [[*arc(3, 2.6, 2.8, 2.6, 20, 380), (5.4, 10)]],
    ],
}


def drawn(digit, style, seed=None):
    """Return strokes from 0 to 1. A seed varies their size, place, shape, slant and wobble."""
    size, centre, shape, wobble = 0.07, (0.5, 0.5), np.eye(2), 0.0
    random = np.random.default_rng(seed)
    if seed is not None:
        size, centre, wobble = random.uniform(0.035, 0.07), random.uniform(0.42, 0.58, 2), 0.25
        shape = np.array([[random.uniform(0.75, 1.25), 0], [random.uniform(-0.2, 0.08), 1]])
    strokes = []
    for corners in map(np.array, STYLES[digit][style]):
        along = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(corners, axis=0).T))])
        marks = np.union1d(np.linspace(0, along[-1], 30), along)
        points = np.column_stack([np.interp(marks, along, each) for each in corners.T])
        points += wobble * np.sin(marks[:, None] * random.uniform(0.3, 1, 2) + random.random(2) * 6)
        points = ((points - (3, 5)) @ shape * size + centre).clip(0, 1)
        strokes.append(tuple(map(tuple, points.tolist())))
    return tuple(strokes)
