"""A Scene's primitives as matplotlib artists. Shading becomes filled contours, so all is vector."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from contourpy import FillType, contour_generator
from matplotlib.artist import Artist
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.patches import Polygon as PolygonPatch
from matplotlib.path import Path as VectorPath
from matplotlib.transforms import IdentityTransform, Transform

from lrviz.core.arrays import Floats
from lrviz.figures.text import POINTS_PER_PIXEL
from lrviz.scenes.drawing.primitives import (
    AlphaImage,
    Circles,
    ClassImage,
    Glyphs,
    Lines,
    Markers,
    Path,
    Polygon,
    Series,
    Stroke,
)
from lrviz.scenes.drawing.shapes import HOLLOW, SHAPES, SMALLEST_HALOED
from lrviz.scenes.drawing.theme import Theme, mix
from lrviz.scenes.drawing.viewport import Viewport

# More markers than this would make a vector file slow to open, so they become a picture in it.
MAX_VECTOR_MARKERS = 3000
# In a crowd the classes take this many turns, or the last would cover the others.
TURNS = 12
CLASS_IMAGE_LEVELS, ALPHA_IMAGE_LEVELS = 24, 14


def line_style(stroke: Stroke) -> dict[str, Any]:
    return {
        "color": stroke.colour,
        "linewidth": stroke.width * POINTS_PER_PIXEL,
        "linestyle": (0, (4, 3)) if stroke.dashed else "-",
        "solid_capstyle": "round",
    }


@cache
def _outline(slot: int) -> VectorPath:
    return VectorPath(np.array([*SHAPES[slot], SHAPES[slot][0]]) * (1, -1), closed=True)


def _paint(style: int, size: float, theme: Theme) -> tuple[str, str, float]:
    """A marker's fill, and the colour and width of its edge: a halo, unless it is hollow."""
    if style >= HOLLOW:
        return theme.card, theme.classes[style - HOLLOW], size / 7
    return (
        theme.classes[style],
        theme.card,
        size / 12 if size >= SMALLEST_HALOED * theme.scale else 0,
    )


def markers(positions: Floats, style: int, size: float, theme: Theme) -> Line2D:
    outline, (fill, edge, width) = _outline(style % HOLLOW), _paint(style, size, theme)
    # Matplotlib scales every outline to the same extent.
    extent = 2 * np.abs(outline.vertices).max()
    return Line2D(
        *positions.T,
        linestyle="none",
        marker=outline,
        markersize=size * extent * POINTS_PER_PIXEL,
        markerfacecolor=fill,
        markeredgecolor=edge,
        markeredgewidth=width * POINTS_PER_PIXEL,
    )


def circles(item: Circles) -> Line2D:
    return Line2D(
        *item.positions.T,
        linestyle="none",
        marker="o",
        markersize=item.size * POINTS_PER_PIXEL,
        markerfacecolor=item.stroke.colour if item.filled else "none",
        markeredgecolor=item.stroke.colour,
        markeredgewidth=item.stroke.width * POINTS_PER_PIXEL,
    )


def _scatter(item: Markers, theme: Theme, to_figure: Transform) -> Artist:
    paints = (_paint(style, item.size, theme) for style in range(2 * HOLLOW))
    fills, edges, widths = zip(*paints, strict=True)
    return PathCollection(
        [_outline(style % HOLLOW) for style in item.slots.tolist()],
        sizes=[(item.size * POINTS_PER_PIXEL) ** 2],
        offsets=item.positions,
        offset_transform=to_figure,
        transform=IdentityTransform(),
        facecolors=to_rgba_array(fills)[item.slots],
        edgecolors=to_rgba_array(edges)[item.slots],
        linewidths=np.array(widths)[item.slots] * POINTS_PER_PIXEL,
        snap=False,
    )


def _crowd(item: Markers, theme: Theme) -> Iterator[Artist]:
    for turn in range(TURNS):
        positions, slots = item.positions[turn::TURNS], item.slots[turn::TURNS]
        for slot in np.flatnonzero(np.bincount(slots)).tolist():
            layer = markers(positions[slots == slot], slot, item.size, theme)
            layer.set_rasterized(True)
            yield layer


def _areas_above(
    field: Floats, levels: Floats, top_left: tuple[float, float], bottom_right: tuple[float, float]
) -> list[VectorPath]:
    """For each level that the field passes, where it does. Its values are at the cells' centres."""
    x, y = (
        np.interp([0, *(np.arange(count) + 0.5), count], (0, count), ends)
        for count, ends in zip(
            field.shape[::-1], zip(top_left, bottom_right, strict=True), strict=True
        )
    )
    tracer = contour_generator(x, y, np.pad(field, 1, "edge"), fill_type=FillType.ChunkCombinedCode)
    found: list[Any] = [tracer.filled(level, np.inf) for level in levels[levels < field.max()]]
    return [VectorPath(points[0], codes[0]) for points, codes in found]


def _class_image(item: ClassImage, view: Viewport) -> Artist:
    """Each shade is painted over the paler ones, which leaves no seams between them."""
    shares = np.arange(1, CLASS_IMAGE_LEVELS + 1) / CLASS_IMAGE_LEVELS
    areas, colours = [], []
    for index, tint in enumerate(item.tints):
        field = np.where(item.owner == index, item.strength, -item.strength)
        corners = item.corners or ((view.left, view.top), (view.right, view.bottom))
        above = _areas_above(field, shares - 0.5 / CLASS_IMAGE_LEVELS, *corners)
        areas += above
        colours += [mix(item.base, tint, share) for share in shares[: len(above)]]
    return PathCollection(areas, facecolors=colours, edgecolors="none", antialiaseds=False)


def _alpha_image(item: AlphaImage) -> Artist:
    levels = (np.arange(ALPHA_IMAGE_LEVELS) + 0.5) / ALPHA_IMAGE_LEVELS
    areas = _areas_above(item.opacity / 255, levels, item.top_left, item.bottom_right)
    # Each layer hides the same amount of what lies under them all.
    layers = [(item.colour, 1 / (ALPHA_IMAGE_LEVELS - layer)) for layer in range(len(areas))]
    return PathCollection(areas, facecolors=layers, edgecolors="none", antialiaseds=False)


def mark_artists(item: object, view: Viewport, theme: Theme, to_figure: Transform) -> list[Artist]:
    """In the viewport's units, which `to_figure` starts from."""
    match item:
        case Markers() if len(item.slots) > MAX_VECTOR_MARKERS:
            return list(_crowd(item, theme))
        case Markers():
            return [_scatter(item, theme, to_figure)]
        case Circles():
            return [circles(item)]
        case Lines():
            gapped = np.pad(
                item.ends.astype(float), ((0, 0), (0, 1), (0, 0)), constant_values=np.nan
            )
            return [Line2D(*gapped.reshape(-1, 2)[:-1].T, **line_style(item.stroke))]
        case Path():
            return [Line2D(*item.points.T, **line_style(item.stroke))]
        case Polygon():
            return [PolygonPatch(item.corners, fc=item.colour, alpha=item.opacity, lw=0)]
        case Glyphs():
            rings = (
                np.vstack([ring, ring[0]]) * item.size + item.at for ring in item.outline.rings
            )
            shape = VectorPath.make_compound_path(
                *(VectorPath(ring, closed=True) for ring in rings)
            )
            return [PathPatch(shape, fc=item.colour, lw=0, snap=False)]
        case AlphaImage():
            return [_alpha_image(item)]
        case ClassImage():
            return [_class_image(item, view)]
    raise TypeError(f"Cannot draw {item!r}.")


def legend_handle(series: Series, theme: Theme) -> Artist:
    match series.sample:
        case Stroke() as stroke:
            return Line2D([], [], **line_style(stroke))
        case Lines(stroke=stroke):
            return Line2D([], [], marker="|", ls="none", color=stroke.colour, mew=stroke.width)
        case Polygon(colour=colour, opacity=opacity):
            return Patch(fc=colour, alpha=opacity, lw=0)
        case slot:
            return markers(np.zeros((1, 2)), slot, theme.px(12), theme)
