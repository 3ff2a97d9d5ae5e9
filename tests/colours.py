"""How colours look to others, by the published formulas."""

import numpy as np

from lrviz.scenes.drawing.theme import channels

# Machado, Oliveira and Fernandes (2009), at full severity, for linear RGB.
DEUTERANOPIA = np.array(
    [
        [0.367322, 0.860646, -0.227968],
        [0.280085, 0.672501, 0.047413],
        [-0.011820, 0.042940, 0.968881],
    ]
)
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def linear(colour):
    shares = np.array(channels(colour) if isinstance(colour, str) else colour) / 255
    return np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)


def luminance(colour):
    return linear(colour) @ TO_XYZ[1]


def contrast(first, second):
    """WCAG's ratio."""
    darker, lighter = sorted([luminance(first), luminance(second)])
    return (lighter + 0.05) / (darker + 0.05)


def lab_for_a_deuteranope(colour):
    xyz = TO_XYZ @ (DEUTERANOPIA @ linear(colour)).clip(0, 1) / TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])
