"""Animations of training, as GIF or MP4."""

import io
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from PIL import Image

from lrviz.core.progress import Progress, with_progress
from lrviz.figures.layout import FigureLayout
from lrviz.training.analysis.frame import Frame

FRAME_MS = 80
# The first and last pictures last this many frames, so that the start of the loop is clear.
FIRST_HOLD, LAST_HOLD = 8, 20
MIN_ANIMATION_FRAMES = 60
# FFmpeg's codes.
BT709, LIMITED_RANGE = 1, 1


class Animator:
    """A renderer of animation frames, which caches the axes and legend and redraws the rest."""

    def __init__(self, layout: FigureLayout, frame_at: Callable[[int], Frame]) -> None:
        self._layout, self._frame_at = layout, frame_at
        self._background: Any = None

    def picture(self, step: int) -> Image.Image:
        frame, canvas, subplots = self._frame_at(step), self._layout.canvas, self._layout.subplots
        changes = [subplot.show(frame) for subplot in subplots]
        moving = [artist for subplot in subplots for artist in subplot.moving]
        if any(changes) or self._background is None:
            canvas.draw()
            self._background = canvas.copy_from_bbox(self._layout.figure.bbox)
        canvas.restore_region(self._background)
        for artist in moving:
            artist.draw(canvas.get_renderer())
        return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")


def _holds(count: int) -> list[int]:
    """Return how many frames each picture lasts. The pictures of a short run last longer."""
    hold = min(max(MIN_ANIMATION_FRAMES // count, 1), FIRST_HOLD)
    return [FIRST_HOLD, *[hold] * (count - 2), LAST_HOLD]


def _shared_palette(samples: Iterable[Image.Image]) -> Image.Image:
    pixels = np.concatenate([np.asarray(sample)[::2, ::2].reshape(-1, 3) for sample in samples])
    # Taking the root of the counts keeps large shaded areas from using up the palette.
    keys, counts = np.unique(pixels.astype(int) @ (1 << 16, 1 << 8, 1), return_counts=True)
    colours = keys.repeat(np.sqrt(counts).astype(int))[None, :, None] >> (16, 8, 0) & 255
    return Image.fromarray(colours.astype(np.uint8)).quantize(256, Image.Quantize.MEDIANCUT, 2)


def _indexed(picture: Image.Image, palette: Image.Image) -> Image.Image:
    indexed = picture.quantize(palette=palette, dither=Image.Dither.NONE)
    # The background must be exact, or the animation would show as a box on a slide.
    entries = np.reshape(palette.getpalette() or [], (-1, 3))
    entries[np.asarray(indexed)[0, 0]] = picture.getpixel((0, 0))
    indexed.putpalette(entries.ravel().tolist())
    return indexed


def as_gif(animator: Animator, steps: Sequence[int], progress: Progress) -> bytes:
    """Encode with one palette, which is much faster than one per frame and does not flicker."""
    sampled = steps[0], steps[len(steps) // 4], steps[-1]
    samples = {step: animator.picture(step) for step in sampled}
    palette = _shared_palette(samples[step] for step in sampled)
    first, *rest = (
        _indexed(samples.get(step) or animator.picture(step), palette)
        for step in with_progress(steps, progress)
    )
    out, durations = io.BytesIO(), [FRAME_MS * hold for hold in _holds(len(steps))]
    first.save(
        out, "GIF", save_all=True, append_images=rest, duration=durations, loop=0, optimize=False
    )
    return out.getvalue()


def as_mp4(animator: Animator, steps: Sequence[int], progress: Progress) -> bytes:
    import av  # An optional extra.

    out = io.BytesIO()
    with av.open(out, "w", format="mp4") as container:
        stream = container.add_stream("h264", rate=2000 // FRAME_MS, options={"crf": "18"})
        # Without these tags, players guess the colours from the size of the picture.
        codec = stream.codec_context
        codec.colorspace = codec.color_primaries = codec.color_trc = BT709
        codec.color_range = LIMITED_RANGE
        pictures = map(animator.picture, with_progress(steps, progress))
        for picture, hold in zip(pictures, _holds(len(steps)), strict=True):
            # yuv420p, which every player supports, needs an even width and height.
            pixels = np.asarray(picture)
            pixels = np.pad(pixels, [(0, side % 2) for side in pixels.shape[:2]] + [(0, 0)], "edge")
            if not stream.codec_context.is_open:
                (stream.height, stream.width), stream.pix_fmt = pixels.shape[:2], "yuv420p"
            for _ in range(2 * hold):
                frame = av.VideoFrame.from_ndarray(pixels, "rgb24")
                frame = frame.reformat(format="yuv420p", dst_colorspace="itu709")
                container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return out.getvalue()
