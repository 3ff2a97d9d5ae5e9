"""One panel of a figure: a heading, axes and legends around a Scene."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D, Transform

from lrviz.core.locale import _
from lrviz.figures.artists import circles, legend_handle, mark_artists
from lrviz.figures.text import POINTS_PER_PIXEL, TYPESETTER, as_unicode, label_artists, style_of
from lrviz.scenes.drawing.primitives import Circles, Label, Scene, Series
from lrviz.scenes.drawing.spans import Text, as_string, bold, named, prose
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.panels.kind import PanelInput, PanelKind
from lrviz.scenes.text.typesetting import Box
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.frame import Frame

HEADING_HEIGHT = 32
NOTE_HEIGHT = 20
LEGEND_ROW_HEIGHT = 21
# The space around each name in a legend, in multiples of the text size.
LEGEND_EMS = 3.2
# As a fraction of the width.
LONGEST_NAME = 0.34
WIDE = 1.4


class SubplotRole(NamedTuple):
    """What a subplot shows around its scene.

    The primary subplot of a figure has the step, the notes and the legend. A plain one has no
    step, notes or rings. The panel's title is left out where the figure has a title of its own.
    """

    is_primary: bool = True
    is_animated: bool = False
    is_plain: bool = False
    has_title: bool = True
    # Whether the Predict panel is in the same figure, so that the data panel marks its case.
    shows_case: bool = False


def pixels_of(figure: Figure, left: float = 0, top: float = 0) -> Transform:
    """Return a transform from pixels that count right and down from (left, top)."""
    width, height = figure.bbox.size
    to_fractions = Affine2D().translate(left, top).scale(1 / width, -1 / height).translate(0, 1)
    return to_fractions + figure.transFigure


class Subplot:
    """One panel of a figure.

    Its layout is computed once, from the first frame given, so that it is fixed in an animation.
    """

    def __init__(
        self,
        figure: Figure,
        box: Box,
        panel: PanelKind,
        frame: Frame,
        view_state: ViewState,
        theme: Theme,
        role: SubplotRole,
    ) -> None:
        self._panel, self._view_state, self._theme, self._box = panel, view_state, theme, box
        self._role = role
        width, height = figure.bbox.size
        self._pixels = pixels_of(figure)
        self._view_and_axes: object = None
        self._tick_width = 0.0
        self.moving: list[Artist] = []
        has_notes = role.is_primary and frame.notes and not role.is_plain
        self._note_height = theme.px(NOTE_HEIGHT) if has_notes else 0

        scene = self._scene(frame, box)
        has_heading = role.has_title or scene.headline or not role.is_plain
        self._heading_height = theme.px(HEADING_HEIGHT) if has_heading else 0
        legend = scene.series if role.is_primary else ()
        titles = tuple(series.title for series in legend)
        names = [self._cut(named(name, titles), LONGEST_NAME * box.width) for name in titles]
        widest = max((TYPESETTER.width(prose(name), theme.small_size) for name in names), default=0)
        entry_width = widest + LEGEND_EMS * theme.small_size
        is_beside = bool(legend) and box.width >= WIDE * box.height
        columns = 1 if is_beside else max(1, min(len(legend), int(box.width // entry_width)))
        rows = 0 if is_beside else math.ceil(len(legend) / columns)

        self._area = area = self._area_for(scene, entry_width if is_beside else 0, rows)
        bottom = 1 - (area.top + area.height) / height
        place = area.left / width, bottom, area.width / width, area.height / height
        self.axes = figure.add_axes(place)
        self._style_axes(scene.axes is not None)
        if legend:
            self._add_legend(legend, names, columns, is_beside)

    def _scene(self, frame: Frame, area: Box) -> Scene:
        frame = frame.at_threshold(self._view_state.threshold)
        inputs = PanelInput.of(frame, self._view_state, self._role.is_plain)
        inputs = replace(inputs, shows_case=self._role.shows_case)
        return self._panel.scene(inputs, area.width, area.height, self._theme)

    def _cut(self, text: Text, room: float) -> str:
        return as_string(TYPESETTER.cut(text, self._theme.small_size, room))

    def _area_for(self, scene: Scene, legend_width: float, legend_rows: int) -> Box:
        theme, box = self._theme, self._box
        top = self._heading_height + TYPESETTER.legend_height(scene.legend, box.width, theme)
        top += self._note_height
        left, right, bottom = 0.0, legend_width, legend_rows * theme.px(LEGEND_ROW_HEIGHT)
        if scene.axes:
            ticks = [label for _, label in (*scene.axes[1].ticks, (0, "0.25"))]
            self._tick_width = max(TYPESETTER.width(prose(t), theme.small_size) for t in ticks)
            left, top = self._tick_width + theme.px(34), top + theme.px(6)
            right = max(legend_width, theme.px(22))
            bottom += theme.px(46)
        width, height = max(box.width - left - right, 8), max(box.height - top - bottom, 8)
        camera = self._view_state.camera
        is_one_plot = self._panel.shows_plane and scene.axes is not None
        if is_one_plot and camera and camera.is_user_set and camera.equal_aspect:
            # A plot of another shape would show more than the user chose.
            shape = camera.box.span * min((width, height) / camera.box.span)
            left, top = left + (width - shape[0]) / 2, top + (height - shape[1]) / 2
            width, height = shape.tolist()
        return Box(box.left + left, box.top + top, width, height)

    def _style_axes(self, are_shown: bool) -> None:
        axes, theme = self.axes, self._theme
        axes.set_facecolor(theme.card)
        axes.set_autoscale_on(False)
        axes.grid(False)
        pad, size = theme.px(5) * POINTS_PER_PIXEL, theme.small_size * POINTS_PER_PIXEL
        axes.tick_params(length=0, pad=pad, labelsize=size, labelcolor=theme.muted)
        for spine in axes.spines.values():
            spine.set(color=theme.border, linewidth=theme.hairline * POINTS_PER_PIXEL, zorder=1)
        if not are_shown:
            axes.set_axis_off()

    def _add_legend(
        self, legend: tuple[Series, ...], names: list[str], columns: int, is_beside: bool
    ) -> None:
        area, box = self._area, self._box
        beside = area.left + area.width, area.top
        below = box.left + box.width / 2, box.top + box.height
        drawn_legend = self.axes.legend(
            [legend_handle(series, self._theme) for series in legend],
            ["name"] * len(names),  # Matplotlib would drop one that starts with an underscore.
            loc="upper left" if is_beside else "lower center",
            bbox_to_anchor=beside if is_beside else below,
            bbox_transform=self._pixels,
            ncols=columns,
            fontsize=self._theme.small_size * POINTS_PER_PIXEL,
            frameon=False,
            borderpad=0,
            borderaxespad=0.8 if is_beside else 0,
            handlelength=1.3,
            handletextpad=0.5,
            columnspacing=1.2,
            labelspacing=0.45,
        )
        for text, name in zip(drawn_legend.get_texts(), names, strict=True):
            text.set(text=name, **style_of(name, self._theme.small_size, self._theme.text))

    def show(self, frame: Frame) -> bool:
        """Create the `moving` artists, and return whether the axes changed.

        Call this only once, unless the subplot is animated.
        """
        area, theme, scene = self._area, self._theme, self._scene(frame, self._area)
        self.moving = []
        for key, item in scene.items.items():
            if isinstance(item, Label):
                x, y = scene.view.to_pixels(np.array(item.at)) + area[:2]
                artists = self._label_artists_at(item, x, y)
            else:
                artists = mark_artists(item, scene.view, theme, self.axes.transData)
            for artist in artists:
                self._add(artist).set_clip_on(scene.axes is not None)
            if len(artists) == 1:
                # The id lets users find the item in a vector editor.
                artists[0].set_gid(re.sub(r"\W", "-", f"{self._panel.title.lower()} {key}"))
        for artist in (*self._heading(frame, scene), *self._inline_legend(scene)):
            self._add(artist).set_clip_on(False)

        has_changed = self._view_and_axes != (scene.view, scene.axes)
        if has_changed:
            self._view_and_axes = scene.view, scene.axes
            self._update_axes(scene)
        return has_changed

    def _label_artists_at(self, label: Label, x: float, y: float) -> list[Artist]:
        return label_artists(label, x, y, self._pixels, self._role.is_animated)

    def _add(self, artist: Artist) -> Artist:
        artist.set_zorder(2)  # With equal z-orders, artists are drawn in the Scene's order.
        self.moving.append(artist)
        if not self._role.is_animated:
            return self.axes.add_artist(artist)
        # An animation draws these itself, and adding them to the axes is slower than drawing.
        artist.set_figure(self.axes.figure)
        artist.set_clip_box(self.axes.bbox)
        if not artist.is_transform_set():
            artist.set_transform(self.axes.transData)
        return artist

    def _update_axes(self, scene: Scene) -> None:
        axes, theme, view, area = self.axes, self._theme, scene.view, self._area
        titled = zip((axes.xaxis, axes.yaxis), scene.axes or (), area[2:], strict=False)
        for drawn, axis, room in titled:
            # A tick's label can be the name of a level.
            labels = [as_string(prose(label)) for _, label in axis.ticks]
            style = style_of("".join(labels), theme.small_size, theme.muted)
            drawn.set_ticks([value for value, _ in axis.ticks], labels, **style)
            words = axis.title or prose(scene.y_title)
            words, size = TYPESETTER.fitted(words, theme.small_size, room + theme.px(40))
            title = as_unicode(words)
            drawn.set_label_text(title, **style_of(title, size, theme.text))
        # The titles have fixed positions, so that they do not move when the ticks change.
        centre = area.left + area.width / 2, area.top + area.height / 2
        axes.xaxis.set_label_coords(centre[0], area.top + area.height + theme.px(27), self._pixels)
        title_x = area.left - self._tick_width - theme.px(16)
        axes.yaxis.set_label_coords(title_x, centre[1], self._pixels)
        axes.set(xlim=(view.left, view.right), ylim=(view.bottom, view.top))

    def _heading(self, frame: Frame, scene: Scene) -> Iterator[Artist]:
        theme, box, role = self._theme, self._box, self._role
        has_notes = role.is_primary and not role.is_plain
        notes = [_("step {step:,}").format(step=frame.step)] if has_notes else []
        if self._note_height:
            line, y = prose(", ".join(frame.notes)), box.top + theme.px(HEADING_HEIGHT - 4)
            note = Label((line,), (0, 0), theme.small_size, theme.text, (0, 0), max_width=box.width)
            yield from self._label_artists_at(note, box.left, y)
        elif has_notes:
            # An earlier frame of an animation can have notes that the layout has no row for.
            notes += frame.notes
        if frame.compared and not self._panel.shows_compared:
            notes.append(self._cut(prose(frame.titles[0]), LONGEST_NAME * box.width))
        remarks = prose("   " * role.has_title + ", ".join(notes)) if notes else ()
        title = (bold(scene.title or _(self._panel.title)) if role.has_title else ()) + remarks
        size = (
            theme.formula_size
            if scene.headline and scene.headline[0].style == "math"
            else theme.body_size
        )
        # The headline may shrink a little. After that, the title gives way.
        title_room = box.width - 0.8 * TYPESETTER.width(scene.headline, size) - theme.px(14)
        if TYPESETTER.width(title, theme.body_size) > title_room and role.has_title:
            title = bold(_(self._panel.title)) + remarks
        middle = box.top + theme.px(HEADING_HEIGHT) / 2 - theme.px(2)
        if as_string(title):
            name = Label((title,), (0, 0), theme.body_size, theme.text, (0, 0.5))
            yield from self._label_artists_at(name, box.left, middle)
        if scene.headline:
            room = box.width - TYPESETTER.width(title, theme.body_size) - theme.px(14)
            side = 1 if as_string(title) else 0.5
            headline = Label(
                (scene.headline,), (0, 0), size, theme.text, (side, 0.5), max_width=room
            )
            yield from self._label_artists_at(headline, box.left + side * box.width, middle)

    def _inline_legend(self, scene: Scene) -> Iterator[Artist]:
        theme, box = self._theme, self._box
        positions = TYPESETTER.legend_positions(scene.legend, box.width, theme)
        for entry, (centre, left, middle) in zip(scene.legend, positions, strict=True):
            y = box.top + self._heading_height + self._note_height + middle
            if entry.symbol:
                position = np.array([[box.left + centre, y]])
                ring = circles(Circles(position, theme.px(12), entry.symbol))
                ring.set(transform=self._pixels, marker="_" if entry.is_line else "o")
                yield ring
            size, room = theme.small_size, box.width - left
            label = Label((entry.text,), (0, 0), size, theme.muted, (0, 0.5), max_width=room)
            yield from self._label_artists_at(label, box.left + left, y)
