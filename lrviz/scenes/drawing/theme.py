"""The colours and sizes of the controls and the plots."""

from dataclasses import dataclass

Colour = str  # "#rrggbb"
# More points than this are drawn too small to have a shape.
MAX_SHAPED = 30_000


def channels(colour: Colour) -> tuple[int, int, int]:
    return int(colour[1:3], 16), int(colour[3:5], 16), int(colour[5:7], 16)


def mix(base: Colour, other: Colour, fraction: float) -> Colour:
    pairs = zip(channels(base), channels(other), strict=True)
    return "#" + "".join(f"{round(a + fraction * (b - a)):02x}" for a, b in pairs)


@dataclass(frozen=True)
class Theme:
    """A set of colours and sizes. Sizes are in pixels and are proportional to `scale`."""

    name: str
    window: Colour
    card: Colour
    well: Colour
    border: Colour
    text: Colour
    muted: Colour
    accent: Colour
    on_accent: Colour
    error: Colour
    success: Colour
    classes: tuple[Colour, ...]
    # For the runs of a comparison.
    runs: tuple[Colour, ...]
    # For the levels of a category. They differ from the colours of the first two classes.
    levels: tuple[Colour, ...]
    # The colour scale of the loss, from low to high.
    loss_scale: tuple[Colour, ...]
    scale: float = 1.0
    # Presenting on a projector uses thicker lines and hides the controls.
    is_projected: bool = False

    def px(self, size: float) -> int:
        return max(1, round(size * self.scale))

    @property
    def body_size(self) -> int:
        return self.px(15)

    @property
    def small_size(self) -> int:
        return self.px(14)

    @property
    def formula_size(self) -> int:
        return self.px(20)

    @property
    def main_line(self) -> float:
        return (3.9 if self.is_projected else 3.0) * self.scale

    @property
    def thin_line(self) -> float:
        return max(1.0, 1.3 * self.scale)

    @property
    def hairline(self) -> int:
        """A width in whole pixels. It stays at 1, the fastest to draw, while that is visible."""
        return max(1, int(self.scale + 0.3))

    def marker_size(self, point_count: int) -> float:
        """Return the marker size, which is smaller when there are more points."""
        steps = [(200, 12.0), (700, 9.5), (3000, 7.0), (MAX_SHAPED, 4.5)]
        return self.scale * next((size for maximum, size in steps if point_count <= maximum), 2.0)

    @property
    def references(self) -> dict[str, Colour]:
        """The colours of other classifiers' lines, which are drawn for two classes."""
        return {"svm": self.levels[0], "perceptron": self.levels[1], "lda": self.levels[3]}

    def tint(self, slot: int) -> Colour:
        """Return the colour of a region where the model is certain of that class."""
        return mix(self.card, self.classes[slot], 0.32)


# The first six class colours are Okabe and Ito's.
LIGHT = Theme(
    name="light",
    window="#f3f4f8",
    card="#ffffff",
    well="#e5e8ef",
    border="#d7dbe4",
    text="#1a2030",
    muted="#505a6e",
    accent="#3345c8",
    on_accent="#ffffff",
    error="#b3261e",
    success="#00694d",
    runs=("#1a2030", "#c2188f", "#00705a", "#5b3fe0"),
    loss_scale=("#3f7fc9", "#45b0c4", "#8fd4ae", "#e4ee9f", "#ffd98a"),
    levels=("#00805f", "#b0218a", "#1a2030", "#9a6f00", "#5b3fe0", "#8c4a14", "#5f7d1c", "#6b7488"),
    classes=(
        "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
        "#56b4e9", "#5030a0", "#809838", "#8c4a14", "#4d4d4d",
    ),
)  # fmt: skip
DARK = Theme(
    name="dark",
    window="#12151c",
    card="#1d212c",
    well="#2b3140",
    border="#3a4153",
    text="#eef0f6",
    muted="#aab2c4",
    accent="#93a1ff",
    on_accent="#12151c",
    error="#ff9a90",
    success="#5fe0b8",
    runs=("#eef0f6", "#ff7ad4", "#5fe0b8", "#b3a2ff"),
    loss_scale=("#2c2f86", "#23629b", "#1d8a88", "#5c9c52", "#a89a35"),
    levels=("#5fe0b8", "#ff7ad4", "#eef0f6", "#f5c531", "#b3a2ff", "#c79468", "#b0c860", "#8e98ae"),
    classes=(
        "#3d9be0", "#f57c2e", "#22c493", "#e493c0", "#f5c531",
        "#9fdcff", "#a898d8", "#b0c860", "#c79468", "#c8e0c0",
    ),
)  # fmt: skip
THEMES = {theme.name: theme for theme in (LIGHT, DARK)}
