"""Matplotlib artists for a Scene's primitives. Shading becomes filled contours, to stay vector."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from contourpy import FillType, contour_generator
from matplotlib.artist import Artist
from matplotlib.collections import LineCollection, PathCollection, PolyCollection, QuadMesh
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.patches import Polygon as PolygonPatch
from matplotlib.path import Path as VectorPath
from matplotlib.transforms import IdentityTransform, Transform

from lrviz.core.arrays import Floats
from lrviz.figures.text import POINTS_PER_PIXEL
from lrviz.scenes.drawing.pixels import shades
from lrviz.scenes.drawing.primitives import (
    AlphaImage,
    Circles,
    ClassImage,
    Glyphs,
    HeatMap,
    Lines,
    Markers,
    Mesh,
    Path,
    PixelImages,
    Polygon,
    Series,
    Stroke,
)
from lrviz.scenes.drawing.shapes import HOLLOW, SHAPES, SMALLEST_HALOED
from lrviz.scenes.drawing.theme import Theme, mix
from lrviz.scenes.drawing.viewport import Viewport

# More markers than this would make a vector file slow to open, so they are rasterized.
MAX_VECTOR_MARKERS = 3000
# Many points are drawn in this many passes, so that the last class does not cover the others.
PASSES = 12
CLASS_IMAGE_LEVELS, ALPHA_IMAGE_LEVELS, HEAT_MAP_LEVELS = 24, 30, 36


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


def _marker_style(style: int, size: float, theme: Theme) -> tuple[str, str, float]:
    """Return a marker's fill, edge colour and edge width. A solid marker's edge is a halo."""
    if style >= HOLLOW:
        return theme.card, theme.classes[style - HOLLOW], size / 7
    halo = size / 12 if size >= SMALLEST_HALOED * theme.scale else 0
    return theme.classes[style], theme.card, halo


def markers(positions: Floats, style: int, size: float, theme: Theme) -> Line2D:
    outline, (fill, edge, width) = _outline(style % HOLLOW), _marker_style(style, size, theme)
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
    styles = (_marker_style(style, item.size, theme) for style in range(2 * HOLLOW))
    fills, edges, widths = zip(*styles, strict=True)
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


def _rasterized_markers(item: Markers, theme: Theme) -> Iterator[Artist]:
    for start in range(PASSES):
        positions, slots = item.positions[start::PASSES], item.slots[start::PASSES]
        for slot in np.flatnonzero(np.bincount(slots)).tolist():
            layer = markers(positions[slots == slot], slot, item.size, theme)
            layer.set_rasterized(True)
            yield layer


def _padded_centres(count: int, start: float, end: float) -> Floats:
    """Return `start`, the centres of `count` equal cells, and `end`."""
    return np.interp([0, *(np.arange(count) + 0.5), count], (0, count), (start, end))


def _areas_above(
    field: Floats, levels: Floats, top_left: tuple[float, float], bottom_right: tuple[float, float]
) -> list[VectorPath]:
    """Return the area above each level that the field exceeds. Values are at cell centres."""
    rows, columns = field.shape
    x = _padded_centres(columns, top_left[0], bottom_right[0])
    y = _padded_centres(rows, top_left[1], bottom_right[1])
    padded, levels = np.pad(field, 1, "edge"), levels[levels < field.max()]
    generator = contour_generator(x, y, padded, fill_type=FillType.ChunkCombinedCode)
    found: list[Any] = [generator.filled(level, np.inf) for level in levels]
    return [VectorPath(points[0], codes[0]) for points, codes in found]


def _class_image(item: ClassImage, view: Viewport) -> Artist:
    """Paint each shade over the paler ones, so that there are no seams between them."""
    fractions = np.arange(1, CLASS_IMAGE_LEVELS + 1) / CLASS_IMAGE_LEVELS
    areas, colours = [], []
    for index, tint in enumerate(item.tints):
        field = np.where(item.owner == index, item.strength, -item.strength)
        corners = item.corners or ((view.left, view.top), (view.right, view.bottom))
        above = _areas_above(field, fractions - 0.5 / CLASS_IMAGE_LEVELS, *corners)
        areas += above
        colours += [mix(item.base, tint, fraction) for fraction in fractions[: len(above)]]
    return PathCollection(areas, facecolors=colours, edgecolors="none", antialiaseds=False)


def _heat_map(item: HeatMap, view: Viewport) -> Artist:
    levels = np.arange(HEAT_MAP_LEVELS) / HEAT_MAP_LEVELS
    areas = _areas_above(
        item.values, levels - 1e-9, (view.left, view.top), (view.right, view.bottom)
    )
    colours = shades(levels + 0.5 / HEAT_MAP_LEVELS, item.stops)[: len(areas)] / 255
    return PathCollection(areas, facecolors=colours, edgecolors="none", antialiaseds=False)


def _mesh(item: Mesh) -> Artist:
    fills, is_opaque = item.colours / 255, item.opacity == 1
    # An edge of the polygon's own colour hides the seams, but would show through a translucent one.
    return PolyCollection(
        list(item.corners),
        facecolors=fills,
        edgecolors=fills if is_opaque else "none",
        linewidths=0.6 * POINTS_PER_PIXEL if is_opaque else 0,
        antialiaseds=is_opaque,
        alpha=item.opacity,
        joinstyle="round",
        snap=False,
    )


def _alpha_image(item: AlphaImage) -> Artist:
    levels = (np.arange(ALPHA_IMAGE_LEVELS) + 0.5) / ALPHA_IMAGE_LEVELS
    areas = _areas_above(item.opacity / 255, levels, item.top_left, item.bottom_right)
    # With these alphas, each layer adds the same amount to the total opacity.
    layers = [(item.colour, 1 / (ALPHA_IMAGE_LEVELS - layer)) for layer in range(len(areas))]
    return PathCollection(areas, facecolors=layers, edgecolors="none", antialiaseds=False)


def _pixel_images(item: PixelImages) -> Iterator[Artist]:
    """Draw each pixel as a rectangle, because many viewers would blur an embedded image."""
    _, rows, columns, _ = item.colours.shape
    grid = np.dstack(np.meshgrid(np.linspace(0, 1, columns + 1), np.linspace(0, 1, rows + 1)))
    for colours, corner in zip(item.colours, item.corners, strict=True):
        fills = colours.reshape(-1, 3) / 255
        # An edge of the pixel's own colour hides the seams that viewers leave between shapes.
        yield QuadMesh(
            corner + grid * item.size,
            antialiased=False,
            facecolors=fills,
            edgecolors=fills,
            linewidths=0.3 * POINTS_PER_PIXEL,
        )


def mark_artists(item: object, view: Viewport, theme: Theme, to_figure: Transform) -> list[Artist]:
    """Return an item's artists, in the viewport's units. `to_figure` maps from those units."""
    match item:
        case Markers() if len(item.slots) > MAX_VECTOR_MARKERS:
            return list(_rasterized_markers(item, theme))
        case Markers():
            return [_scatter(item, theme, to_figure)]
        case Circles():
            return [circles(item)]
        case Lines(stroke=stroke) if stroke.opacity < 1:
            width = stroke.width * POINTS_PER_PIXEL
            return [
                LineCollection(list(item.ends), color=stroke.colour, lw=width, alpha=stroke.opacity)
            ]
        case Lines():
            ends = item.ends.astype(float)
            gapped = np.pad(ends, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan)
            return [Line2D(*gapped.reshape(-1, 2)[:-1].T, **line_style(item.stroke))]
        case Path():
            return [Line2D(*item.points.T, **line_style(item.stroke))]
        case Polygon():
            return [PolygonPatch(item.corners, fc=item.colour, alpha=item.opacity, lw=0)]
        case Glyphs():
            rings = (np.vstack([ring, ring[0]]) for ring in item.outline.rings)
            paths = (VectorPath(ring * item.size + item.at, closed=True) for ring in rings)
            shape = VectorPath.make_compound_path(*paths)
            return [PathPatch(shape, fc=item.colour, lw=0, snap=False)]
        case Mesh():
            return [_mesh(item)]
        case HeatMap():
            return [_heat_map(item, view)]
        case PixelImages():
            return list(_pixel_images(item))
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
